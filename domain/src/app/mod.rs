//! The use cases, as services that each see only the ports that they need.
//!
//! They stand on three mechanisms: the aggregate runner, followers and due work. [`App`] puts one
//! node's services together.

// Mechanisms.
mod duty;
mod error;
mod fair;
mod follower;
mod retry;
mod runner;
mod scheduler;
mod session;

// Ports.
mod fallback;
mod ports;
pub mod store;

// Services, and their parts.
mod accounts;
mod archive;
mod bots;
mod clocks;
mod commands;
mod exports;
mod feed;
mod hub;
mod journal;
pub mod maintenance;
mod queries;
mod rating_follower;
mod ratings;
mod rebuild;
mod statistics;
mod uptime;

// The node.
mod front;
mod node;

pub use accounts::Accounts;
pub use commands::Commands;
pub use duty::{Chore, Duty, Job, Round};
pub use error::{Error, ErrorKind};
pub use exports::Exports;
pub use fair::{FairQueue, Permit};
pub use feed::{Batch, Feed, Feeds};
pub use follower::{Finish, FinishingOrder};
pub use node::App;
pub use ports::{Agenda, MorePorts, Ports, Randomness, Signer, Thinkers, WallClock};
pub use queries::{Queries, ScorePoint};
pub use rating_follower::{RatingPage, RatingStore, Shelf};
pub use ratings::{GameRating, Profile, Ranked, Ratings};
pub use rebuild::{Rebuild, RepairStore};
pub use retry::Retry;
pub use scheduler::Tended;
pub use session::Session;
pub use statistics::{Statistics, StatsFilter};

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
    Commands,
    Exports,
    Feed,
    Feeds,
    MorePorts,
    Queries,
    Ratings,
    Rebuild,
    Round,
    Statistics,
}
