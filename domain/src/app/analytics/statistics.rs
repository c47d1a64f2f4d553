//! Statistics, which follow the finishing order.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use async_trait::async_trait;

use super::archive::{Archive, Replayed};
use super::follower::{Follower, Projection};
use super::store::{Bookmark, Count, FigureStore, Place, Stored};
use super::{Error, Finish, rating_follower};
use crate::game::RulesVersion;
use crate::registry::GameId;
use crate::stats::{Cohort, Figures, RatingTable, Stats};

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
    pub(super) follower: Arc<Follower<Counter>>,
}

impl Statistics {
    /// The statistics of a game.
    pub async fn of(&self, game: GameId, filter: StatsFilter) -> Result<Stats, Error> {
        let store = &self.follower.caught_up().await.store;
        let mut totals = BTreeMap::<_, Figures>::new();
        for version in game.about().rules_versions() {
            for (cohort, figures) in store.figures(game, version).await? {
                if filter.players.is_none_or(|players| players == cohort.players)
                    && filter.bots.is_none_or(|bots| bots == cohort.bots)
                {
                    totals.entry(version).or_default().add(figures);
                }
            }
        }
        Ok(Stats::new(game, filter.rules_version, totals))
    }
}

/// All that a [`FigureStore`] holds. Its ratings are read by a node with no
/// [`RatingStore`](super::RatingStore), such as one of version 0.1 during an upgrade.
#[derive(Default)]
pub(super) struct Totals {
    figures: BTreeMap<Cohort, Figures>,
    ratings: RatingTable,
}

impl Totals {
    pub(super) fn add(&mut self, Replayed { state, figures }: &Replayed) {
        if let Some(cohort) = Cohort::of(state) {
            self.figures.entry(cohort).or_default().add(figures.clone());
        }
        self.ratings.add(state);
    }

    pub(super) fn into_count(self, from: Bookmark, to: Place) -> Count {
        let (figures, ratings) = (self.figures.into_iter().collect(), self.ratings);
        Count { from, to, figures, ratings: rating_follower::to_rows(&ratings) }
    }
}

/// Adds finished matches to the stored totals.
pub(super) struct Counter {
    pub(super) store: Arc<dyn FigureStore>,
    pub(super) archive: Arc<Archive>,
}

/// Adds a page to the totals in `store`.
pub(super) async fn count(
    store: &dyn FigureStore,
    page: &[(Finish, Arc<Replayed>)],
    from: Bookmark,
    to: Place,
) -> Stored<()> {
    let ratings = store.ratings(&rating_follower::rated_players(page)).await?;
    let mut totals =
        Totals { ratings: rating_follower::to_rating_table(ratings), ..Totals::default() };
    for (_, replayed) in page {
        if let Some(cohort) = Cohort::of(&replayed.state)
            && let Entry::Vacant(unread) = totals.figures.entry(cohort)
        {
            let mut stored = store.figures(cohort.game, cohort.rules_version).await?.into_iter();
            unread.insert(stored.find(|it| it.0 == cohort).map(|it| it.1).unwrap_or_default());
        }
        totals.add(replayed);
    }
    store.save_count(totals.into_count(from, to)).await
}

#[async_trait]
impl Projection for Counter {
    const NAME: &'static str = "statistics";

    async fn bookmark(&self) -> Stored<Bookmark> {
        self.store.bookmark().await
    }

    async fn project(&self, page: &[Finish], from: Bookmark, to: Place) -> Result<(), Error> {
        Ok(count(&*self.store, &self.archive.replay(page).await?, from, to).await?)
    }
}
