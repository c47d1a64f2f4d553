//! The subscribers of matches on this node.
//!
//! Only the latest update of a match is kept for them. One who falls behind reads the log instead,
//! so a slow subscriber holds no queue and cannot slow a move.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::watch;

use crate::game::Language;
use crate::matches::{Event, Match, MatchId, Seq, Viewpoint};
use crate::player::Player;

/// A match, and the events that most recently brought it there.
#[derive(Debug)]
pub(super) struct Update {
    pub(super) state: Arc<Match>,
    pub(super) events: Vec<Event>,
    pub(super) players: Vec<Player>,
    pub(super) rendered: Mutex<Vec<(Audience, Arc<[u8]>)>>,
}

/// Subscribers who are sent the same bytes.
type Audience = (Viewpoint, Option<Language>);

impl Update {
    pub(super) fn new(state: Arc<Match>, events: Vec<Event>, players: Vec<Player>) -> Arc<Self> {
        Arc::new(Self { state, events, players, rendered: Mutex::default() })
    }
}

pub(super) type Updates = watch::Receiver<Arc<Update>>;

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
    pub(super) fn told(&self) -> HashMap<MatchId, Seq> {
        self.0.lock().iter().map(|(&id, it)| (id, it.latest.borrow().state.seq())).collect()
    }

    pub(super) fn subscribe(&self, state: Arc<Match>) -> Updates {
        let mut channels = self.0.lock();
        let channel = channels.entry(state.id()).or_insert_with(|| Channel {
            latest: watch::Sender::new(Update::new(state, Vec::new(), Vec::new())),
            subscribers: 0,
        });
        channel.subscribers += 1;
        channel.latest.subscribe()
    }

    pub(super) fn unsubscribe(&self, id: MatchId, updates: &Updates) {
        let mut channels = self.0.lock();
        if let Some(channel) = channels.get_mut(&id).filter(|_| !is_severed(updates)) {
            channel.subscribers -= 1;
            if channel.subscribers == 0 {
                channels.remove(&id);
            }
        }
    }
}

pub(super) fn is_severed(updates: &Updates) -> bool {
    updates.has_changed().is_err()
}
