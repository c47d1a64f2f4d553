//! Apps, their users and their webhooks, and the activity feed.

pub(super) mod activity;
pub(super) mod operator;
pub(super) mod users;
pub(super) mod webhooks;
