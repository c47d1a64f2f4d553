//! Enforcing deadlines: forfeits, and the expiry of matches that never start.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use tokio::sync::Semaphore;

use super::journal::Matches;
use super::retry::Author;
use super::scheduler::{DuePages, Worker, all_pages};
use super::store::ListingStore;
use super::{Error, Tended, WallClock};
use crate::matches::{Match, MatchId};
use crate::time::Timestamp;

/// The longest that a match which is due only for its bots is passed over.
const LONGEST_REST: Duration = Duration::from_mins(1);

/// It has a scheduler of its own, so that a deadline never waits behind a bot.
pub(super) struct Clocks {
    pub(super) matches: Arc<Matches>,
    pub(super) listings: Arc<dyn ListingStore>,
    pub(super) clock: Arc<dyn WallClock>,
    pub(super) swept_reads: Semaphore,
}

impl Clocks {
    /// Enforces what is overdue, on a node that has been serving since `started`. Nodes may race,
    /// since the append decides.
    pub(super) async fn enforce(
        &self,
        mut state: Arc<Match>,
        started: Timestamp,
    ) -> Result<Tended, Error> {
        let uptime = &self.matches.journal.uptime;
        let grace_ends =
            |state: &Match, now| state.grace_ends(started.max(uptime.last_outage(now)));
        let enforceable = |state: &Match, now| {
            if now < grace_ends(state, now) { Vec::new() } else { state.overdue(now) }
        };
        if !enforceable(&state, self.now()).is_empty() {
            uptime.probe().await?;
            let decide = |state: &Match, now| Ok::<_, Error>(enforceable(state, now));
            (state, _) = self.matches.change(Author::SERVER, state.id(), decide).await?;
        }
        let now = self.now();
        let is_spared = !state.overdue(now).is_empty();
        Ok(if is_spared { Tended::NotBefore(grace_ends(&state, now)) } else { Tended::Done })
    }

    fn now(&self) -> Timestamp {
        self.clock.now().into()
    }
}

#[async_trait]
impl Worker for Clocks {
    const NAME: &'static str = "clocks";
    type Id = MatchId;

    fn due(&self, now: Timestamp) -> DuePages<'_, MatchId> {
        all_pages(move |after| self.listings.due(now, after))
    }

    async fn work(&self, id: MatchId) -> Result<Tended, Error> {
        let turn = self.swept_reads.acquire().await;
        let asked = self.now();
        let state = self.matches.current(id).await?;
        drop(turn);
        if !state.overdue(asked).is_empty() {
            return self.enforce(state, Timestamp::default()).await;
        }
        // Any deadline that a later move sets is at least a whole period from now.
        let unset = asked + state.creation().clock.period().min(LONGEST_REST);
        Ok(Tended::NotBefore(state.next_deadline().map_or(unset, |next| next.min(unset))))
    }
}
