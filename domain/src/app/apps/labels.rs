//! The note that a match's creator keeps beside its log.

use std::collections::HashMap;
use std::sync::Arc;

use async_trait::async_trait;
use quick_cache::sync::Cache;

use crate::app::{ListFilter, RUNNER_CAPACITY, Result, Session};
use crate::json::Invalid;
use crate::matches::{Match, MatchId, Summary};
use crate::player::{AppId, PlayerId, check_line};

const MAX_CHARS: u64 = 200;

/// A match's label, and who may read it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Label {
    pub text: Arc<str>,
    /// Who set it.
    pub player: PlayerId,
    pub app: Option<AppId>,
}

impl Label {
    pub(crate) fn new(text: &str, session: Session) -> Result<Arc<Self>> {
        check(text)?;
        Ok(Arc::new(Self { text: text.into(), player: session.player()?, app: session.sponsor() }))
    }

    fn shown_to(&self, session: Session) -> Option<Arc<str>> {
        let is_own = session.caller().player() == Some(self.player)
            || session.app().is_some_and(|app| self.app == Some(app));
        is_own.then(|| Arc::clone(&self.text))
    }
}

fn check(text: &str) -> Result<(), Invalid> {
    check_line("label", text, MAX_CHARS)
}

/// Finds labels, which are stored with the creation of their matches.
#[async_trait]
pub trait LabelStore: Send + Sync {
    /// The labels of those of `ids` that have one.
    async fn labels(&self, ids: &[MatchId]) -> Result<Vec<(MatchId, Label)>>;

    /// The matches that pass `filter` and have this label, newest first. The label must be the
    /// app's if `reader` has an app, and otherwise the player's. A player gets only the matches
    /// that they may list.
    async fn labelled(
        &self,
        text: &str,
        reader: (Option<AppId>, Option<PlayerId>),
        filter: &ListFilter,
    ) -> Result<Vec<Summary>>;
}

/// A cache of labels, which also notes the matches that have none. A label's text never changes.
pub(crate) struct Labels {
    store: Arc<dyn LabelStore>,
    known: Cache<MatchId, Option<Arc<Label>>>,
}

impl Labels {
    pub(crate) fn new(store: Arc<dyn LabelStore>) -> Arc<Self> {
        Arc::new(Self { store, known: Cache::new(4 * RUNNER_CAPACITY) })
    }

    /// Notes the label of a match that this node is creating.
    pub(crate) fn remember(&self, id: MatchId, label: Option<Arc<Label>>) {
        self.known.insert(id, label);
    }

    pub(crate) async fn of(&self, id: MatchId) -> Result<Option<Arc<Label>>> {
        match self.known.get(&id) {
            Some(label) => Ok(label),
            None => Ok(Box::pin(self.all(&[id])).await?.remove(&id)),
        }
    }

    /// The labels of those of `ids` that have one. Each must be a match that exists.
    pub(crate) async fn all(&self, ids: &[MatchId]) -> Result<HashMap<MatchId, Arc<Label>>> {
        let (mut found, mut unknown) = (HashMap::new(), Vec::new());
        for &id in ids {
            match self.known.get(&id) {
                Some(label) => found.extend(label.map(|label| (id, label))),
                None => unknown.push(id),
            }
        }
        found.extend(self.store.labels(&unknown).await?.into_iter().map(|it| (it.0, it.1.into())));
        for id in unknown {
            self.remember(id, found.get(&id).cloned());
        }
        Ok(found)
    }

    /// The label of a match, if the caller may read it. Most callers cannot have set it, and cost
    /// no lookup.
    pub(crate) async fn shown(&self, session: Session, state: &Match) -> Result<Option<Arc<str>>> {
        let (terms, player) = (state.creation(), session.caller().player());
        let may_be_own = player == Some(terms.creator)
            || (player.is_some() && terms.rematch_of.is_some())
            || session.app().is_some();
        let label = if may_be_own { self.of(terms.id).await? } else { None };
        Ok(label.and_then(|label| label.shown_to(session)))
    }

    /// Gives each summary the label that the caller may read.
    pub(crate) async fn add_to(&self, session: Session, summaries: &mut [Summary]) -> Result<()> {
        if session.pass.is_some() {
            let ids: Vec<_> = summaries.iter().map(|it| it.outline.id).collect();
            let labels = self.all(&ids).await?;
            for summary in summaries {
                summary.label = labels.get(&summary.outline.id).and_then(|it| it.shown_to(session));
            }
        }
        Ok(())
    }

    pub(crate) async fn search(
        &self,
        session: Session,
        text: &str,
        filter: &ListFilter,
    ) -> Result<Vec<Summary>> {
        check(text)?;
        if session.app().is_none() {
            session.player()?;
        }
        self.store.labelled(text, (session.app(), session.caller().player()), filter).await
    }
}
