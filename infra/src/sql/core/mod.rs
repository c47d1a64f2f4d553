//! What every feature's storage stands on: commits, retry keys, checkpoints and due work.

mod checkpoints;
mod commits;
mod jobs;
pub(crate) mod retry_keys;

pub(crate) use commits::{Commits, Entry};
