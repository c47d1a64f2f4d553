//! Reading ratings.

use std::sync::Arc;

use serde::Serialize;
use utoipa::ToSchema;

use super::Error;
use super::follower::Follower;
use super::rating_follower::{Rater, Shelf};
use super::statistics::Counter;
use super::store::{Freshness, PlayerStore};
use crate::player::{Name, PlayerId, name_of};
use crate::registry::GameId;
use crate::stats::Rating;

/// A player as anyone may see them.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Player)]
#[non_exhaustive]
pub struct Profile {
    pub id: PlayerId,
    /// Absent if the player was erased.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<Name>,
    /// One for each game in which they have finished a rated match.
    pub ratings: Vec<GameRating>,
}

/// A player's rating in one game.
#[derive(Debug, Serialize, ToSchema)]
#[non_exhaustive]
pub struct GameRating {
    pub game: GameId,
    #[serde(flatten)]
    pub rating: Rating,
}

/// One line of a leaderboard.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Leader)]
#[non_exhaustive]
pub struct Ranked {
    /// From 1.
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
    pub(super) source: Source,
    pub(super) players: Arc<dyn PlayerStore>,
}

/// The follower that keeps the ratings.
pub(super) enum Source {
    Own(Arc<Follower<Rater>>),
    /// That of the statistics, on a node with no [`RatingStore`](super::RatingStore).
    Statistics(Arc<Follower<Counter>>),
}

impl Ratings {
    /// The best-rated players of a game.
    pub async fn leaderboard(&self, game: GameId, limit: u32) -> Result<Vec<Ranked>, Error> {
        let leaders = match &self.source {
            Source::Own(it) => it.caught_up().await.store.leaders(game, limit).await?,
            Source::Statistics(it) => it.caught_up().await.store.leaders(game, limit).await?,
        };
        let ids: Vec<_> = leaders.iter().map(|leader| leader.player).collect();
        let players = self.players.players(&ids, Freshness::Current).await?;
        let ranked = (1..).zip(leaders).map(|(rank, it)| Ranked {
            rank,
            player: it.player,
            name: name_of(&players, it.player),
            rating: it.rating,
        });
        Ok(ranked.collect())
    }

    /// A player's name and ratings.
    pub async fn profile(&self, id: PlayerId) -> Result<Profile, Error> {
        let player = self.players.players(&[id], Freshness::Current).await?.pop();
        let name = player.ok_or(Error::NoSuchPlayer)?.name;
        let rated = match &self.source {
            Source::Own(it) => it.caught_up().await.store.ratings(Shelf::Live, &[id]).await?,
            Source::Statistics(it) => it.caught_up().await.store.ratings(&[id]).await?,
        };
        let ratings = rated.into_iter().map(|it| GameRating { game: it.game, rating: it.rating });
        Ok(Profile { id, name, ratings: ratings.collect() })
    }
}
