//! Apps and their users, labels, the activity feed, and webhooks.

mod activity;
mod bulletin;
mod delivery;
mod dispatcher;
mod labels;
mod service;
mod webhook;
mod webhooks;

pub use activity::*;
pub use bulletin::*;
pub use delivery::*;
pub(crate) use dispatcher::*;
pub use labels::*;
pub use service::*;
pub use webhook::*;
pub use webhooks::*;
