//! Finding opponents.

mod matchmaker;
mod pairing;
mod service;
mod store;
mod terms;

pub(crate) use matchmaker::*;
pub use service::*;
pub use store::*;
pub use terms::*;
