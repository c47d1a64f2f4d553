//! One node's services.

use std::sync::Arc;

use super::bots::Bots;
use super::clocks::Clocks;
use super::journal::Matches;
use super::scheduler::Scheduler;
use super::{
    Accounts, Blocks, Changes, Chore, Commands, Duty, Error, Exports, Feeds, Job, Ledger,
    Lookahead, Moderation, Queries, Ratings, Rematches, Reviews, Revocations, Seeks, Statistics,
    Tokens, Tournaments, WallClock,
};
use crate::time::Timestamp;

/// One node's use cases. Any number of nodes may share a store.
pub struct App {
    pub accounts: Accounts,
    pub tokens: Tokens,
    pub blocks: Blocks,
    pub moderation: Moderation,
    pub revocations: Arc<Revocations>,
    pub commands: Arc<Commands>,
    pub queries: Queries,
    pub lookahead: Lookahead,
    pub feeds: Arc<Feeds>,
    pub exports: Exports,
    pub statistics: Statistics,
    pub ratings: Ratings,
    pub(super) ledger: Option<Ledger>,
    pub(super) changes: Option<Arc<Changes>>,
    pub(super) seeks: Option<Seeks>,
    pub(super) rematches: Option<Rematches>,
    pub(super) reviews: Option<Reviews>,
    pub(super) tournaments: Option<Tournaments>,
    pub(super) matches: Arc<Matches>,
    pub(super) clocks: Arc<Scheduler<Clocks>>,
    pub(super) bots: Arc<Scheduler<Bots>>,
    pub(super) clock: Arc<dyn WallClock>,
    pub(super) duties: Vec<Arc<dyn Duty>>,
}

impl App {
    /// The ledger, on a node that has the port for it.
    pub fn ledger(&self) -> Result<&Ledger, Error> {
        self.ledger.as_ref().ok_or_else(|| Error::no_port("the ledger"))
    }

    /// Players' changes, on a node that has the port for them.
    pub fn changes(&self) -> Result<&Arc<Changes>, Error> {
        self.changes.as_ref().ok_or_else(|| Error::no_port("changes"))
    }

    /// Seeks, on a node that has the ports for them.
    pub fn seeks(&self) -> Result<&Seeks, Error> {
        self.seeks.as_ref().ok_or_else(|| Error::no_port("seeks"))
    }

    /// Rematches, on a node that has the port for arrangements.
    pub fn rematches(&self) -> Result<&Rematches, Error> {
        self.rematches.as_ref().ok_or_else(|| Error::no_port("arrangements"))
    }

    /// Reviews, on a node that has the port for them.
    pub fn reviews(&self) -> Result<&Reviews, Error> {
        self.reviews.as_ref().ok_or_else(|| Error::no_port("reviews"))
    }

    /// Tournaments, on a node that has the ports for them.
    pub fn tournaments(&self) -> Result<&Tournaments, Error> {
        self.tournaments.as_ref().ok_or_else(|| Error::no_port("tournaments"))
    }

    /// The time on this node.
    pub fn now(&self) -> Timestamp {
        self.clock.now().into()
    }

    /// Fails unless the store answers.
    pub async fn check_ready(&self) -> Result<(), Error> {
        Ok(self.matches.journal.events.ping().await?)
    }

    /// Records that the node has turned a player away through no fault of theirs, so that clocks
    /// get the grace of an outage.
    pub fn note_outage(&self) {
        self.matches.journal.uptime.note_outage();
    }

    /// All that the node must keep doing from now on. Until now it could take no moves.
    pub fn take_up_duties(&self) -> Vec<Arc<dyn Duty>> {
        self.note_outage();
        self.duties.clone()
    }

    /// The job that a chore calls for, if any.
    pub fn job_for(&self, chore: Chore) -> Option<Job> {
        match chore {
            Chore::Tend(id) => self.bots.wake(id),
            Chore::Notice(id, seq) => self.feeds.wake(id, seq),
            Chore::Wake(player) => {
                self.matches.journal.listeners.wake([player]);
                None
            }
        }
    }
}
