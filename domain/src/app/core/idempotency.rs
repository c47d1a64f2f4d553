//! Retry keys, by which a repeated request gets its first answer again and changes nothing.

use super::store::{Claim, EventStore, Fingerprint, Freshness, PlayerStore, RetryKey};
use super::{Error, ErrorKind, Session};
use crate::game::Seat;
use crate::matches::{MatchId, Seq};

/// A request's `Idempotency-Key`, and what the request asked for.
#[derive(Debug, Clone)]
pub struct Retry {
    pub key: String,
    pub fingerprint: Fingerprint,
}

/// On whose behalf something is written.
#[derive(Clone, Copy)]
pub(super) struct Author<'a> {
    pub(super) session: Session,
    pub(super) retry: Option<&'a Retry>,
}

impl Author<'_> {
    pub(super) const SERVER: Self = Self { session: Session::STRANGER, retry: None };

    /// The claim on the author's retry key, if any, for a write whose answer is at `seq` of `id`.
    pub(super) fn claim(
        self,
        id: MatchId,
        seq: Seq,
        seat: Option<Seat>,
    ) -> Option<(RetryKey, Claim)> {
        self.key().map(|(key, fingerprint)| (key, Claim { fingerprint, id, seq, seat }))
    }

    /// The claim of the earlier request that this one repeats, or else its own `failure`. A repeat
    /// cannot succeed, because its key is taken, so only a failure needs the key looked up.
    pub(super) async fn recall(
        self,
        failure: Error,
        claims: &dyn EventStore,
        players: &dyn PlayerStore,
    ) -> Result<Claim, Error> {
        self.recall_in(None, failure, claims, players).await
    }

    /// Like [`Author::recall`], for a request that may be a move in the match `id`.
    pub(super) async fn recall_in(
        self,
        id: Option<MatchId>,
        failure: Error,
        claims: &dyn EventStore,
        players: &dyn PlayerStore,
    ) -> Result<Claim, Error> {
        let could_repeat = !failure.is_transient() && failure != Error::Unauthorized;
        let Some((key, fingerprint)) = self.key().filter(|_| could_repeat) else {
            return Err(failure);
        };
        let Some(stored) = claims.claim(&key).await? else { return Err(failure) };
        let whole = id.map(|id| Claim { fingerprint, id, ..stored });
        let claim = whole.filter(|whole| whole.abridged() == stored).unwrap_or(stored);
        if claim.fingerprint != fingerprint {
            let is_invalid = failure.kind() == ErrorKind::Invalid;
            return Err(if is_invalid { failure } else { Error::KeyReused });
        }
        self.session.confirm(players, Freshness::Current).await.map(|()| claim)
    }

    /// For a request that writes something else before it can claim its key.
    pub(super) async fn check_key_is_free(self, claims: &dyn EventStore) -> Result<(), Error> {
        match self.key() {
            Some((key, _)) if claims.claim(&key).await?.is_some() => Err(Error::KeyReused),
            _ => Ok(()),
        }
    }

    fn key(self) -> Option<(RetryKey, Fingerprint)> {
        let owner = self.session.caller().player();
        self.retry.map(|retry| (RetryKey { owner, key: retry.key.clone() }, retry.fingerprint))
    }
}
