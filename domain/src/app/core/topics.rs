//! The players who are waiting on this node for news of their matches or seeks.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::RwLock;
use tokio::sync::broadcast;
use tokio::sync::broadcast::error::TryRecvError;

use crate::matches::Match;
use crate::player::PlayerId;

/// How many wake-ups may wait for a listener. One who falls further behind must ask the store.
const BACKLOG: usize = 16;

/// It holds the match if this node has just appended to it.
type WakeUp = Option<Arc<Match>>;

#[derive(Default)]
pub(super) struct Listeners(RwLock<HashMap<PlayerId, broadcast::Sender<WakeUp>>>);

/// Tells of news for one player.
pub(super) struct Listener {
    wake_ups: broadcast::Receiver<WakeUp>,
    /// Fields drop in order, so this sees the channel without the receiver above.
    _entry: Entry,
}

struct Entry(Arc<Listeners>, PlayerId);

/// What has happened since a listener was last woken.
pub(super) enum News {
    /// These appends and no others, in order. There may be none.
    Appends(Vec<Arc<Match>>),
    /// Only the store can say.
    Unknown,
}

impl Listeners {
    pub(super) fn listen(self: &Arc<Self>, player: PlayerId) -> Listener {
        let channel = || broadcast::Sender::new(BACKLOG);
        let wake_ups = self.0.write().entry(player).or_insert_with(channel).subscribe();
        Listener { wake_ups, _entry: Entry(Arc::clone(self), player) }
    }

    /// Tells `players` that they may have news.
    pub(super) fn wake(&self, players: impl IntoIterator<Item = PlayerId>) {
        self.send(players, None);
    }

    /// Tells `players` of an append that is durable and has led to `state`.
    pub(super) fn tell(&self, players: impl IntoIterator<Item = PlayerId>, state: &Arc<Match>) {
        self.send(players, Some(state));
    }

    fn send(&self, players: impl IntoIterator<Item = PlayerId>, state: Option<&Arc<Match>>) {
        let listening = self.0.read();
        for sender in players.into_iter().filter_map(|player| listening.get(&player)) {
            sender.send(state.cloned()).ok();
        }
    }

    pub(super) fn players(&self) -> Vec<PlayerId> {
        self.0.read().keys().copied().collect()
    }
}

impl Listener {
    /// Waits for a wake-up, and takes all that have come. It is safe to cancel.
    pub(super) async fn woken(&mut self) -> News {
        let first = self.wake_ups.recv().await.ok().flatten();
        match (first, self.take()) {
            (Some(first), News::Appends(mut appends)) => {
                appends.insert(0, first);
                News::Appends(appends)
            }
            _ => News::Unknown,
        }
    }

    /// Takes the wake-ups that have come, without waiting for any.
    pub(super) fn take(&mut self) -> News {
        let mut appends = Vec::new();
        while appends.len() < BACKLOG {
            match self.wake_ups.try_recv() {
                Ok(Some(state)) => appends.push(state),
                Err(TryRecvError::Empty) => return News::Appends(appends),
                _ => break,
            }
        }
        self.wake_ups = self.wake_ups.resubscribe();
        News::Unknown
    }
}

impl Drop for Entry {
    fn drop(&mut self) {
        let Self(all, player) = self;
        let mut listening = all.0.write();
        if listening.get(player).is_some_and(|sender| sender.receiver_count() == 0) {
            listening.remove(player);
        }
    }
}
