//! One subscriber's place among a player's changes.
//!
//! The store says what has changed since a cursor. What this node appends itself can also be sent
//! ahead of the cursor, with no query; a later pass then moves the cursor and leaves those out.

use std::collections::HashMap;
use std::mem;
use std::sync::Arc;

use super::Changes;
use super::cursor::{ChangeCursor, Pass};
use crate::app::listeners::{Listener, News};
use crate::app::store::Freshness;
use crate::app::{Error, Session};
use crate::json::Invalid;
use crate::matches::{Match, MatchId, Seq, Snapshot, Status};

/// With this many matches ahead of it, the cursor must catch up.
const MOST_AHEAD: usize = 256;

/// Some of a player's changes.
#[derive(Debug)]
pub struct ChangePage {
    /// Each match, with the cursor from which to go on if it is the last to be taken.
    pub items: Vec<(Snapshot, ChangeCursor)>,
    /// From where to go on after them all.
    pub cursor: ChangeCursor,
}

/// One subscriber's place among a player's changes.
pub struct ChangeFeed {
    changes: Arc<Changes>,
    session: Session,
    listener: Listener,
    cursor: Option<ChangeCursor>,
    /// What has not been taken yet.
    news: Option<News>,
    /// What has been taken ahead of the cursor.
    ahead: HashMap<MatchId, Seq>,
}

impl ChangeFeed {
    pub(super) fn new(
        changes: Arc<Changes>,
        session: Session,
        listener: Listener,
        cursor: Option<ChangeCursor>,
    ) -> Self {
        Self {
            changes,
            session,
            listener,
            cursor,
            news: Some(News::Unknown),
            ahead: HashMap::new(),
        }
    }

    /// Waits until there may be something to take. It is safe to cancel.
    pub async fn ready(&mut self) {
        if self.news.is_none() {
            self.news = Some(self.listener.woken().await);
        }
    }

    /// Whether changes have been taken that the cursor has not passed yet.
    pub fn is_ahead(&self) -> bool {
        !self.ahead.is_empty()
    }

    /// Takes what made the feed ready without moving the cursor, if this node knows all of it.
    /// Otherwise only [`ChangeFeed::take`] can.
    pub async fn take_ahead(&mut self) -> Option<ChangePage> {
        let Some(News::Appends(appends)) = self.news.replace(News::Unknown) else { return None };
        let cursor = self.cursor.clone().filter(|_| self.ahead.len() < MOST_AHEAD)?;
        let mut items: Vec<(Snapshot, _)> = Vec::new();
        for state in appends.into_iter().rev() {
            let state = self.latest(state)?;
            let is_known = self.ahead.get(&state.id()).is_some_and(|&seq| seq >= state.seq());
            if !is_known && items.iter().all(|(item, _)| item.id != state.id()) {
                items.push((self.changes.show(self.session, &state).await.ok()?, cursor.clone()));
            }
        }
        items.reverse();
        self.confirm().await.ok()?;
        self.ahead.extend(items.iter().map(|(item, _)| (item.id, item.seq)));
        self.news = None;
        Some(ChangePage { items, cursor })
    }

    /// A wake-up can come after a pass has shown a later state, which the cache then has too.
    /// Only a match in play can be shown without reading the store.
    fn latest(&self, state: Arc<Match>) -> Option<Arc<Match>> {
        let cached = self.changes.matches.cached(state.id())?;
        let latest = if cached.seq() > state.seq() { cached } else { state };
        (latest.status() == Status::Playing).then_some(latest)
    }

    /// Takes up to `limit` changes, perhaps none. Fails if the caller's token has been revoked, or
    /// if the cursor is from another history of the database.
    pub async fn take(&mut self, limit: u32) -> Result<ChangePage, Error> {
        // All that has woken the listener so far is in the store.
        drop(self.listener.take());
        self.news = Some(News::Unknown);
        let mut ahead = mem::take(&mut self.ahead);
        let Self { changes, session, .. } = &*self;
        let since = self.cursor.as_ref().and_then(|it| it.since.as_ref());
        let earlier = self.cursor.as_ref().and_then(|it| it.pass.as_ref());
        let after = earlier.map(|pass| pass.after);
        let found = changes.store.changes(session.player()?, since, after, limit).await?;
        let mut horizons = since.into_iter().chain(earlier.map(|it| &it.began));
        if self.cursor.as_ref().is_some_and(|cursor| cursor.epoch != found.epoch)
            || horizons.any(|horizon| horizon.next > found.now.next)
        {
            let reason = "the database has been restored or moved since this cursor was given; \
                start again without one";
            return Err(Invalid::new("cursor", reason).into());
        }

        let from = ChangeCursor { epoch: found.epoch, since: since.cloned(), pass: None };
        let began = earlier.map_or(&found.now, |pass| &pass.began);
        let mut highest = earlier.map_or(found.last_departure, |pass| pass.highest);
        let (mut items, mut cursor) = (Vec::new(), from.clone());
        for &(id, seq, stamp) in &found.matches {
            highest = highest.max(stamp);
            cursor.pass = Some(Pass { began: began.clone(), highest, after: id });
            if ahead.remove(&id) == Some(seq) {
                continue;
            }
            match changes.read(*session, id, seq).await {
                Ok(snapshot) => items.push((snapshot, cursor.clone())),
                Err(error) if error.is_transient() => return Err(error),
                Err(error) => {
                    tracing::warn!(%id, %error, "a match is left out of a player's changes");
                }
            }
        }
        let is_last_page = found.matches.len() < limit as usize;
        if is_last_page {
            cursor = from.after_pass(began, highest);
            items.last_mut().into_iter().for_each(|(_, last)| last.clone_from(&cursor));
        }
        self.confirm().await?;
        // What changed during a long pass may have had its wake-up taken on an earlier page.
        self.news = (!is_last_page || earlier.is_some()).then_some(News::Unknown);
        self.cursor = Some(cursor.clone());
        if !is_last_page {
            self.ahead = ahead;
        }
        Ok(ChangePage { items, cursor })
    }

    async fn confirm(&self) -> Result<(), Error> {
        self.session.confirm(&*self.changes.matches.journal.players, Freshness::Recent).await
    }
}
