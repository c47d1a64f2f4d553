//! Finished matches as followers read them, replayed once for all the followers of a node.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use parking_lot::Mutex;
use quick_cache::sync::Cache;

use super::duty::{Duty, Round};
use super::store::EventStore;
use super::{Error, Finish};
use crate::matches::{Log, Match, MatchId, Seq, Unreadable};
use crate::proof::EventHash;
use crate::stats::Figures;

/// Enough for what finishes between the rounds of two followers.
const CAPACITY: usize = 256;
const MOST_UNREPORTED: usize = 1024;

/// A finished match, and the figures of it alone.
pub(super) struct Replayed {
    pub(super) state: Match,
    pub(super) figures: Figures,
}

pub(super) struct Archive {
    events: Arc<dyn EventStore>,
    on_newer: OnNewer,
    recent: Cache<(MatchId, Option<EventHash>), Option<Arc<Replayed>>>,
    /// The matches that were left out and have not been reported yet.
    skipped: Mutex<Vec<(MatchId, Unreadable)>>,
}

/// What to do at a match whose chain is whole, and which only a newer build can read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OnNewer {
    /// Leave it for a node that can.
    Stall,
    Skip,
}

impl Archive {
    pub(super) fn new(events: Arc<dyn EventStore>, on_newer: OnNewer) -> Arc<Self> {
        Arc::new(Self { events, on_newer, recent: Cache::new(CAPACITY), skipped: Mutex::default() })
    }

    /// The matches of a page, without those that are damaged.
    pub(super) async fn replay(
        &self,
        page: &[Finish],
    ) -> Result<Vec<(Finish, Arc<Replayed>)>, Error> {
        let mut replayed = Vec::with_capacity(page.len());
        for &finish in page {
            let key = (finish.id, finish.head);
            let readable = self.recent.get_or_insert_async(&key, self.read(finish)).await?;
            replayed.extend(readable.map(|it| (finish, it)));
        }
        Ok(replayed)
    }

    /// The matches that have been left out since the last call.
    pub(super) fn take_skipped(&self) -> Vec<(MatchId, Unreadable)> {
        std::mem::take(&mut self.skipped.lock())
    }

    async fn read(&self, Finish { id, place, .. }: Finish) -> Result<Option<Arc<Replayed>>, Error> {
        let why = match self.events.log(id).await?.as_ref().map(replay) {
            Some(Ok(replayed)) => return Ok(Some(replayed.into())),
            Some(Err(Obstacle::Newer(_))) if self.on_newer == OnNewer::Stall => {
                return Err(Error::Unreadable(id, place));
            }
            Some(Err(Obstacle::Newer(why) | Obstacle::Damaged(why))) => why,
            None => Unreadable(Seq::FIRST),
        };
        let mut skipped = self.skipped.lock();
        if skipped.len() < MOST_UNREPORTED {
            skipped.push((id, why));
        }
        Ok(None)
    }
}

/// Why a match in the finishing order cannot be replayed.
pub(super) enum Obstacle {
    Damaged(Unreadable),
    Newer(Unreadable),
}

pub(super) fn replay(log: &Log) -> Result<Replayed, Obstacle> {
    log.check_chain().map_err(Obstacle::Damaged)?;
    let (state, figures) = Figures::of(log).map_err(Obstacle::Newer)?;
    if !state.is_published() {
        return Err(Obstacle::Damaged(Unreadable(state.seq().next())));
    }
    Ok(Replayed { state, figures })
}

/// Names the matches that were left out.
#[async_trait]
impl Duty for Archive {
    fn name(&self) -> &'static str {
        "followers"
    }

    async fn round(self: Arc<Self>) -> Round {
        let skipped = self.take_skipped().into_iter();
        let failures = skipped.map(|(id, why)| Error::Damaged(id, why)).collect();
        Round { failures, ..Round::resting(Duration::from_secs(1)) }
    }
}
