//! The match aggregate.
//!
//! A [`Command`] is judged against a [`Match`] and gives events or a [`Rejection`]. Events are then
//! applied without judgement, so a later release can never lock a stored match.

mod access;
mod arrangement;
pub(crate) mod chain;
mod change;
mod clock;
mod command;
mod creation;
mod digest;
mod event;
mod id;
mod listing;
mod log;
mod preview;
mod rejection;
mod seating;
mod signing;
mod snapshot;
mod snapshot_words;
mod state;
#[cfg(test)]
pub(crate) mod tests;
mod turn;
mod version;
mod words;

pub use access::{Sight, Viewpoint};
pub use arrangement::{Attendance, JoinWithin, Plan};
pub use change::Change;
pub use clock::Clock;
pub use command::{Command, Joining, Removal};
pub use creation::{Blueprint, Creation, Fork, ForkTerms, Visibility};
pub use digest::Digest;
pub(crate) use digest::Happening;
pub use event::{AbortReason, Event, EventData, FinishReason, ForfeitReason};
pub use id::{MatchId, NotASeq, Seq};
pub use listing::{Member, Outline, Progress, Summary};
pub use log::{Log, Record, Unreadable};
pub use preview::{Preview, PreviewError};
pub use rejection::Rejection;
pub use seating::{Occupant, SeatRequest};
pub use signing::{Pledge, Signatory, Signed};
pub use snapshot::{MatchResult, SeatKind, SeatState, Snapshot};
pub use state::{Match, Status};
pub(crate) use turn::DecidedTurn;
pub use turn::Turn;
pub use version::LogVersion;
