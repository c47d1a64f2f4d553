//! Where ratings, their history and players' records are kept.

use async_trait::async_trait;

use super::store::{Bookmark, Place, Rated, Stored};
use crate::player::PlayerId;
use crate::registry::GameId;
use crate::stats::{Opponent, RatingPoint, Tally};

/// One of the two sets of ratings in a [`RatingStore`]. There will be no third.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Generation {
    /// What everyone reads.
    Live,
    /// What a recount has come to so far.
    Draft,
}

/// Ratings, with their own place in the finishing order.
#[async_trait]
pub trait RatingStore: Send + Sync {
    async fn bookmark(&self, generation: Generation) -> Stored<Bookmark>;

    /// The ratings that these players have, in every game.
    async fn ratings(&self, generation: Generation, players: &[PlayerId]) -> Stored<Vec<Rated>>;

    /// The best-rated players of a game who have enough matches and are not suspended, the best first.
    async fn leaders(&self, game: GameId, min_matches: u32, limit: u32) -> Stored<Vec<Rated>>;

    /// A player's ratings after the matches that finished `before` a place, newest first.
    async fn history(
        &self,
        player: PlayerId,
        game: GameId,
        before: Place,
        limit: u32,
    ) -> Stored<Vec<(Place, RatingPoint)>>;

    /// A player's tally against each opponent that they have met.
    async fn records(&self, player: PlayerId, game: GameId) -> Stored<Vec<(Opponent, Tally)>>;

    /// Saves a page, unless the bookmark has moved from `page.from`.
    async fn save(&self, generation: Generation, page: RatingPage) -> Stored<()>;

    /// Whether the live ratings were taken over in an upgrade, and have not been counted here.
    async fn is_inherited(&self) -> Stored<bool>;

    /// Empties the draft.
    async fn clear_draft(&self) -> Stored<()>;

    /// Makes the draft live and leaves an empty one, unless it has moved from `at`. Says if it did.
    async fn publish_draft(&self, at: Bookmark) -> Stored<bool>;
}

/// What changed by counting on from a bookmark.
#[derive(Debug, Clone)]
pub struct RatingPage {
    pub from: Bookmark,
    pub to: Place,
    pub ratings: Vec<Rated>,
    pub history: Vec<HistoryEntry>,
    /// To be added to what is stored; at most one for each player, game and opponent.
    pub records: Vec<RecordEntry>,
}

/// A player's rating after the match at a place in the finishing order.
#[derive(Debug, Clone, Copy)]
pub struct HistoryEntry {
    pub player: PlayerId,
    pub game: GameId,
    pub place: Place,
    pub point: RatingPoint,
}

/// Some of a player's matches against one sort of opponent.
#[derive(Debug, Clone, Copy)]
pub struct RecordEntry {
    pub player: PlayerId,
    pub game: GameId,
    pub opponent: Opponent,
    pub tally: Tally,
}
