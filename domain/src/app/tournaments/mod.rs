//! Tournaments.

mod director;
mod journal;
mod service;
mod store;

pub(crate) use director::*;
pub(crate) use journal::*;
pub use service::*;
pub use store::*;
