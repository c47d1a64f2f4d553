//! Why a use case fails.

use std::time::Duration;

use strum::IntoStaticStr;

use crate::app::Place;
use crate::json::Invalid;
use crate::matches::{MatchId, Rejection, Seq, Unreadable};
use crate::player::{Denial, PlayerId, Scope};
use crate::tournament::{Refusal, TournamentId};

/// The outcome of a use case, or of a call to a port.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failed use case. Only after `Unavailable` may a write have happened.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("send a valid token as `Authorization: Bearer <token>`")]
    Unauthorized,
    #[error("this Idempotency-Key was used for a different request; use a new key for each")]
    KeyReused,
    /// The creator has as many unfinished matches with bots as one player may.
    #[error("you have {0} unfinished matches with bots; finish, resign or abort one first")]
    TooManyBotMatches(u64),
    #[error("there is no such player; check the id")]
    NoSuchPlayer,
    /// A match in the finishing order cannot be read, so it can be neither exported nor counted.
    #[error("match {0} is damaged, or from a newer version; the cursor {n} skips it", n = .1.0)]
    Unreadable(MatchId, Place),
    #[error(transparent)]
    Rejected(#[from] Rejection),
    /// The store did not answer. The cause is for the operator's eyes.
    #[error("{0}")]
    Unavailable(String),
    #[error("other requests kept changing it first; retry")]
    Contended,
    #[error("too many writes are waiting; retry soon")]
    QueueFull,
    /// The match's log cannot be read. No other match is affected.
    #[error("match {0}: {1}")]
    Damaged(MatchId, Unreadable),
    /// The node, or its writes, stood still for this long. Only background work reports it.
    #[error("the node or its database stalled for {0:.1?}, so clocks get a grace")]
    Stalled(Duration),
    /// The wall clock jumped by this many milliseconds. Only background work reports it.
    #[error(
        "the wall clock jumped by {0} ms; the node keeps its own time, unless that lasts or it \
        is restarted"
    )]
    ClockJumped(i64),
    #[error("the ledger has no such match; it holds those that are public and finished")]
    NotInLedger,
    /// The answer needs a projector that has more to take in than one request may wait for.
    #[error("the server is still catching up with its finished matches; retry soon")]
    Behind,
    /// The node itself failed, as when the system gives no randomness.
    #[error("{0}")]
    Internal(String),
    #[error("this needs a token whose scope is at least `{0}`")]
    BeyondScope(Scope),
    #[error("the operator has suspended you, so you can only read")]
    Suspended,
    #[error("player {0} blocks you")]
    BlockedBy(PlayerId),
    #[error("you have no such seek; check the id")]
    NoSuchSeek,
    /// The caller has as many seeks as one player may.
    #[error("you have {0} seeks that are waiting, or whose matches are; cancel or join one first")]
    TooManySeeks(u32),
    /// The caller may seek again after this long.
    #[error("you have failed to join the matches of your last seeks; wait for Retry-After")]
    KeepsFailingToJoin(Duration),
    #[error("player {0} is erased or suspended")]
    Absent(PlayerId),
    #[error("only a finished match can be reviewed")]
    NothingToReview,
    #[error(transparent)]
    Denied(#[from] Denial),
    /// A guest has as many unanswered invitations from the creator as one may.
    #[error("player {0} has {1} unanswered invitations from you; wait for them, or abort one")]
    TooManyInvitations(PlayerId, u64),
    #[error(transparent)]
    Tournament(Refusal),
    /// The tournament's log cannot be read from this event on.
    #[error("event {1} of tournament {0} was written by a newer version of Kharman, or is damaged")]
    DamagedTournament(TournamentId, Seq),
    /// The last attempt at a review failed. There is another at most this often.
    #[error(
        "this match could not be reviewed, and the server's log says why; asking again retries it"
    )]
    ReviewFailed(Duration),
    #[error("`Kharman-User` must come with an app's token, and name one of that app's users")]
    UnknownUser,
    /// There is no app, user or webhook with that id.
    #[error("there is no such {0}; check the id")]
    Missing(&'static str),
    /// An app has as many users or webhooks as one may.
    #[error("this app has {0} {1}, which is as many as one may")]
    AppIsFull(u32, &'static str),
}

/// What sort of [`Error`] one is, for whoever answers, logs or counts it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum ErrorKind {
    Unauthorized,
    Invalid,
    KeyReused,
    /// The caller has as many of something as one may.
    OverLimit,
    NotFound,
    NotYourSeat,
    Forbidden,
    NotPlaying,
    NotOpen,
    Full,
    NotOver,
    NotFinished,
    Stale,
    NotYourTurn,
    Illegal,
    Contention,
    QueueFull,
    Backlog,
    DamagedMatch,
    Database,
    Stall,
    ClockJump,
    Internal,
}

impl ErrorKind {
    /// The kind's name, in snake case.
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

impl Error {
    /// What sort of error this is.
    pub const fn kind(&self) -> ErrorKind {
        match self {
            Self::Unauthorized | Self::UnknownUser => ErrorKind::Unauthorized,
            Self::KeyReused => ErrorKind::KeyReused,
            Self::TooManyBotMatches(_)
            | Self::TooManyInvitations(..)
            | Self::TooManySeeks(_)
            | Self::AppIsFull(..)
            | Self::KeepsFailingToJoin(_) => ErrorKind::OverLimit,
            Self::NoSuchPlayer | Self::NoSuchSeek | Self::NotInLedger | Self::Missing(_) => {
                ErrorKind::NotFound
            }
            Self::Unreadable(..) | Self::Damaged(..) | Self::DamagedTournament(..) => {
                ErrorKind::DamagedMatch
            }
            Self::Unavailable(_) => ErrorKind::Database,
            Self::Behind => ErrorKind::Backlog,
            Self::Contended => ErrorKind::Contention,
            Self::QueueFull => ErrorKind::QueueFull,
            Self::Stalled(_) => ErrorKind::Stall,
            Self::ClockJumped(_) => ErrorKind::ClockJump,
            Self::Internal(_) | Self::ReviewFailed(_) => ErrorKind::Internal,
            Self::BeyondScope(_) | Self::Suspended | Self::BlockedBy(_) | Self::Absent(_) => {
                ErrorKind::Forbidden
            }
            Self::NothingToReview => ErrorKind::NotFinished,
            Self::Denied(denial) => match denial {
                Denial::NoSuchToken => ErrorKind::NotFound,
                Denial::LastFullToken => ErrorKind::Forbidden,
                Denial::TooManyTokens | Denial::TooManyBlocks => ErrorKind::OverLimit,
                Denial::OwnBlock | Denial::Erased => ErrorKind::Invalid,
            },
            Self::Tournament(refusal) => match refusal {
                Refusal::Invalid(_) => ErrorKind::Invalid,
                Refusal::NotFound | Refusal::NoSuchEntrant => ErrorKind::NotFound,
                Refusal::NotInCharge
                | Refusal::OwnTable
                | Refusal::NotAPlayer
                | Refusal::NotEntered
                | Refusal::Expelled
                | Refusal::OwnOpponent
                | Refusal::TooManyExpulsions
                | Refusal::TooManyRulings => ErrorKind::Forbidden,
                Refusal::Started => ErrorKind::NotOpen,
                Refusal::Over(_) => ErrorKind::NotPlaying,
                Refusal::NotOver | Refusal::TablesToPlay => ErrorKind::NotOver,
                Refusal::Full(_) | Refusal::TooManyReturns => ErrorKind::Full,
                Refusal::TooManyTournaments(_) => ErrorKind::OverLimit,
            },
            Self::Rejected(rejection) => match rejection {
                Rejection::Invalid(_) => ErrorKind::Invalid,
                Rejection::NotFound => ErrorKind::NotFound,
                Rejection::NotYourSeat(_) => ErrorKind::NotYourSeat,
                Rejection::Forbidden(_) => ErrorKind::Forbidden,
                Rejection::NotPlaying(_) => ErrorKind::NotPlaying,
                Rejection::NotOpen => ErrorKind::NotOpen,
                Rejection::Full(_) => ErrorKind::Full,
                Rejection::NotOver => ErrorKind::NotOver,
                Rejection::NotFinished => ErrorKind::NotFinished,
                Rejection::Stale(_) => ErrorKind::Stale,
                Rejection::NotYourTurn(_) => ErrorKind::NotYourTurn,
                Rejection::Illegal(_) => ErrorKind::Illegal,
                Rejection::Unreadable(_) => ErrorKind::DamagedMatch,
            },
        }
    }

    /// Whether the server was at fault, and may well not be in a moment.
    pub(crate) const fn is_transient(&self) -> bool {
        matches!(self, Self::Unavailable(_) | Self::Contended | Self::QueueFull | Self::Internal(_))
    }

    /// Names the match whose log could not be read.
    pub(crate) fn in_match(id: MatchId) -> impl Fn(Unreadable) -> Self {
        move |why| Self::Damaged(id, why)
    }

    /// Names the tournament whose log could not be read.
    pub(crate) fn in_tournament(id: TournamentId) -> impl Fn(Unreadable) -> Self {
        move |Unreadable(seq)| Self::DamagedTournament(id, seq)
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        if let Refusal::Invalid(invalid) = refusal {
            invalid.into()
        } else {
            Self::Tournament(refusal)
        }
    }
}

impl From<Invalid> for Error {
    fn from(invalid: Invalid) -> Self {
        Self::Rejected(invalid.into())
    }
}
