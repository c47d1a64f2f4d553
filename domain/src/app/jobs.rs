//! Which service does each kind of due work.

use std::sync::Arc;

use crate::app::{
    Arranger, Bots, Clocks, Director, Job, Matchmaker, Outcome, Result, Reviewer, Trigger,
    Withdrawals,
};

pub(crate) struct Jobs {
    pub(crate) clocks: Clocks,
    pub(crate) bots: Bots,
    pub(crate) arranger: Arc<Arranger>,
    pub(crate) matchmaker: Arc<Matchmaker>,
    pub(crate) director: Arc<Director>,
    pub(crate) withdrawals: Arc<Withdrawals>,
    pub(crate) reviewer: Reviewer,
}

impl Jobs {
    pub(crate) async fn work(&self, job: Job, trigger: Trigger) -> Result<Outcome> {
        // Each is boxed, or every job would take as much memory as the largest.
        match job {
            Job::Clock(id) => Box::pin(self.clocks.enforce(id)).await,
            Job::Bot(id) => Box::pin(self.bots.work(id, trigger)).await,
            Job::Arrangement(id) | Job::Table(id) => Box::pin(self.arranger.work(id)).await,
            Job::Pool(pool) => Box::pin(self.matchmaker.work(pool)).await,
            Job::Tournament(id) => Box::pin(self.director.work(id)).await,
            Job::Withdrawal(player) => Box::pin(self.withdrawals.work(player)).await,
            Job::Review(id) => Box::pin(self.reviewer.work(id)).await,
        }
    }
}
