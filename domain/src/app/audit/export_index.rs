//! The index that lets a filtered bulk export skip matches that it does not want.
//!
//! It only says where to look: each match is held against the filter again when its log is read.

use std::sync::Arc;

use async_trait::async_trait;

use crate::app::{Advance, Archive, ExportStore, Finish, Place, Projection, Result};
use crate::game::RulesVersion;
use crate::matches::Match;
use crate::player::PlayerId;
use crate::registry::GameId;
use crate::time::Timestamp;

/// Which of the public finished matches to export. By default all.
#[derive(Debug, Clone, Copy, Default)]
pub struct ExportFilter {
    pub game: Option<GameId>,
    pub rules_version: Option<RulesVersion>,
    /// Only those in which this player held a seat.
    pub player: Option<PlayerId>,
    pub rated: Option<bool>,
    /// Only those that finished at this time or later.
    pub since: Option<Timestamp>,
    /// Only those that finished at this time or earlier.
    pub until: Option<Timestamp>,
}

impl ExportFilter {
    pub(crate) fn admits(&self, state: &Match) -> bool {
        let terms = state.creation();
        self.game.is_none_or(|game| game == terms.game)
            && self.rules_version.is_none_or(|version| version == terms.rules_version)
            && self.player.is_none_or(|player| state.players().contains(&player))
            && self.rated.is_none_or(|rated| rated == terms.rated)
            && self.since.is_none_or(|since| since <= state.updated_at())
            && self.until.is_none_or(|until| state.updated_at() <= until)
    }

    /// Whether so few matches may pass that each is better looked up than waited for.
    pub(crate) const fn is_narrow(&self) -> bool {
        self.player.is_some() || self.rated.is_some()
    }

    /// Every key under which a match that passes can be.
    pub(crate) fn keys(&self) -> Vec<IndexKey> {
        let mut keys = Vec::new();
        for &game in GameId::ALL.iter().filter(|&&it| self.game.is_none_or(|game| game == it)) {
            for rules_version in game.about().rules_versions() {
                let key = |rated| IndexKey { player: self.player, game, rules_version, rated };
                keys.extend([false, true].map(key));
            }
        }
        keys.retain(|key| {
            self.rules_version.is_none_or(|version| version == key.rules_version)
                && self.rated.is_none_or(|rated| rated == key.rated)
        });
        keys
    }
}

/// What a match is found by. It is there once for each of its players, and once for none.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct IndexKey {
    pub player: Option<PlayerId>,
    pub game: GameId,
    pub rules_version: RulesVersion,
    pub rated: bool,
}

/// A match under one of its keys.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct IndexEntry {
    pub key: IndexKey,
    pub place: Place,
    pub finished_at: Timestamp,
}

/// Adds finished matches to the index.
pub(crate) struct Indexer {
    pub(crate) store: Arc<dyn ExportStore>,
    pub(crate) archive: Arc<Archive>,
}

#[async_trait]
impl Projection for Indexer {
    /// Adding a page twice does no harm, so it does not matter who else has moved the checkpoint.
    async fn project(&self, page: &[Finish], _: Advance) -> Result<()> {
        self.index(page).await
    }
}

impl Indexer {
    pub(crate) async fn index(&self, page: &[Finish]) -> Result<()> {
        let mut entries = Vec::new();
        for (Finish { place, .. }, replayed) in self.archive.replay(page).await? {
            let (state, terms) = (&replayed.state, replayed.state.creation());
            let (game, rules_version, rated) = (terms.game, terms.rules_version, terms.rated);
            for player in state.players().into_iter().map(Some).chain([None]) {
                let key = IndexKey { player, game, rules_version, rated };
                entries.push(IndexEntry { key, place, finished_at: state.updated_at() });
            }
        }
        self.store.add_to_index(&entries, page.last().map(|it| it.place).unwrap_or_default()).await
    }
}
