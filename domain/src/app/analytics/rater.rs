//! The projection of ratings, with their history and players' records.
//!
//! A recount writes a draft beside the live ratings, and replaces them once it has caught up.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;

use crate::app::{
    Advance, Archive, Checkpoint, Finish, Place, Projection, ProjectionId, Projector, Result,
    Runtime, Step, Task,
};
use crate::matches::Match;
use crate::player::PlayerId;
use crate::registry::GameId;
use crate::stats::{Opponent, Rating, RatingPoint, RatingTable, Records, Tally};

/// Ratings. Each belongs to [`ProjectionId::Ratings`] or to the draft of [`ProjectionId::Recount`].
#[async_trait]
pub trait RatingStore: Send + Sync {
    /// The ratings that these players have, in every game.
    async fn ratings(&self, of: ProjectionId, players: &[PlayerId]) -> Result<Vec<Rated>>;

    /// A game's players who have enough matches and are not suspended, the best-rated first.
    async fn leaders(&self, game: GameId, min_matches: u32, limit: u32) -> Result<Vec<Rated>>;

    /// A player's ratings after the matches that finished `before` a place, newest first.
    async fn history(
        &self,
        player: PlayerId,
        game: GameId,
        before: Place,
        limit: u32,
    ) -> Result<Vec<(Place, RatingPoint)>>;

    /// A player's tally against each opponent that they have met.
    async fn records(&self, player: PlayerId, game: GameId) -> Result<Vec<(Opponent, Tally)>>;

    async fn save_ratings(&self, page: RatingPage, advance: Advance) -> Result<()>;

    /// Whether the live ratings come from an earlier release, which counted them by another method.
    async fn is_inherited(&self) -> Result<bool>;

    async fn clear_draft(&self) -> Result<()>;

    /// Makes the draft live and leaves an empty one, unless it has moved from `at`. Says if it did.
    async fn publish_draft(&self, at: Checkpoint) -> Result<bool>;
}

/// A player's rating in a game.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rated {
    pub game: GameId,
    pub player: PlayerId,
    pub rating: Rating,
}

/// What a page of finished matches changes.
#[derive(Debug, Default)]
pub struct RatingPage {
    pub ratings: Vec<Rated>,
    /// Each player's rating after the match at a place.
    pub history: Vec<(PlayerId, GameId, Place, RatingPoint)>,
    /// To be added to what is stored.
    pub records: HashMap<(PlayerId, GameId, Opponent), Tally>,
}

pub(crate) struct Rater {
    pub(crate) store: Arc<dyn RatingStore>,
    pub(crate) archive: Arc<Archive>,
}

#[async_trait]
impl Projection for Rater {
    async fn project(&self, page: &[Finish], advance: Advance) -> Result<()> {
        let page = self.archive.replay(page).await?;
        let rated = page.iter().map(|(_, it)| &it.state).filter(|state| state.creation().rated);
        let players: Vec<_> = rated.flat_map(Match::players).collect();
        let before = self.store.ratings(advance.projection, &players).await?.into_iter();
        let mut table = RatingTable(before.map(|it| ((it.game, it.player), it.rating)).collect());
        let mut changes = RatingPage::default();
        for (Finish { place, id, .. }, replayed) in page {
            let (state, game) = (&replayed.state, replayed.state.creation().game);
            for (player, Rating { rating, mu, sigma, .. }) in table.add(state) {
                let point = RatingPoint { id, at: state.updated_at(), rating, mu, sigma };
                changes.history.push((player, game, place, point));
            }
            for (player, opponent, tally) in Records::entries(state) {
                *changes.records.entry((player, game, opponent)).or_default() += tally;
            }
        }
        let row = |((game, player), rating)| Rated { game, player, rating };
        changes.ratings = table.0.into_iter().map(row).collect();
        self.store.save_ratings(changes, advance).await
    }
}

/// Counts the ratings of an earlier release anew, once. All nodes work on the one draft.
pub(crate) struct RatingRecount {
    pub(crate) store: Arc<dyn RatingStore>,
    pub(crate) draft: Arc<Projector>,
    pub(crate) runtime: Arc<dyn Runtime>,
}

#[async_trait]
impl Task for RatingRecount {
    fn name(&self) -> &'static str {
        ProjectionId::Recount.into()
    }

    async fn round(self: Arc<Self>) -> Result<Duration> {
        if !self.store.is_inherited().await? {
            self.runtime.set_backlog(self.name(), 0);
            return Ok(Duration::from_hours(1));
        }
        self.runtime.set_backlog(self.name(), self.draft.lag().await?);
        if let Step::CaughtUp(end) = self.draft.step().await? {
            self.store.publish_draft(end).await?;
        }
        Ok(Duration::ZERO)
    }
}
