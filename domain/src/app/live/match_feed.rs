//! Following a match as it happens.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use tokio::sync::Semaphore;

use super::duty::{Duty, Job, Round};
use super::hub::{Update, Updates, is_severed};
use super::journal::{ArrangementFields, Matches};
use super::store::{Freshness, ListingStore, Unavailable};
use super::{Error, Session};
use crate::game::{Language, Seats};
use crate::matches::{Event, Match, MatchId, Seq, Sight, Snapshot, Viewpoint};
use crate::time::Timestamp;

const RECHECK_EVERY: Duration = Duration::from_secs(2);
/// The most matches that are read at once on behalf of subscribers.
const MOST_NOTICED: usize = 256;

/// Subscriptions to matches, and what keeps them up with other nodes.
pub struct Feeds {
    matches: Arc<Matches>,
    listings: Arc<dyn ListingStore>,
    noticing: Semaphore,
}

impl Feeds {
    pub(super) fn new(matches: Arc<Matches>, listings: Arc<dyn ListingStore>) -> Self {
        Self { matches, listings, noticing: Semaphore::new(MOST_NOTICED) }
    }

    /// Subscribes to the events after `cursor`.
    pub async fn follow(
        &self,
        session: Session,
        id: MatchId,
        sight: Sight,
        cursor: Seq,
    ) -> Result<Feed, Error> {
        loop {
            let matches = Arc::clone(&self.matches);
            let updates = matches.journal.hub.subscribe(matches.recent(id).await?);
            let feed = Feed { matches, id, session, sight, updates, cursor, seen: None };
            // Reading the log after subscribing leaves no gap for an event to fall into.
            self.matches.current(id).await?.viewpoint(session.caller(), sight, Seats::NONE)?;
            if !is_severed(&feed.updates) {
                return Ok(feed);
            }
        }
    }

    /// Whether the match has subscribers here who have not been told of `seq`.
    pub(super) fn awaits(&self, id: MatchId, seq: Seq) -> bool {
        self.matches.journal.hub.is_behind(id, seq)
    }

    /// Tells the match's subscribers of what other nodes have appended.
    pub(super) async fn notice(&self, id: MatchId) -> Result<(), Error> {
        self.matches.current(id).await.map(drop)
    }

    /// The job of noticing `seq`, if anyone here awaits it.
    pub(super) fn wake(self: &Arc<Self>, id: MatchId, seq: Seq) -> Option<Job> {
        let feeds = self.awaits(id, seq).then(|| Arc::clone(self))?;
        Some(Box::pin(async move {
            let _permit = feeds.noticing.acquire().await;
            if feeds.awaits(id, seq)
                && let Err(error) = feeds.notice(id).await
            {
                tracing::debug!(%id, %error, "subscribers will be woken later");
            }
        }))
    }

    /// The matches with subscribers that have moved on unnoticed. Ends the feeds of any that have
    /// gone back instead.
    pub(super) async fn unnoticed(&self) -> Result<Vec<(MatchId, Seq)>, Error> {
        let hub = &self.matches.journal.hub;
        let told = hub.told();
        let mut latest = self.listings.latest(&told.keys().copied().collect::<Vec<_>>()).await?;
        for (id, _) in latest.iter().filter(|(id, seq)| told.get(id).is_some_and(|it| it > seq)) {
            hub.sever(*id);
        }
        latest.retain(|&(id, seq)| hub.is_behind(id, seq));
        Ok(latest)
    }
}

/// Wake-ups can be lost, with a connection or with the node that was about to send them.
#[async_trait]
impl Duty for Feeds {
    fn name(&self) -> &'static str {
        "feeds"
    }

    async fn round(self: Arc<Self>) -> Round {
        let wake = |behind: Vec<_>| Round {
            jobs: behind.into_iter().filter_map(|(id, seq)| self.wake(id, seq)).collect(),
            ..Round::resting(RECHECK_EVERY)
        };
        self.unnoticed().await.map_or_else(|error| Round::failed(error, RECHECK_EVERY), wake)
    }
}

/// One subscriber's place in a match's log.
pub struct Feed {
    matches: Arc<Matches>,
    id: MatchId,
    session: Session,
    sight: Sight,
    updates: Updates,
    cursor: Seq,
    /// The match at the cursor, once a batch has been taken.
    seen: Option<Arc<Match>>,
}

/// The events that a subscriber has not had yet, and the match after them.
#[derive(Debug)]
pub struct Batch {
    update: Arc<Update>,
    viewpoint: Viewpoint,
    arranged: ArrangementFields,
    last_outage: Timestamp,
}

impl Batch {
    /// Turns the batch into bytes, once for all subscribers who share its viewpoint.
    pub fn render(&self, render: impl FnOnce(&[Event], &Snapshot) -> Vec<u8>) -> Arc<[u8]> {
        self.render_in(None, render)
    }

    /// Like [`Batch::render`], with each event's `text` if a language is given.
    pub fn render_in(
        &self,
        language: Option<Language>,
        render: impl FnOnce(&[Event], &Snapshot) -> Vec<u8>,
    ) -> Arc<[u8]> {
        let (audience, viewer) = ((self.viewpoint, language), self.viewpoint.viewer());
        let Update { state, events, players, rendered } = &*self.update;
        let mut rendered = rendered.lock();
        if let Some((_, bytes)) = rendered.iter().find(|(other, _)| *other == audience) {
            return Arc::clone(bytes);
        }
        let events: Vec<_> = events.iter().map(|it| state.show(it, viewer, language)).collect();
        let snapshot = self.arranged.add_to(state.snapshot(self.viewpoint, players));
        let snapshot = snapshot.with_grace(self.last_outage);
        let bytes = Arc::from(render(&events, &snapshot));
        rendered.push((audience, Arc::clone(&bytes)));
        bytes
    }
}

impl Feed {
    /// The match's last event, as far as this node knows.
    pub fn latest(&self) -> Seq {
        self.updates.borrow().state.seq()
    }

    /// Whether the match is over and every event has been taken.
    pub fn is_exhausted(&self) -> bool {
        self.updates.borrow().state.status().is_over() && self.cursor >= self.latest()
    }

    /// Waits until there is an event after the cursor, or never will be. It is safe to cancel.
    pub async fn ready(&mut self) {
        self.updates.wait_for(|update| update.state.seq() > self.cursor).await.ok();
    }

    /// Takes the events after the cursor. Fails if the subscriber has lost the right to them,
    /// as by leaving the seat or rotating the token, or if the log has gone back in time.
    pub async fn take(&mut self) -> Result<Batch, Error> {
        if is_severed(&self.updates) {
            return Err(self.lost_history());
        }
        let latest = Arc::clone(&self.updates.borrow());
        let follows_on = latest.events.first().is_some_and(|first| first.seq == self.cursor.next());
        let update = if follows_on {
            latest
        } else {
            self.catch_up().await.map_err(Error::for_app_methods)?
        };
        let journal = &self.matches.journal;
        self.session.confirm(&*journal.players, Freshness::Recent).await?;
        let viewpoint = update.state.viewpoint(self.session.caller(), self.sight, Seats::NONE)?;
        let arranged = journal.arrangement_fields(&update.state).await?;
        self.cursor = update.state.seq();
        self.seen = Some(Arc::clone(&update.state));
        Ok(Batch { update, viewpoint, arranged, last_outage: journal.uptime.last_shared_outage() })
    }

    async fn catch_up(&self) -> Result<Arc<Update>, Error> {
        let journal = &self.matches.journal;
        let mut events = Vec::new();
        let state = if let Some(mut state) = self.seen.clone() {
            events = journal.read_on(&mut state).await?.unwrap_or_default();
            state
        } else {
            let keep = |_: &Match, it: Event| events.extend((it.seq > self.cursor).then_some(it));
            Arc::new(journal.replay(self.id, keep).await?)
        };
        if events.is_empty() {
            return Err(self.lost_history());
        }
        let players = journal.names(&state).await?;
        Ok(Update::new(state, events, players))
    }

    fn lost_history(&self) -> Error {
        Unavailable(format!("the log of match {} has gone back in time", self.id)).into()
    }
}

impl Drop for Feed {
    fn drop(&mut self) {
        self.matches.journal.hub.unsubscribe(self.id, &self.updates);
    }
}
