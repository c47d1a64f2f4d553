//! The port in which seeks are kept.

use async_trait::async_trait;
use serde::Serialize;
use strum::EnumString;
use utoipa::ToSchema;

use super::{Pool, SeekTerms};
use crate::app::Arrangement;
use crate::app::store::{Claim, RetryKey, Stored};
use crate::bytes::hex_bytes;
use crate::json::Invalid;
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
#[strum(serialize_all = "snake_case", parse_err_ty = Invalid, parse_err_fn = no_such_status)]
pub enum SeekStatus {
    /// Waiting for other players.
    Waiting,
    /// It has its `match`, which you must join. If that never starts, the seek is `waiting` again
    /// if you had joined, and `cancelled` if not.
    Matched,
    Cancelled,
    /// Nobody came by `expires_at`.
    Expired,
}

fn no_such_status(_: &str) -> Invalid {
    Invalid::new("status", "no seek has this status")
}

/// A player's wish for a match with whoever wishes the same.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
pub struct Seek {
    pub id: SeekId,
    pub(crate) status: SeekStatus,
    pub(crate) expires_at: Timestamp,
    /// Present while it is `matched`.
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    pub match_id: Option<MatchId>,
}

impl Seek {
    pub const fn new(id: SeekId, status: SeekStatus, expires_at: Timestamp) -> Self {
        Self { id, status, expires_at, match_id: None }
    }
}

/// A waiting seek, as pairing sees it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Waiting {
    pub id: SeekId,
    pub player: PlayerId,
    /// The player's estimated skill when they asked, or 0 if the seek is unrated.
    pub mu: f64,
    pub since: Timestamp,
}

impl Waiting {
    pub const fn new(id: SeekId, player: PlayerId, mu: f64, since: Timestamp) -> Self {
        Self { id, player, mu, since }
    }
}

/// A seek to be stored, which is due for pairing at once.
#[derive(Debug, Clone)]
pub struct NewSeek {
    pub waiting: Waiting,
    pub terms: SeekTerms,
    pub pool: Pool,
    pub expires_at: Timestamp,
    /// How many of the player's seeks may be waiting, or matched and not settled, with this one.
    pub most_live: u32,
    /// A retry key that must still be free.
    pub claim: Option<(RetryKey, Claim)>,
}

/// How the storing of a seek came out. Only `Stored` changed anything.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SeekAdded {
    Stored,
    KeyTaken,
    TooMany,
}

/// Terms that are being sought.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct Demand {
    #[serde(flatten)]
    pub(crate) terms: SeekTerms,
    /// How many players are waiting.
    pub(crate) waiting: u32,
}

impl Demand {
    pub const fn new(terms: SeekTerms, waiting: u32) -> Self {
        Self { terms, waiting }
    }
}

/// Seeks, and when their pools are due.
#[async_trait]
pub trait SeekStore: Send + Sync {
    async fn add_seek(&self, seek: &NewSeek) -> Stored<SeekAdded>;

    /// One of a player's seeks.
    async fn seek(&self, player: PlayerId, id: SeekId) -> Stored<Option<Seek>>;

    /// Cancels that seek of a player's, or all of theirs, if they are waiting.
    async fn cancel_seeks(&self, player: PlayerId, id: Option<SeekId>) -> Stored<()>;

    /// When a player failed to join the matches of their seeks, the latest `limit` times first.
    async fn no_shows(&self, player: PlayerId, limit: u32) -> Stored<Vec<Timestamp>>;

    /// Up to `limit` terms that are sought at `now`, the most sought first.
    async fn demand(&self, game: Option<GameId>, now: Timestamp, limit: u32)
    -> Stored<Vec<Demand>>;

    /// The pools in which a waiting seek is due by `now`.
    async fn due_pools(&self, now: Timestamp) -> Stored<Vec<Pool>>;

    /// Ends the seeks of a pool that have run out by `now`, and returns their players.
    async fn expire_seeks(&self, pool: Pool, now: Timestamp) -> Stored<Vec<PlayerId>>;

    /// A pool's terms and up to `limit` of its waiting seeks, the soonest due first.
    async fn pool(&self, pool: Pool, limit: u32) -> Stored<Option<(SeekTerms, Vec<Waiting>)>>;

    /// Records an arrangement and matches `seeks` to it, unless one of them is no longer waiting.
    /// Says whether it did.
    async fn pair(&self, seeks: &[Waiting], arrangement: &Arrangement) -> Stored<bool>;

    /// Makes those of `seeks` that are due by `now` due `until` then, or when they expire if sooner.
    async fn postpone(&self, seeks: &[SeekId], now: Timestamp, until: Timestamp) -> Stored<()>;
}
