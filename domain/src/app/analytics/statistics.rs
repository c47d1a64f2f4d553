//! The projection of statistics.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use async_trait::async_trait;

use crate::app::{Advance, Archive, Finish, Place, Projection, Projector, Result};
use crate::game::RulesVersion;
use crate::registry::GameId;
use crate::stats::{Cohort, Figures, Stats};

/// The running totals of each cohort.
pub type Totals = BTreeMap<Cohort, Figures>;

/// Keeps the totals.
#[async_trait]
pub trait StatisticsStore: Send + Sync {
    /// The totals of a game's cohorts.
    async fn totals(&self, game: GameId) -> Result<Totals>;

    /// Replaces the totals of these cohorts.
    async fn save_totals(&self, totals: &Totals, advance: Advance) -> Result<()>;

    /// Replaces all totals with those of the matches up to a place.
    async fn replace_totals(&self, totals: &Totals, to: Place) -> Result<()>;
}

/// Which matches of a game to count.
#[derive(Debug, Clone, Copy)]
pub struct StatsFilter {
    pub rules_version: RulesVersion,
    /// Only those with this many seats.
    pub players: Option<u8>,
    /// Only those with, or without, a bot's seat.
    pub bots: Option<bool>,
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
        self.projector.catch_up().await.ok();
        let mut editions = BTreeMap::<_, Figures>::new();
        for (cohort, figures) in self.store.totals(game).await? {
            if filter.players.is_none_or(|players| players == cohort.players)
                && filter.bots.is_none_or(|bots| bots == cohort.bots)
            {
                editions.entry(cohort.rules_version).or_default().add(figures);
            }
        }
        Ok(Stats::new(game, filter.rules_version, editions))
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
            let Some(cohort) = Cohort::of(&replayed.state) else { continue };
            let total = match totals.entry(cohort) {
                Entry::Occupied(total) => total.into_mut(),
                Entry::Vacant(unread) => unread.insert(
                    self.store.totals(cohort.game).await?.remove(&cohort).unwrap_or_default(),
                ),
            };
            total.add(replayed.figures.clone());
        }
        self.store.save_totals(&totals, advance).await
    }
}
