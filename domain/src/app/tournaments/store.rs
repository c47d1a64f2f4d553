//! The port in which tournaments are kept.

use async_trait::async_trait;

use crate::app::{Arrangement, Claim, Result};
use crate::matches::{MatchId, Record, Seq, Status};
use crate::player::PlayerId;
use crate::proof::EventHash;
use crate::registry::GameId;
use crate::time::Timestamp;
use crate::tournament::{Summary, TournamentId};

/// New events of one tournament, and all that must be written in the same transaction.
#[derive(Debug, Clone)]
pub struct TournamentAppend {
    pub base: TournamentBase,
    pub records: Vec<Record>,
    /// The tournament after them.
    pub summary: Summary,
    /// When it next needs the server, whatever its tables do.
    pub due_at: Option<Timestamp>,
    /// New tables, each to be followed from [`TableStage::Planned`] on.
    pub tables: Vec<Arrangement>,
    pub entered: Vec<PlayerId>,
    pub left: Vec<PlayerId>,
    pub claim: Option<Claim>,
}

/// What an append builds on.
#[derive(Debug, Clone, Copy)]
pub enum TournamentBase {
    /// Nothing. The append is refused if it would take the creator over these limits on their
    /// tournaments that are not over, and on the bot seats in them.
    New { max_live: u32, max_bot_seats: u32 },
    /// The event with this hash, with which the log must end.
    After(EventHash),
}

/// How far the match of a table has come. The write that changes the match changes this too.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum TableStage {
    /// It has yet to be created.
    Planned,
    Live,
    /// It is over, and the tournament has yet to take note.
    Ended,
}

/// Which tournaments to list.
#[derive(Debug, Clone, Copy)]
pub struct TournamentFilter {
    pub game: Option<GameId>,
    pub status: Option<Status>,
    /// Only those older than this one.
    pub before: Option<TournamentId>,
    pub limit: u32,
}

/// Tournaments' logs, and what is written with them.
#[async_trait]
pub trait TournamentStore: Send + Sync {
    /// Writes all of `append` durably, or none of it if its base does not hold. Says which.
    async fn append_to_tournament(&self, append: TournamentAppend) -> Result<bool>;

    /// Up to `limit` of a tournament's events after `seq`, in order.
    async fn tournament_records(
        &self,
        id: TournamentId,
        seq: Seq,
        limit: u32,
    ) -> Result<Vec<Record>>;

    /// Newest first.
    async fn tournaments(&self, filter: &TournamentFilter) -> Result<Vec<Summary>>;

    /// The tournaments that are not over, and that a player is still in.
    async fn entries(&self, player: PlayerId) -> Result<Vec<TournamentId>>;

    /// Notes that a tournament that is over needs the server no more, but for its tables.
    async fn retire(&self, id: TournamentId) -> Result<()>;

    /// A tournament's tables that are at this stage.
    async fn tables(&self, id: TournamentId, stage: TableStage) -> Result<Vec<MatchId>>;

    /// Stops following tables that have ended.
    async fn forget_tables(&self, ids: &[MatchId]) -> Result<()>;
}
