//! Reading matches.

use std::sync::Arc;

use serde::Serialize;
use utoipa::ToSchema;

use crate::app::{
    Directory, Histories, Labels, ListFilter, ListingStore, Matches, Presenter, Result, Session,
    Update,
};
use crate::game::{Language, Seat, Seats};
use crate::json::Invalid;
use crate::matches::{Event, EventData, Match, MatchId, Rejection, Seq, Sight, Snapshot, Summary};

/// The scores just after one move.
#[derive(Debug, Serialize, ToSchema)]
pub struct ScorePoint {
    /// The move's event.
    pub seq: Seq,
    /// Who moved.
    pub seat: Seat,
    /// What each seat would have scored had the game ended here.
    pub scores: Vec<i32>,
}

/// Matches as each caller may see them. A read is as new as the tail, so sync that first.
pub struct Queries {
    pub(crate) matches: Arc<Matches>,
    pub(crate) presenter: Arc<Presenter>,
    pub(crate) directory: Arc<Directory>,
    pub(crate) listings: Arc<dyn ListingStore>,
    pub(crate) labels: Arc<Labels>,
    pub(crate) histories: Histories,
}

impl Queries {
    /// Whether the match can be read at any event without folding its whole log.
    pub fn has_history(&self, id: MatchId) -> bool {
        self.histories.has(id)
    }

    /// Whether the match can be read or changed without folding its whole log.
    pub fn is_cached(&self, id: MatchId) -> bool {
        self.matches.cached(id).is_some()
    }

    /// How many events the next join would write, if it would start a fork that is cached.
    pub fn inherited_events(&self, id: MatchId) -> Option<u32> {
        let state = self.matches.cached(id)?;
        state.creation().fork.filter(|_| state.empty_seats() == 1).map(|fork| fork.moves)
    }

    /// Caches the match if it is live and can be read. Whoever needs it next learns why not.
    pub async fn cache(&self, id: MatchId) {
        self.matches.recent(id).await.ok();
    }

    /// A match as it is now.
    pub async fn get(&self, session: Session, id: MatchId, sight: Sight) -> Result<Snapshot> {
        let state = self.matches.recent(id).await?;
        let viewpoint = state.viewpoint_on(&state, session.caller(), sight)?;
        Ok(self
            .presenter
            .scene(session, Update::new(state, Vec::new()), viewpoint)
            .await?
            .snapshot())
    }

    /// A match as it was just after event `at`.
    pub async fn get_at(
        &self,
        session: Session,
        id: MatchId,
        sight: Sight,
        at: Seq,
    ) -> Result<Snapshot> {
        let history = self.histories.get(&self.matches, id).await?;
        let now = history.last().ok_or(Rejection::NotFound)?;
        now.admit(session.caller())?;
        let then = history.iter().find(|state| state.seq() == at);
        let beyond = || Invalid::new("at", format!("this match has events 1 to {}", now.seq()));
        let then = then.ok_or_else(beyond)?;
        let viewpoint = now.viewpoint_on(then, session.caller(), sight)?;
        let scene = self
            .presenter
            .scene(session, Update::new(then.clone().into(), Vec::new()), viewpoint)
            .await?;
        Ok(Snapshot { join_by: None, ..scene.in_the_past().snapshot() })
    }

    /// Up to `limit` events after `after`, redacted for the viewer, with `text` in any `language`.
    pub async fn events(
        &self,
        language: Option<Language>,
        session: Session,
        id: MatchId,
        sight: Sight,
        after: Seq,
        limit: usize,
    ) -> Result<Vec<Event>> {
        let mut events = Vec::new();
        let observe = |_: &Match, event: Event| {
            if event.seq > after && events.len() < limit {
                events.push(event);
            }
        };
        let state = self.matches.replay(id, observe).await?;
        let viewpoint = state.viewpoint(session.caller(), sight, Seats::NONE)?;
        self.presenter.note_privilege(id, viewpoint).await?;
        Ok(events.iter().map(|event| state.show_from(viewpoint, event, language)).collect())
    }

    /// Each seat's score after each move. Scores are public, so this works during play.
    pub async fn timeline(&self, session: Session, id: MatchId) -> Result<Vec<ScorePoint>> {
        let mut points = Vec::new();
        let observe = |state: &Match, event: Event| {
            if let (EventData::MovePlayed { seat, .. }, Some(table)) = (event.data, state.table()) {
                points.push(ScorePoint { seq: event.seq, seat, scores: table.scores() });
            }
        };
        let state = self.matches.replay(id, observe).await?;
        state.admit(session.caller())?;
        Ok(points)
    }

    /// Public matches and the caller's own, or those with a `label` of theirs, newest first.
    pub async fn list(
        &self,
        session: Session,
        filter: &ListFilter,
        label: Option<&str>,
    ) -> Result<Vec<Summary>> {
        if filter.my_turn || filter.invited {
            session.player()?;
        }
        let mut summaries = match label {
            Some(label) => self.labels.search(session, label, filter).await?,
            None => self.listings.list(session.caller(), filter).await?,
        };
        self.labels.add_to(session, &mut summaries).await?;
        let ids: Vec<_> = summaries.iter().flat_map(|it| it.outline.players()).collect();
        let players = self.directory.current_players(&ids).await?;
        for summary in &mut summaries {
            summary.name_seats(&players);
        }
        Ok(summaries)
    }
}
