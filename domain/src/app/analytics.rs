//! Use cases that read statistics and ratings.

use serde::Serialize;
use utoipa::ToSchema;

use super::maintenance::{OnUnreadable, count_next};
use super::store::Freshness;
use super::{App, Error};
use crate::game::RulesVersion;
use crate::player::{Name, PlayerId, name_of};
use crate::registry::GameId;
use crate::stats::{Figures, Rating, Stats};

/// A read first counts what has just finished, but never more than this many pages of it.
const PAGES_BEFORE_A_READ: usize = 32;

/// Which matches of a game to count.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct StatsFilter {
    pub rules_version: RulesVersion,
    /// Only those with this many seats.
    pub players: Option<u8>,
    /// Only those with, or without, a bot's seat.
    pub bots: Option<bool>,
}

impl StatsFilter {
    /// All that were played under these rules.
    pub const fn under(rules_version: RulesVersion) -> Self {
        Self { rules_version, players: None, bots: None }
    }
}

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

impl App {
    /// Counts matches that have finished since the last count, and says whether more are left.
    pub async fn count_finished(&self) -> Result<bool, Error> {
        let _alone = self.counting.lock().await;
        Ok(count_next(self.store(), OnUnreadable::Stop).await? > 0)
    }

    /// The statistics of a game.
    pub async fn stats(&self, game: GameId, filter: StatsFilter) -> Result<Stats, Error> {
        self.catch_up().await;
        let mut total = Figures::default();
        for (cohort, figures) in self.store().figures(game, filter.rules_version).await? {
            if filter.players.is_none_or(|players| players == cohort.players)
                && filter.bots.is_none_or(|bots| bots == cohort.bots)
            {
                total.add(figures);
            }
        }
        Ok(Stats::new(game, filter.rules_version, total))
    }

    /// The best-rated players of a game.
    pub async fn leaderboard(&self, game: GameId, limit: u32) -> Result<Vec<Ranked>, Error> {
        self.catch_up().await;
        let leaders = self.store().leaders(game, limit).await?;
        let ids: Vec<_> = leaders.iter().map(|leader| leader.player).collect();
        let players = self.store().players(&ids, Freshness::Current).await?;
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
        let player = self.store().players(&[id], Freshness::Current).await?.pop();
        let name = player.ok_or(Error::NoSuchPlayer)?.name;
        self.catch_up().await;
        let rated = self.store().ratings(&[id]).await?.into_iter();
        let ratings = rated.map(|it| GameRating { game: it.game, rating: it.rating }).collect();
        Ok(Profile { id, name, ratings })
    }

    /// Lets a client who has just finished a match find it counted. If counting fails, what has
    /// been counted is still worth reading.
    async fn catch_up(&self) {
        for _ in 0..PAGES_BEFORE_A_READ {
            if self.count_finished().await != Ok(true) {
                break;
            }
        }
    }
}
