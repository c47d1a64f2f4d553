//! Apps, labels, the activity feed and webhooks.

mod accounts;
mod activity;
pub(crate) mod labels;
mod webhooks;
