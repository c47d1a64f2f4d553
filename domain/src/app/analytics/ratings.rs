//! Reading ratings, their history, and records.

use std::sync::Arc;

use serde::Serialize;
use utoipa::ToSchema;

use crate::app::{Directory, Identity, Place, ProjectionId, Projector, Rated, RatingStore, Result};
use crate::player::{Name, PlayerId, name_of};
use crate::registry::GameId;
use crate::stats::{Rating, RatingPoint, Records, ranks};

/// A player as anyone may see them.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Player)]
pub struct Profile {
    pub id: PlayerId,
    /// Absent if the player was erased.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<Name>,
    /// Present, and true, while the operator has the player suspended.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schema(required = false)]
    pub suspended: bool,
    /// One for each game in which they have finished a rated match.
    pub ratings: Vec<GameRating>,
}

/// A player's rating in one game.
#[derive(Debug, Serialize, ToSchema)]
pub struct GameRating {
    pub game: GameId,
    #[serde(flatten)]
    pub rating: Rating,
}

/// One line of a leaderboard.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Leader)]
pub struct Ranked {
    /// From 1. Equal ratings share one.
    pub rank: u32,
    pub player: PlayerId,
    /// Absent if the player was erased.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<Name>,
    #[serde(flatten)]
    pub rating: Rating,
}

/// How good the players are.
pub struct Ratings {
    pub(crate) store: Arc<dyn RatingStore>,
    pub(crate) projector: Arc<Projector>,
    pub(crate) directory: Arc<Directory>,
}

impl Ratings {
    /// A page of a game's best-rated players with at least `min_matches`, and what to pass as
    /// `skipped` for the next.
    pub async fn leaderboard(
        &self,
        game: GameId,
        min_matches: u32,
        skipped: u32,
        limit: u32,
    ) -> Result<(Vec<Ranked>, Option<u32>)> {
        // Ranks depend on everyone above, and one more shows whether there is another page.
        let end = skipped.saturating_add(limit);
        let leaders = self.store().await.leaders(game, min_matches, end.saturating_add(1)).await?;
        let ranked = ranks(leaders.iter().map(|it| it.rating.rating)).zip(&leaders);
        let page: Vec<_> = ranked.skip(skipped as usize).take(limit as usize).collect();
        let ids: Vec<_> = page.iter().map(|(_, leader)| leader.player).collect();
        let players = self.directory.current_players(&ids).await?;
        let line = |(rank, &Rated { player, rating, .. })| Ranked {
            rank,
            player,
            name: name_of(&players, player),
            rating,
        };
        Ok((page.into_iter().map(line).collect(), (leaders.len() > end as usize).then_some(end)))
    }

    /// How the ratings were counted, unless an earlier release's are still being counted anew.
    pub async fn method(&self) -> Result<Option<&'static str>> {
        Ok((!self.store.is_inherited().await?).then_some(Rating::METHOD))
    }

    /// A player's name and ratings.
    pub async fn profile(&self, id: PlayerId) -> Result<Profile> {
        let Identity { player, is_suspended, .. } = self.directory.identity(id).await?;
        let rated = self.store().await.ratings(ProjectionId::Ratings, &[id]).await?;
        let ratings = rated.into_iter().map(|it| GameRating { game: it.game, rating: it.rating });
        Ok(Profile { id, name: player.name, suspended: is_suspended, ratings: ratings.collect() })
    }

    /// A page of a player's past ratings, newest first, and what to pass as `before` for the next.
    pub async fn history(
        &self,
        id: PlayerId,
        game: GameId,
        before: Option<Place>,
        limit: u32,
    ) -> Result<(Vec<RatingPoint>, Option<Place>)> {
        self.directory.identity(id).await?;
        let before = before.unwrap_or(Place(i64::MAX));
        // One more than asked for shows whether there is another page.
        let points = self.store().await.history(id, game, before, limit.saturating_add(1)).await?;
        let (page, more) = points.split_at(points.len().min(limit as usize));
        let next = page.last().filter(|_| !more.is_empty()).map(|&(place, _)| place);
        Ok((page.iter().map(|&(_, point)| point).collect(), next))
    }

    /// A player's matches and wins against people and against bots.
    pub async fn records(&self, id: PlayerId, game: GameId) -> Result<Records> {
        self.directory.identity(id).await?;
        Ok(Records::new(game, &self.store().await.records(id, game).await?))
    }

    /// The store, with what has just finished counted. If that fails, the rest is worth reading.
    async fn store(&self) -> &dyn RatingStore {
        self.projector.catch_up().await.ok();
        &*self.store
    }
}
