//! The projection of statistics.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use async_trait::async_trait;

use crate::app::{Advance, Archive, Finish, Place, Projection, Projector, Result};
use crate::game::RulesVersion;
use crate::registry::GameId;
use crate::stats::{Cohort, Figures, Stats};
use crate::time::Day;

/// The running totals of each cohort.
pub type Totals = BTreeMap<Cohort, Figures>;

/// Keeps the totals.
#[async_trait]
pub trait StatisticsStore: Send + Sync {
    /// The totals of a game's cohorts: of each day in a period, or of all days if it has no bound.
    async fn totals(&self, game: GameId, period: Period) -> Result<Totals>;

    /// Replaces the totals of these cohorts.
    async fn save_totals(&self, totals: &Totals, advance: Advance) -> Result<()>;

    /// Replaces all totals with those of the matches up to a place.
    async fn replace_totals(&self, totals: &Totals, to: Place) -> Result<()>;
}

/// The days from one to another, both included. By default all.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Period {
    pub since: Option<Day>,
    pub until: Option<Day>,
}

/// Which matches of a game to count.
#[derive(Debug, Clone, Copy)]
pub struct StatsFilter {
    pub rules_version: RulesVersion,
    /// Only those with this many seats.
    pub players: Option<u8>,
    /// Only those with, or without, a bot's seat.
    pub bots: Option<bool>,
    /// Only those that finished on these days.
    pub period: Period,
}

/// How the games come out.
pub struct Statistics {
    pub(crate) store: Arc<dyn StatisticsStore>,
    pub(crate) projector: Arc<Projector>,
}

impl Statistics {
    /// The statistics of a game.
    pub async fn of(&self, game: GameId, filter: StatsFilter) -> Result<Stats> {
        // If catching up fails, what has been counted so far is still worth reading.
        let is_behind = self.projector.catch_up().await.is_err();
        let pending = if is_behind { self.projector.lag().await? } else { 0 };
        let mut editions = BTreeMap::<_, Figures>::new();
        for (cohort, figures) in self.store.totals(game, filter.period).await? {
            if filter.players.is_none_or(|players| players == cohort.players)
                && filter.bots.is_none_or(|bots| bots == cohort.bots)
            {
                editions.entry(cohort.rules_version).or_default().add(figures);
            }
        }
        Ok(Stats { pending, ..Stats::new(game, filter.rules_version, editions) })
    }
}

/// Adds finished matches to the stored totals.
pub(crate) struct Counter {
    pub(crate) store: Arc<dyn StatisticsStore>,
    pub(crate) archive: Arc<Archive>,
}

#[async_trait]
impl Projection for Counter {
    async fn project(&self, page: &[Finish], advance: Advance) -> Result<()> {
        let mut totals = Totals::new();
        for (_, replayed) in self.archive.replay(page).await? {
            for cohort in Cohort::of(&replayed.state) {
                let total = match totals.entry(cohort) {
                    Entry::Occupied(total) => total.into_mut(),
                    Entry::Vacant(unread) => {
                        let period = Period { since: cohort.day, until: cohort.day };
                        let mut stored = self.store.totals(cohort.game, period).await?;
                        unread.insert(stored.remove(&cohort).unwrap_or_default())
                    }
                };
                total.add(replayed.figures.clone());
            }
        }
        self.store.save_totals(&totals, advance).await
    }
}
