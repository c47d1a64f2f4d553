//! The port in which tournaments are kept.

use async_trait::async_trait;

use crate::app::Arrangement;
use crate::app::store::{Claim, RetryKey, Stored};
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
    /// A retry key that must still be free.
    pub claim: Option<(RetryKey, Claim)>,
}

/// What an append builds on. A log either exists or does not, so there will be no third case.
#[derive(Debug, Clone, Copy)]
pub enum TournamentBase {
    /// Nothing. With this one, the creator's tournaments that are not over may be at most so many,
    /// and have at most so many [bot seats](crate::tournament::Terms::bot_seats).
    New { most_live: u32, most_bot_seats: u32 },
    /// The event with this hash, with which the log must end.
    After(EventHash),
}

/// How an append came out. Only `Stored` changed anything.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TournamentAppended {
    Stored,
    Conflict,
    KeyTaken,
    TooMany,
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
    /// Writes all of `append` durably, or none of it.
    async fn append_to_tournament(&self, append: TournamentAppend) -> Stored<TournamentAppended>;

    /// Up to `limit` of a tournament's events after `seq`, in order.
    async fn tournament_records(
        &self,
        id: TournamentId,
        seq: Seq,
        limit: u32,
    ) -> Stored<Vec<Record>>;

    /// The last `seq` of each of these tournaments.
    async fn tournament_seqs(&self, ids: &[TournamentId]) -> Stored<Vec<(TournamentId, Seq)>>;

    /// Newest first.
    async fn tournaments(&self, filter: &TournamentFilter) -> Stored<Vec<Summary>>;

    /// The tournaments that are not over, and that a player is still in.
    async fn entries(&self, player: PlayerId) -> Stored<Vec<TournamentId>>;

    /// The tournaments that are due by `now`, or have a table that is planned or has ended.
    async fn due_tournaments(&self, now: Timestamp) -> Stored<Vec<TournamentId>>;

    /// A page of the tables whose arrangements are due by `now`, the longest waiting first.
    async fn due_tables(&self, now: Timestamp) -> Stored<Vec<MatchId>>;

    /// Notes that a tournament that is over needs the server no more, but for its tables.
    async fn retire(&self, id: TournamentId) -> Stored<()>;

    /// A tournament's tables that are at this stage.
    async fn tables(&self, id: TournamentId, stage: TableStage) -> Stored<Vec<MatchId>>;

    /// Stops following tables that have ended.
    async fn forget_tables(&self, ids: &[MatchId]) -> Stored<()>;
}
