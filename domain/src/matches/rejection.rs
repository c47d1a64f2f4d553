//! Why a match says no.

use super::{Seq, Status, Unreadable};
use crate::game::{Refusal, Seat};
use crate::json::Invalid;

/// A request that changes nothing, and what to do about it.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Rejection {
    /// A value does not fit this match.
    #[error(transparent)]
    Invalid(#[from] Invalid),
    /// There is no such match, or the caller may not know of it.
    #[error("there is no such match, or it is private; check the id and the token")]
    NotFound,
    /// The caller does not hold the seat, or any seat.
    #[error("{}", .0.map_or("you hold no seat in this match".into(), |s| format!("seat {s} is not yours")))]
    NotYourSeat(Option<Seat>),
    /// The caller may not do this at all.
    #[error("{0}")]
    Forbidden(&'static str),
    /// The command is for a match in play.
    #[error("this match is {}, not being played", .0.as_str())]
    NotPlaying(Status),
    /// The command is for a match that has not started.
    #[error("this match has started, so it is too late to leave; resign instead")]
    NotOpen,
    /// There is no seat to take.
    #[error("{0}; join or create another match")]
    Full(&'static str),
    /// The request is for a match that is over.
    #[error("this match is not over; ask again when it is finished or aborted")]
    NotOver,
    /// The request is for a match with a result.
    #[error("only a finished match can be forked")]
    NotFinished,
    /// The move was chosen for another position than the seat's present one.
    #[error("`expected_seq` is not from this seat's present decision; read the match, now at {0}")]
    Stale(Seq),
    /// The seat has no move now.
    #[error("seat {0} is not to move; wait until it is in `to_move`")]
    NotYourTurn(Seat),
    /// The game's rules forbid the move.
    #[error(transparent)]
    Illegal(#[from] Refusal),
    /// The match's log cannot be read.
    #[error(transparent)]
    Unreadable(#[from] Unreadable),
}
