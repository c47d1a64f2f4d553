//! Signed exports of matches that are over.

use std::sync::Arc;

use super::store::{EventStore, Place};
use super::{Error, Session, Signer};
use crate::matches::{Log, Match, MatchId, Rejection};
use crate::proof::{Export, PublicKey};
use crate::registry::GameId;

/// The files from which matches are audited.
pub struct Exports {
    pub(super) events: Arc<dyn EventStore>,
    pub(super) signer: Arc<dyn Signer>,
}

impl Exports {
    /// The signed audit file of a match that is over.
    pub async fn of(&self, session: Session, id: MatchId) -> Result<Export, Error> {
        let log = self.events.log(id).await?.ok_or(Rejection::NotFound)?;
        let state = log.fold(None).map_err(Error::in_match(id))?;
        state.admit(session.caller())?;
        if !state.status().is_over() {
            return Err(Rejection::NotOver.into());
        }
        state.disclose_to(session.caller())?;
        self.sign(log, &state)
    }

    /// The next public finished matches after a place in the finishing order.
    pub async fn after(
        &self,
        game: Option<GameId>,
        after: Place,
        limit: u32,
    ) -> Result<Vec<(Place, Export)>, Error> {
        let mut exports = Vec::new();
        for (place, log) in self.events.published(game, after, limit).await? {
            let id = log.id;
            // The finishing order is only a table; it must not be able to publish a live deal.
            let state = log.fold(None).ok().filter(Match::is_published);
            match state.and_then(|state| self.sign(log, &state).ok()) {
                Some(export) => exports.push((place, export)),
                None if exports.is_empty() => return Err(Error::Unreadable(id, place)),
                None => break,
            }
        }
        Ok(exports)
    }

    /// Every key that has signed this store's exports.
    pub async fn public_keys(&self) -> Result<Vec<PublicKey>, Error> {
        Ok(self.events.public_keys().await?)
    }

    fn sign(&self, log: Log, state: &Match) -> Result<Export, Error> {
        Ok(Export::new(log, state, |message| self.signer.sign(message))?)
    }
}
