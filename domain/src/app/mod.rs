//! The use cases, as services that each see only the ports that they need.
//!
//! They stand on three mechanisms: the aggregate runner, followers and due work. [`App`] puts one
//! node's services together.

// Mechanisms.
#[path = "core/task.rs"]
mod duty;
#[path = "core/error.rs"]
mod error;
#[path = "core/fair_queue.rs"]
mod fair;
#[path = "core/projector.rs"]
mod follower;
#[path = "core/locks.rs"]
mod locks;
#[path = "core/idempotency.rs"]
mod retry;
#[path = "core/runner.rs"]
mod runner;
#[path = "core/scheduler.rs"]
mod scheduler;
#[path = "accounts/session.rs"]
mod session;

// Ports.
#[path = "accounts/store.rs"]
mod account_store;
mod fallback;
#[path = "core/environment.rs"]
mod ports;
#[path = "analytics/rating_store.rs"]
mod rating_store;
#[path = "matches/store.rs"]
pub mod store;

// Services, and their parts.
#[path = "accounts/editor.rs"]
mod account_editor;
#[path = "accounts/mod.rs"]
mod accounts;
#[path = "matches/admission.rs"]
mod admission;
#[path = "analytics/archive.rs"]
mod archive;
#[path = "matchmaking/arranger.rs"]
mod arranger;
#[path = "accounts/blocks.rs"]
mod blocks;
#[path = "matches/bots.rs"]
mod bots;
#[path = "audit/bulk_cursor.rs"]
mod bulk_cursor;
#[path = "live/changes/mod.rs"]
mod changes;
#[path = "matches/clocks.rs"]
mod clocks;
#[path = "matches/commands.rs"]
mod commands;
#[path = "audit/export_index.rs"]
mod export_index;
#[path = "audit/exports.rs"]
mod exports;
#[path = "live/match_feed.rs"]
mod feed;
#[path = "matches/histories.rs"]
mod histories;
#[path = "live/update.rs"]
mod hub;
#[path = "matches/journal.rs"]
mod journal;
#[path = "matches/lanes.rs"]
mod lanes;
#[path = "audit/ledger.rs"]
mod ledger;
#[path = "core/topics.rs"]
mod listeners;
#[path = "matches/turns.rs"]
mod lookahead;
#[path = "audit/stored_match.rs"]
pub mod maintenance;
#[path = "accounts/moderation.rs"]
mod moderation;
#[path = "matches/queries.rs"]
mod queries;
#[path = "analytics/rater.rs"]
mod rating_follower;
#[path = "analytics/ratings.rs"]
mod ratings;
#[path = "audit/rebuild.rs"]
mod rebuild;
#[path = "matchmaking/rematches.rs"]
mod rematches;
#[path = "analytics/reviews.rs"]
mod reviews;
mod revocations;
#[path = "matchmaking/seeks/mod.rs"]
mod seeks;
#[path = "analytics/statistics.rs"]
mod statistics;
#[path = "accounts/tokens.rs"]
mod tokens;
mod tournaments;
#[path = "matches/uptime.rs"]
mod uptime;
#[path = "accounts/withdrawals.rs"]
mod withdrawals;

// The node.
mod front;
mod node;
mod wiring;

pub use account_store::{AccountStore, Block, Permissions, TokenHolder};
pub use accounts::Accounts;
pub use arranger::{Arrangement, ArrangementStore};
pub use blocks::{Blocked, Blocks};
pub use bulk_cursor::BulkCursor;
pub use changes::{
    ChangeCursor, ChangeFeed, ChangePage, ChangeStore, Changed, Changes, Horizon, NotACursor,
};
pub use commands::Commands;
pub use duty::{Chore, Duty, Job, Round};
pub use error::{Error, ErrorKind};
pub use export_index::{ExportFilter, ExportIndex, IndexEntry, IndexKey};
pub use exports::Exports;
pub use fair::{FairQueue, Permit};
pub use feed::{Batch, Feed, Feeds};
pub use follower::{Finish, FinishingOrder};
pub use ledger::{InclusionProof, Ledger, LedgerRow, LedgerStore};
pub use lookahead::{Lookahead, PlayedTurn};
pub use moderation::Moderation;
pub use node::App;
pub use ports::{Agenda, Invitations, MorePorts, Ports, Randomness, Signer, Thinkers, WallClock};
pub use queries::{Queries, ScorePoint};
pub use rating_store::{Generation, HistoryEntry, RatingPage, RatingStore, RecordEntry};
pub use ratings::{GameRating, Profile, Ranked, Ratings};
pub use rebuild::{Rebuild, RepairStore};
pub use rematches::Rematches;
pub use retry::Retry;
pub use reviews::{Asker, ReviewStore, Reviews};
pub use revocations::{Revocation, Revocations};
pub use scheduler::Tended;
pub use seeks::{
    Demand, NewSeek, Pool, Seek, SeekAdded, SeekId, SeekStatus, SeekStore, SeekTerms, Seeks,
    Waiting,
};
pub use session::Session;
pub use statistics::{Statistics, StatsFilter};
pub use tokens::Tokens;
pub use tournaments::{
    TableStage, TournamentAppend, TournamentAppended, TournamentBase, TournamentFilter,
    TournamentStore, Tournaments,
};

/// Implements `Debug` as the type's name, for what holds ports or secrets.
macro_rules! debug_by_name {
    ($($name:ident),+ $(,)?) => {$(
        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    )+};
}

debug_by_name! {
    Accounts,
    App,
    Blocks,
    ChangeFeed,
    Changes,
    Commands,
    Exports,
    Feed,
    Feeds,
    Moderation,
    Ledger,
    Lookahead,
    MorePorts,
    Queries,
    Ratings,
    Rebuild,
    Reviews,
    Revocations,
    Rematches,
    Round,
    Seeks,
    Statistics,
    Tokens,
    Tournaments,
}
