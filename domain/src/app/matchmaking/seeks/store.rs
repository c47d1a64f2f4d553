//! The port in which seeks are kept.

use async_trait::async_trait;
use serde::Serialize;
use strum::EnumString;
use utoipa::ToSchema;

use crate::app::{Arrangement, Claim, Pool, Result, SeekTerms};
use crate::bytes::hex_bytes;
use crate::matches::MatchId;
use crate::player::PlayerId;
use crate::registry::GameId;
use crate::time::Timestamp;

hex_bytes! {
    /// A seek's id.
    SeekId, 16
}

/// Where a seek stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum SeekStatus {
    /// Waiting for other players.
    Waiting,
    /// It has its `match`, which you must join. If that never starts, the seek is `cancelled`
    /// if you declined or missed it, and otherwise `waiting` again.
    Matched,
    Cancelled,
    /// Nobody came by `expires_at`.
    Expired,
}

/// A player's wish for a match with whoever wishes the same.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
pub struct Seek {
    pub id: SeekId,
    pub status: SeekStatus,
    pub expires_at: Timestamp,
    /// Present while it is `matched`.
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    pub match_id: Option<MatchId>,
}

/// A waiting seek, as pairing sees it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Waiting {
    pub id: SeekId,
    pub player: PlayerId,
    /// The player's estimated skill when they asked, or 0 if the seek is unrated.
    pub mu: f64,
    pub since: Timestamp,
    pub expires_at: Timestamp,
    /// When a match that the player had joined last failed to start.
    pub let_down_at: Option<Timestamp>,
    /// If they were let down: the first deadline in the pool at which another who came is waiting.
    pub next_return: Option<Timestamp>,
}

/// A seek to be stored, which is due for pairing at once.
#[derive(Debug, Clone)]
pub struct NewSeek {
    pub waiting: Waiting,
    pub terms: SeekTerms,
    pub pool: Pool,
    pub claim: Option<Claim>,
}

/// Terms that are being sought.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct Demand {
    #[serde(flatten)]
    pub terms: SeekTerms,
    /// How many players are waiting.
    pub waiting: u32,
}

/// Seeks, and when their pools are due.
#[async_trait]
pub trait SeekStore: Send + Sync {
    /// Stores a seek, unless its player has `max_live` that are waiting or whose match is. Says
    /// whether it did.
    async fn add_seek(&self, seek: &NewSeek, max_live: u32) -> Result<bool>;

    /// One of a player's seeks.
    async fn seek(&self, player: PlayerId, id: SeekId) -> Result<Option<Seek>>;

    /// Cancels that seek of a player's, or all of theirs, if they are waiting.
    async fn cancel_seeks(&self, player: PlayerId, id: Option<SeekId>) -> Result<()>;

    /// When a player failed to join the matches of their seeks, the latest `limit` times first.
    async fn no_shows(&self, player: PlayerId, limit: u32) -> Result<Vec<Timestamp>>;

    /// Up to `limit` terms that are sought at `now`, the most sought first, after those `skipped`.
    async fn demand(
        &self,
        game: Option<GameId>,
        now: Timestamp,
        skipped: u32,
        limit: u32,
    ) -> Result<Vec<Demand>>;

    /// Ends the seeks of a pool that have run out by `now`.
    async fn expire_seeks(&self, pool: Pool, now: Timestamp) -> Result<()>;

    /// A pool's terms and up to `limit` of its waiting seeks, the soonest due first. Only
    /// deadlines after `horizon` count as a `next_return`.
    async fn pool(
        &self,
        pool: Pool,
        horizon: Timestamp,
        limit: u32,
    ) -> Result<Option<(SeekTerms, Vec<Waiting>)>>;

    /// Records an arrangement and matches `seeks` to it, unless one of them is no longer waiting.
    /// Says whether it did.
    async fn pair(&self, seeks: &[Waiting], arrangement: &Arrangement) -> Result<bool>;

    /// Makes those of `seeks` that are due by `now` due `until` then, or at expiry if sooner.
    async fn postpone(&self, seeks: &[SeekId], now: Timestamp, until: Timestamp) -> Result<()>;
}
