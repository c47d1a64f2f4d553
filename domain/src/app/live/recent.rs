//! Whose matches the last commits have changed, so that a long poll needs no query to find out.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::RwLock;

use crate::app::{Commit, Observer, Position, Touch};
use crate::matches::MatchId;
use crate::player::PlayerId;

const MAX_ENTRIES: usize = 8192;

#[derive(Default)]
pub(crate) struct RecentChanges(RwLock<VecDeque<Entry>>);

enum Entry {
    Change(PlayerId, MatchId),
    /// It follows the commit's changes.
    Commit(Position),
}

impl RecentChanges {
    /// The last commit, and the player's matches that have changed after `since` in the order of
    /// their ids. It is `None` if `since` is too long ago, or is not of this history.
    pub(crate) fn of(&self, player: PlayerId, since: Position) -> Option<(Position, Vec<MatchId>)> {
        let (mut head, mut ids) = (None, Vec::new());
        for entry in self.0.read().iter().rev() {
            match *entry {
                Entry::Commit(position) if position == since => {
                    ids.sort_unstable();
                    ids.dedup();
                    return Some((head.unwrap_or(since), ids));
                }
                Entry::Commit(position) => head = head.or(Some(position)),
                Entry::Change(whose, id) => ids.extend((whose == player).then_some(id)),
            }
        }
        None
    }
}

impl Observer for RecentChanges {
    fn apply(self: Arc<Self>, commit: &Commit) {
        let mut entries = self.0.write();
        for touch in &commit.touches {
            if let Touch::Match(touch) = touch {
                entries.extend(touch.players.iter().map(|&it| Entry::Change(it, touch.id)));
            }
        }
        entries.push_back(Entry::Commit(commit.position));
        let surplus = entries.len().saturating_sub(MAX_ENTRIES);
        entries.drain(..surplus);
    }

    fn reset(&self) {
        self.0.write().clear();
    }
}
