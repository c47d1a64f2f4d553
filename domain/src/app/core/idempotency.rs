//! Retry keys, by which a repeated request gets its first answer again and changes nothing.
//!
//! A write claims its key in its own transaction, so a repeat always fails. Only a request that has
//! failed needs its key looked up.

use std::sync::Arc;

use async_trait::async_trait;

use crate::app::{Directory, Error, ErrorKind, Reason, Result, Session};
use crate::bytes::hex_bytes;
use crate::game::Seat;
use crate::matches::{MatchId, Seq};
use crate::player::{Caller, PlayerId, Scope};

hex_bytes! {
    /// A hash of what a request asked for.
    Fingerprint, 32
}

/// A request's `Idempotency-Key`, and what the request asked for.
#[derive(Debug, Clone)]
pub struct Retry {
    pub key: String,
    pub fingerprint: Fingerprint,
}

/// A retry key, within the scope of the caller who sent it.
#[derive(Debug, Clone)]
pub struct RetryKey {
    /// A player or an app, or none for the operator.
    pub owner: Option<PlayerId>,
    pub retry: Retry,
}

/// Where the answer to a request is found.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Answer {
    /// The id of the match, tournament, seek, token or player that it is about.
    pub subject: [u8; 16],
    /// The event of that match or tournament at which it was given.
    pub seq: Seq,
    /// The seat for which the request acted.
    pub seat: Option<Seat>,
}

impl Answer {
    pub(crate) const fn about(subject: &[u8; 16]) -> Self {
        Self { subject: *subject, seq: Seq::ZERO, seat: None }
    }
}

/// A key that a write takes, with the answer for its repeats. If the key is taken already, the
/// write fails with [`Error::KeyReused`].
pub type Claim = (RetryKey, Answer);

/// What a key has been used for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KeyUse {
    Unused,
    SameRequest(Answer),
    OtherRequest,
}

/// Finds the retry keys that writes have claimed.
#[async_trait]
pub trait KeyStore: Send + Sync {
    /// Looks among the moves of the match `moved_in`, or else among all keys that are not moves'.
    async fn key_use(&self, key: &RetryKey, moved_in: Option<MatchId>) -> Result<KeyUse>;

    /// Takes a key without writing anything else.
    async fn claim_key(&self, claim: &Claim) -> Result<()>;
}

/// On whose behalf something is written.
#[derive(Debug, Clone, Copy)]
pub struct Author<'a> {
    pub session: Session,
    pub retry: Option<&'a Retry>,
    /// The id that the sending program gave itself, so that its stream leaves out the answer.
    pub client: Option<&'a str>,
    /// Why the operator does this, for the audit log.
    pub reason: Option<&'a Reason>,
}

impl<'a> Author<'a> {
    pub(crate) const SERVER: Self = Self::new(Session::STRANGER, None);

    pub const fn new(session: Session, retry: Option<&'a Retry>) -> Self {
        Self { session, retry, client: None, reason: None }
    }

    /// The server, acting for a player.
    pub(crate) const fn acting_for(player: PlayerId) -> Self {
        Self::new(Session::trusted(Caller::Player(player)), None)
    }

    pub(crate) const fn caller(self) -> Caller {
        self.session.caller()
    }

    pub(crate) fn claim(self, answer: Answer) -> Option<Claim> {
        Some((self.key()?, answer))
    }

    fn key(self) -> Option<RetryKey> {
        let app = self.session.app().map(|app| PlayerId::from(*app.as_bytes()));
        Some(RetryKey { owner: self.caller().player().or(app), retry: self.retry?.clone() })
    }
}

/// Recognises repeated requests.
pub(crate) struct RetryKeys {
    pub(crate) store: Arc<dyn KeyStore>,
    pub(crate) directory: Arc<Directory>,
}

impl RetryKeys {
    /// The answer to the earlier request that a failed one repeats, or else its own `failure`.
    pub(crate) async fn recall(
        &self,
        author: Author<'_>,
        moved_in: Option<MatchId>,
        failure: Error,
    ) -> Result<Answer> {
        let could_repeat = !failure.is_transient() && failure != Error::Unauthorized;
        let Some(key) = author.key().filter(|_| could_repeat) else { return Err(failure) };
        match self.store.key_use(&key, moved_in).await? {
            KeyUse::SameRequest(answer) => {
                self.directory.authorize(author.session, Scope::Read).await.map(|()| answer)
            }
            KeyUse::OtherRequest if failure.kind() != ErrorKind::Invalid => Err(Error::KeyReused),
            KeyUse::OtherRequest | KeyUse::Unused => Err(failure),
        }
    }

    /// Takes the key of a request that changed nothing, so that a later repeat changes nothing too.
    pub(crate) async fn claim(&self, author: Author<'_>, answer: Answer) -> Result<()> {
        let Some(claim) = author.claim(answer) else { return Ok(()) };
        self.store.claim_key(&claim).await
    }

    /// Fails if the key is taken. It is for a request that writes something before it claims its key.
    pub(crate) async fn check_unused(&self, author: Author<'_>) -> Result<()> {
        match author.key() {
            Some(key) if self.store.key_use(&key, None).await? != KeyUse::Unused => {
                Err(Error::KeyReused)
            }
            _ => Ok(()),
        }
    }
}
