//! What a node does unasked. The domain says what and when; whoever has threads and timers runs it.

use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;

use super::Error;
use crate::matches::{MatchId, Seq};
use crate::player::PlayerId;

/// Work to be run to its end, beside everything else.
pub type Job = Pin<Box<dyn Future<Output = ()> + Send>>;

/// Work that a node does in rounds, for as long as it serves.
#[async_trait]
pub trait Duty: Send + Sync {
    /// What logs and metrics call it.
    fn name(&self) -> &'static str;

    /// Does one round.
    async fn round(self: Arc<Self>) -> Round;
}

/// What came of one round of a [`Duty`].
pub struct Round {
    /// What to start now.
    pub jobs: Vec<Job>,
    /// How long to wait before the next round.
    pub rest: Duration,
    /// How many things are waiting for the duty, if it knows.
    pub backlog: Option<u64>,
    /// What has gone wrong since the round before.
    pub failures: Vec<Error>,
}

impl Round {
    /// A round with nothing to start or to tell.
    pub const fn resting(rest: Duration) -> Self {
        Self { jobs: Vec::new(), rest, backlog: None, failures: Vec::new() }
    }

    pub(super) fn failed(error: Error, rest: Duration) -> Self {
        Self { failures: vec![error], ..Self::resting(rest) }
    }
}

/// A hint that makes things prompt. It may be lost, since a [`Duty`] finds the same in the store.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Chore {
    /// A bot is to move.
    Tend(MatchId),
    /// Another node has appended.
    Notice(MatchId, Seq),
    /// Another node has changed a match or a seek of this player's.
    Wake(PlayerId),
}
