//! Why a use case fails.

use super::store::{Place, Unavailable};
use crate::json::Invalid;
use crate::matches::{MatchId, Rejection, Unreadable};

/// A failed use case. Only after `Unavailable` may a write have happened.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The token is missing or is nobody's.
    #[error("send a valid token as `Authorization: Bearer <token>`")]
    Unauthorized,
    /// The retry key belongs to another request.
    #[error("this Idempotency-Key was used for a different request; use a new key for each")]
    KeyReused,
    /// The creator has as many unfinished matches with bots as one player may.
    #[error("you have {0} unfinished matches with bots; finish, resign or abort one first")]
    TooManyBotMatches(u64),
    /// There is no such player.
    #[error("there is no such player; check the id")]
    NoSuchPlayer,
    /// A match in the finishing order cannot be read, so it can be neither exported nor counted.
    #[error("match {0} is damaged, or from a newer version; the cursor {place} skips it", place = .1.0)]
    Unreadable(MatchId, Place),
    /// The match said no.
    #[error(transparent)]
    Rejected(#[from] Rejection),
    /// The store did not answer.
    #[error(transparent)]
    Unavailable(#[from] Unavailable),
}

impl From<Invalid> for Error {
    fn from(invalid: Invalid) -> Self {
        Self::Rejected(invalid.into())
    }
}

impl From<Unreadable> for Error {
    fn from(unreadable: Unreadable) -> Self {
        Self::Rejected(unreadable.into())
    }
}
