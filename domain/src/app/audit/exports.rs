//! The server's signed word on matches: exports, one by one and in bulk, and receipts.

use std::sync::Arc;

use async_trait::async_trait;

use crate::app::{
    AuditLog, BulkCursor, Error, ExportFilter, FinishingOrder, IndexEntry, IndexKey, Matches,
    Place, ProjectionId, Result, Session, Signer,
};
use crate::json::Invalid;
use crate::matches::{Log, Match, MatchId, Rejection, Seq};
use crate::proof::{Export, Leaf, PublicKey, Receipt};
use crate::registry::GameId;
use crate::time::Timestamp;

/// How many logs that do not pass its filter one page may read. It meets so many only where the
/// index has not come yet.
const MAX_PASSED_OVER: usize = 1024;

/// Public finished matches, the index by which they are filtered, and the keys that sign them.
#[async_trait]
pub trait ExportStore: Send + Sync {
    /// The logs of the next matches in the finishing order.
    async fn published(
        &self,
        game: Option<GameId>,
        after: Place,
        limit: u32,
    ) -> Result<Vec<(Place, Log)>>;

    /// Adds those of `entries`, which are in finishing order, that the index lacks. Its checkpoint
    /// moves on `to` a place, unless it is further.
    async fn add_to_index(&self, entries: &[IndexEntry], to: Place) -> Result<()>;

    /// The first place after `after` that has one of `keys`, and finished from `since` to `until`.
    async fn next_place(
        &self,
        keys: &[IndexKey],
        after: Place,
        since: Option<Timestamp>,
        until: Option<Timestamp>,
    ) -> Result<Option<Place>>;

    /// Every key that has signed exports, oldest first.
    async fn public_keys(&self) -> Result<Vec<PublicKey>>;
}

/// The files from which matches are audited.
pub struct Exports {
    pub(crate) store: Arc<dyn ExportStore>,
    pub(crate) order: Arc<dyn FinishingOrder>,
    pub(crate) matches: Arc<Matches>,
    pub(crate) signer: Arc<dyn Signer>,
    pub(crate) audit_log: Arc<AuditLog>,
}

impl Exports {
    /// The signed audit file of a match that is over.
    pub async fn of(&self, session: Session, id: MatchId) -> Result<Export> {
        let log = self.matches.log(id).await?;
        let state = log.fold(None).map_err(Error::in_match(id))?;
        state.admit(session.caller())?;
        if !state.status().is_over() {
            return Err(Rejection::NotOver.into());
        }
        state.disclose_to(session.caller())?;
        if state.needs_privilege(session.caller()) {
            self.audit_log.note_hands_read(id).await?;
        }
        self.sign(log, &state)
    }

    /// The signed hash of a match's event `at`, or of its latest.
    pub async fn receipt(&self, session: Session, id: MatchId, at: Option<Seq>) -> Result<Receipt> {
        let state = self.matches.current(id).await?;
        state.admit(session.caller())?;
        let seq = at.unwrap_or(state.seq());
        let head = if seq == state.seq() {
            Some(state.head())
        } else {
            self.matches.hash_at(id, seq).await?
        };
        let beyond = || Invalid::new("at", format!("this match has events 1 to {}", state.seq()));
        Ok(Receipt::new(id, seq, head.ok_or_else(beyond)?, |message| self.signer.sign(message)))
    }

    /// The place to read on from, if the cursor comes from this store's history.
    pub async fn resume(&self, cursor: BulkCursor) -> Result<Place> {
        let place = cursor.place;
        let is_known = if cursor.is_tied() {
            let finish = self.order.finishes(Place(place.0 - 1), 1).await?.pop();
            finish.is_some_and(|it| BulkCursor::new(it.place, &it.leaf()) == cursor)
        } else {
            place == Place::default() || place <= self.order.last_place().await?
        };
        let reason = "this server's history does not have the match of this cursor, as after a \
            restore from a backup; start again without a cursor, or from the latest of your \
            earlier cursors that is accepted, and drop the lines after that one";
        if is_known { Ok(place) } else { Err(Invalid::new("cursor", reason).into()) }
    }

    /// Up to `limit` of the next matches that pass a filter, each with its cursor. There are none
    /// only at the end.
    pub async fn matching(
        &self,
        filter: &ExportFilter,
        mut after: Place,
        limit: u32,
    ) -> Result<Vec<(Place, Export)>> {
        let mut passed_over = 0;
        while passed_over < MAX_PASSED_OVER {
            if passed_over > 0 || filter.is_narrow() {
                after = self.skip_ahead(filter, after).await?;
            }
            let limit = if filter.is_narrow() { limit.min(1) } else { limit };
            let page = self.store.published(filter.game, after, limit).await?;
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
    async fn skip_ahead(&self, filter: &ExportFilter, after: Place) -> Result<Place> {
        // Read first, since the index may grow meanwhile.
        let indexed = self.order.checkpoint(ProjectionId::ExportIndex).await?.place;
        let next = self.store.next_place(&filter.keys(), after, filter.since, filter.until).await?;
        Ok(next.map_or(indexed, |next| Place(next.0 - 1)).min(indexed).max(after))
    }

    /// Stops before a match that cannot be read, and fails if nothing comes before it.
    fn sign_passing(
        &self,
        filter: &ExportFilter,
        page: Vec<(Place, Log)>,
    ) -> Result<Vec<(Place, Export)>> {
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
    pub async fn public_keys(&self) -> Result<Vec<PublicKey>> {
        self.store.public_keys().await
    }

    fn sign(&self, log: Log, state: &Match) -> Result<Export> {
        Export::new(log, state, |message| self.signer.sign(message))
            .map_err(Error::in_match(state.id()))
    }
}
