//! The server's signed word on matches: exports, one by one and in bulk, and receipts.

use std::sync::Arc;

use super::journal::Matches;
use super::store::{EventStore, Place};
use super::{BulkCursor, Error, ExportFilter, ExportIndex, FinishingOrder, Session, Signer};
use crate::json::Invalid;
use crate::matches::{Log, Match, MatchId, Rejection, Seq};
use crate::proof::{Export, Leaf, PublicKey, Receipt};
use crate::registry::GameId;

/// How many logs that do not pass its filter one page may read. It meets so many only where the
/// index has not come yet.
const MOST_PASSED_OVER: usize = 1024;

/// The files from which matches are audited.
pub struct Exports {
    pub(super) matches: Arc<Matches>,
    pub(super) events: Arc<dyn EventStore>,
    pub(super) order: Arc<dyn FinishingOrder>,
    pub(super) index: Option<Arc<dyn ExportIndex>>,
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

    /// The signed hash of a match's event `at`, or of its latest.
    pub async fn receipt(
        &self,
        session: Session,
        id: MatchId,
        at: Option<Seq>,
    ) -> Result<Receipt, Error> {
        let state = self.matches.current(id).await?;
        state.admit(session.caller())?;
        let seq = at.unwrap_or(state.seq());
        let head = if seq == state.seq() {
            Some(state.head())
        } else {
            let records = self.events.records_after(id, seq.previous()).await?;
            records.first().filter(|record| record.seq == seq).map(|record| record.hash)
        };
        let beyond = || Invalid::new("at", format!("this match has events 1 to {}", state.seq()));
        Ok(Receipt::new(id, seq, head.ok_or_else(beyond)?, |message| self.signer.sign(message)))
    }

    /// The place to read on from, if the cursor comes from this store's history.
    pub async fn resume(&self, cursor: BulkCursor) -> Result<Place, Error> {
        let place = cursor.place;
        let is_known = if cursor.is_tied() {
            let finish = self.order.finishes(Place(place.0 - 1), 1).await?.pop();
            finish.is_some_and(|it| BulkCursor::new(it.place, &it.leaf()) == cursor)
        } else {
            place == Place::default() || self.order.last_place().await?.is_none_or(|it| place <= it)
        };
        let reason = "this server's history does not have the match of this cursor, as after a \
            restore from a backup; start again without a cursor, or from the latest of your \
            earlier cursors that is accepted, and drop the lines after that one";
        if is_known { Ok(place) } else { Err(Invalid::new("cursor", reason).into()) }
    }

    /// The next public finished matches after a place in the finishing order, without cursors.
    pub(super) async fn after(
        &self,
        game: Option<GameId>,
        after: Place,
        limit: u32,
    ) -> Result<Vec<(Place, Export)>, Error> {
        let filter = ExportFilter { game, ..ExportFilter::default() };
        let mut exports = self.matching(&filter, after, limit).await?;
        for (_, export) in &mut exports {
            export.cursor = None;
        }
        Ok(exports)
    }

    /// Up to `limit` of the next matches that pass a filter, each with its cursor. There are none
    /// only at the end.
    pub async fn matching(
        &self,
        filter: &ExportFilter,
        mut after: Place,
        limit: u32,
    ) -> Result<Vec<(Place, Export)>, Error> {
        let mut passed_over = 0;
        while passed_over < MOST_PASSED_OVER {
            if passed_over > 0 || filter.is_narrow() {
                after = self.skip_ahead(filter, after).await?;
            }
            let limit = if filter.is_narrow() { limit.min(1) } else { limit };
            let page = self.events.published(filter.game, after, limit).await?;
            let Some(&(last, _)) = page.last() else { return Ok(Vec::new()) };
            (after, passed_over) = (last, passed_over + page.len());
            let exports = self.sign_passing(filter, page)?;
            if !exports.is_empty() {
                return Ok(exports);
            }
        }
        Err(Error::Behind)
    }

    /// The last place up to which the index knows that nothing after `after` passes.
    async fn skip_ahead(&self, filter: &ExportFilter, after: Place) -> Result<Place, Error> {
        let Some(index) = &self.index else { return Ok(after) };
        // Read first, since the index may grow meanwhile.
        let indexed = index.bookmark().await?.place;
        let next = index.next_place(&filter.keys(), after, filter.since).await?;
        Ok(next.map_or(indexed, |next| Place(next.0 - 1)).min(indexed).max(after))
    }

    /// Stops before a match that cannot be read, and fails if nothing comes before it.
    fn sign_passing(
        &self,
        filter: &ExportFilter,
        page: Vec<(Place, Log)>,
    ) -> Result<Vec<(Place, Export)>, Error> {
        let mut exports = Vec::new();
        for (place, log) in page {
            let leaf = Leaf::of(&log);
            // The finishing order is only a table; it must not be able to publish a live deal.
            let state = log.fold(None).ok().filter(Match::is_published);
            if state.as_ref().is_some_and(|state| !filter.admits(state)) {
                continue;
            }
            match state.and_then(|state| self.sign(log, &state).ok()) {
                Some(mut export) => {
                    export.cursor = Some(BulkCursor::new(place, &leaf).to_string());
                    exports.push((place, export));
                }
                None if exports.is_empty() => return Err(Error::Unreadable(leaf.id, place)),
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
