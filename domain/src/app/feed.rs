//! Following a match as it happens.
//!
//! Only the latest update of a match is kept for its subscribers. One who falls behind reads the
//! log instead, so a slow subscriber holds no queue and cannot slow a move.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::watch;

use super::store::{Freshness, Unavailable};
use super::{App, Error, Session};
use crate::game::Seats;
use crate::matches::{Event, Match, MatchId, Seq, Sight, Snapshot, Viewpoint};
use crate::player::Player;

/// A match, and the events that most recently brought it there.
#[derive(Debug)]
struct Update {
    state: Arc<Match>,
    events: Vec<Event>,
    players: Vec<Player>,
    rendered: Mutex<Vec<(Viewpoint, Arc<[u8]>)>>,
}

impl Update {
    fn new(state: Arc<Match>, events: Vec<Event>, players: Vec<Player>) -> Arc<Self> {
        Arc::new(Self { state, events, players, rendered: Mutex::default() })
    }
}

/// The matches that have subscribers on this node.
#[derive(Default)]
pub(super) struct Hub(Mutex<HashMap<MatchId, Channel>>);

struct Channel {
    latest: watch::Sender<Arc<Update>>,
    subscribers: usize,
}

impl Hub {
    /// Whether the match has subscribers who have not been told of `seq`.
    pub(super) fn is_behind(&self, id: MatchId, seq: Seq) -> bool {
        self.0.lock().get(&id).is_some_and(|channel| channel.latest.borrow().state.seq() < seq)
    }

    pub(super) fn publish(&self, state: &Arc<Match>, events: Vec<Event>, players: &[Player]) {
        if let Some(Channel { latest, .. }) = self.0.lock().get(&state.id())
            && latest.borrow().state.seq() < state.seq()
        {
            latest.send_replace(Update::new(Arc::clone(state), events, players.to_vec()));
        }
    }

    /// Ends the match's feeds, because the log no longer holds what they have been told.
    pub(super) fn sever(&self, id: MatchId) {
        self.0.lock().remove(&id);
    }

    /// The last event that each match's subscribers have been told of.
    fn told(&self) -> HashMap<MatchId, Seq> {
        self.0.lock().iter().map(|(&id, it)| (id, it.latest.borrow().state.seq())).collect()
    }

    fn subscribe(&self, state: Arc<Match>) -> watch::Receiver<Arc<Update>> {
        let mut channels = self.0.lock();
        let channel = channels.entry(state.id()).or_insert_with(|| Channel {
            latest: watch::Sender::new(Update::new(state, Vec::new(), Vec::new())),
            subscribers: 0,
        });
        channel.subscribers += 1;
        channel.latest.subscribe()
    }

    fn unsubscribe(&self, feed: &Feed) {
        let mut channels = self.0.lock();
        if let Some(channel) = channels.get_mut(&feed.id).filter(|_| !feed.is_severed()) {
            channel.subscribers -= 1;
            if channel.subscribers == 0 {
                channels.remove(&feed.id);
            }
        }
    }
}

/// One subscriber's place in a match's log.
#[derive(Debug)]
pub struct Feed {
    app: Arc<App>,
    id: MatchId,
    session: Session,
    sight: Sight,
    updates: watch::Receiver<Arc<Update>>,
    cursor: Seq,
    /// The match at the cursor, once a batch has been taken.
    seen: Option<Arc<Match>>,
}

/// The events that a subscriber has not had yet, and the match after them.
#[derive(Debug)]
pub struct Batch {
    update: Arc<Update>,
    viewpoint: Viewpoint,
}

impl Batch {
    /// Turns the batch into bytes, once for all subscribers who share its viewpoint.
    pub fn render(&self, render: impl FnOnce(&[Event], &Snapshot) -> Vec<u8>) -> Arc<[u8]> {
        let Update { state, events, players, rendered } = &*self.update;
        let mut rendered = rendered.lock();
        if let Some((_, bytes)) = rendered.iter().find(|(other, _)| *other == self.viewpoint) {
            return Arc::clone(bytes);
        }
        let events: Vec<_> = events.iter().map(|it| it.seen_by(self.viewpoint.viewer())).collect();
        let bytes = Arc::from(render(&events, &state.snapshot(self.viewpoint, players)));
        rendered.push((self.viewpoint, Arc::clone(&bytes)));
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

    fn is_severed(&self) -> bool {
        self.updates.has_changed().is_err()
    }

    /// Waits until there is an event after the cursor, or never will be. It is safe to cancel.
    pub async fn ready(&mut self) {
        self.updates.wait_for(|update| update.state.seq() > self.cursor).await.ok();
    }

    /// Takes the events after the cursor. Fails if the subscriber has lost the right to them,
    /// as by leaving the seat or rotating the token, or if the log has gone back in time.
    pub async fn take(&mut self) -> Result<Batch, Error> {
        if self.is_severed() {
            return Err(self.lost_history());
        }
        let latest = Arc::clone(&self.updates.borrow());
        let follows_on = latest.events.first().is_some_and(|first| first.seq == self.cursor.next());
        let update = if follows_on { latest } else { self.catch_up().await? };
        self.app.confirm(self.session, Freshness::Recent).await?;
        let viewpoint = update.state.viewpoint(self.session.caller(), self.sight, Seats::NONE)?;
        self.cursor = update.state.seq();
        self.seen = Some(Arc::clone(&update.state));
        Ok(Batch { update, viewpoint })
    }

    async fn catch_up(&self) -> Result<Arc<Update>, Error> {
        let mut events = Vec::new();
        let state = if let Some(seen) = &self.seen {
            let mut state = Match::clone(seen);
            let records = self.app.store().records_after(self.id, self.cursor.previous()).await?;
            let known =
                records.split_first().filter(|(last_seen, _)| last_seen.hash == seen.head());
            for record in known.ok_or_else(|| self.lost_history())?.1 {
                events.push(state.read(record)?);
            }
            state
        } else {
            let keep = |_: &Match, it: Event| events.extend((it.seq > self.cursor).then_some(it));
            self.app.log(self.id).await?.replay(None, keep)?
        };
        if events.is_empty() {
            return Err(self.lost_history());
        }
        let players = self.app.store().players(&state.players(), Freshness::Current).await?;
        Ok(Update::new(Arc::new(state), events, players))
    }

    fn lost_history(&self) -> Error {
        Unavailable(format!("the log of match {} has gone back in time", self.id)).into()
    }
}

impl Drop for Feed {
    fn drop(&mut self) {
        self.app.hub.unsubscribe(self);
    }
}

impl App {
    /// Subscribes to the events after `cursor`.
    pub async fn follow(
        self: &Arc<Self>,
        session: Session,
        id: MatchId,
        sight: Sight,
        cursor: Seq,
    ) -> Result<Feed, Error> {
        let slot = self.slot(id).await?;
        loop {
            let (app, updates) = (Arc::clone(self), self.hub.subscribe(slot.state()));
            let feed = Feed { app, id, session, sight, updates, cursor, seen: None };
            // Reading the log after subscribing leaves no gap for an event to fall into.
            self.refresh(&slot).await?.viewpoint(session.caller(), sight, Seats::NONE)?;
            if !feed.is_severed() {
                return Ok(feed);
            }
        }
    }

    /// Whether the match has subscribers here who have not been told of `seq`.
    pub fn awaits(&self, id: MatchId, seq: Seq) -> bool {
        self.hub.is_behind(id, seq)
    }

    /// Tells the match's subscribers of what other nodes have appended.
    pub async fn notice(&self, id: MatchId) -> Result<(), Error> {
        self.current(id).await.map(drop)
    }

    /// The matches with subscribers that have moved on unnoticed, as when a wake-up was lost.
    /// Ends the feeds of any that have gone back instead.
    pub async fn unnoticed(&self) -> Result<Vec<(MatchId, Seq)>, Error> {
        let told = self.hub.told();
        let mut latest = self.store().latest(&told.keys().copied().collect::<Vec<_>>()).await?;
        for (id, _) in latest.iter().filter(|(id, seq)| told.get(id).is_some_and(|it| it > seq)) {
            self.hub.sever(*id);
        }
        latest.retain(|&(id, seq)| self.hub.is_behind(id, seq));
        Ok(latest)
    }
}
