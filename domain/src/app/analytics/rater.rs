//! Ratings with their history, and records, which follow the finishing order.
//!
//! A recount writes a draft beside the live ratings, which it replaces once it has caught up.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;

use super::archive::{Archive, Replayed};
use super::duty::{Duty, Round};
use super::follower::{Follower, Projection, Step};
use super::store::{Bookmark, Place, Rated, Stored};
use super::{Error, Finish, Generation, HistoryEntry, RatingPage, RatingStore, RecordEntry};
use crate::player::PlayerId;
use crate::stats::{RatingPoint, RatingTable, Records, Tally};

/// Adds finished matches to the ratings of one generation.
pub(super) struct Rater {
    pub(super) store: Arc<dyn RatingStore>,
    pub(super) generation: Generation,
    pub(super) archive: Arc<Archive>,
}

#[async_trait]
impl Projection for Rater {
    const NAME: &'static str = "ratings";

    async fn bookmark(&self) -> Stored<Bookmark> {
        self.store.bookmark(self.generation).await
    }

    async fn project(&self, page: &[Finish], from: Bookmark, to: Place) -> Result<(), Error> {
        let page = self.archive.replay(page).await?;
        let mut ratings =
            to_rating_table(self.store.ratings(self.generation, &rated_players(&page)).await?);
        let (mut history, mut tallies) = (Vec::new(), HashMap::<_, Tally>::new());
        for (Finish { place, id, .. }, replayed) in &page {
            let state = &replayed.state;
            let game = state.creation().game;
            for (player, it) in ratings.add(state) {
                let point = RatingPoint {
                    id: *id,
                    at: state.updated_at(),
                    rating: it.rating,
                    mu: it.mu,
                    sigma: it.sigma,
                };
                history.push(HistoryEntry { player, game, place: *place, point });
            }
            for (player, opponent, tally) in Records::entries(state) {
                *tallies.entry((player, game, opponent)).or_default() += tally;
            }
        }
        let entry =
            |((player, game, opponent), tally)| RecordEntry { player, game, opponent, tally };
        let (ratings, records) = (to_rows(&ratings), tallies.into_iter().map(entry).collect());
        Ok(self
            .store
            .save(self.generation, RatingPage { from, to, ratings, history, records })
            .await?)
    }
}

/// Counts inherited ratings anew, once. All nodes work on the one draft.
pub(super) struct RatingRecount(pub(super) Arc<Follower<Rater>>);

impl RatingRecount {
    /// Returns whether there is more to do.
    async fn step(&self) -> Result<bool, Error> {
        let store = &self.0.projection.store;
        let is_needed = store.is_inherited().await?;
        if is_needed && let Step::CaughtUp(end) = self.0.step().await? {
            store.publish_draft(end).await?;
        }
        Ok(is_needed)
    }
}

#[async_trait]
impl Duty for RatingRecount {
    fn name(&self) -> &'static str {
        "recount"
    }

    async fn round(self: Arc<Self>) -> Round {
        match self.step().await {
            Ok(true) => Round { backlog: self.0.lag().await, ..Round::resting(Duration::ZERO) },
            Ok(false) => Round { backlog: Some(0), ..Round::resting(Duration::from_hours(1)) },
            Err(error) => Round::failed(error, Duration::from_secs(10)),
        }
    }
}

pub(super) fn rated_players(page: &[(Finish, Arc<Replayed>)]) -> Vec<PlayerId> {
    let rated = page.iter().map(|(_, it)| &it.state).filter(|state| state.creation().rated);
    rated.flat_map(crate::matches::Match::players).collect()
}

pub(super) fn to_rating_table(rows: Vec<Rated>) -> RatingTable {
    RatingTable(rows.into_iter().map(|it| ((it.game, it.player), it.rating)).collect())
}

pub(super) fn to_rows(table: &RatingTable) -> Vec<Rated> {
    table.0.iter().map(|(&(game, player), &rating)| Rated { game, player, rating }).collect()
}
