//! Showing a match with what its log does not hold: names, grace, its label, and how it was arranged.

use std::sync::Arc;

use ::bytes::Bytes;
use quick_cache::sync::Cache;

use crate::app::{
    ArrangementStore, AuditLog, Directory, Labels, Part, Result, Session, Tail, Update,
};
use crate::game::{Language, Seat};
use crate::matches::{Event, LogVersion, MatchId, Snapshot, Status, Viewpoint};
use crate::player::{Player, PlayerId};
use crate::time::Timestamp;
use crate::tournament::TournamentId;

/// A match from one viewpoint, ready to be rendered.
#[derive(Debug)]
pub struct Scene {
    update: Arc<Update>,
    viewpoint: Viewpoint,
    players: Vec<Player>,
    arranged: Arranged,
    label: Option<Arc<str>>,
    pub(crate) outage: Timestamp,
}

#[derive(Debug, Default)]
struct Arranged {
    join_by: Option<Timestamp>,
    tournament: Option<TournamentId>,
    rematch: Option<MatchId>,
}

impl Scene {
    pub fn snapshot(&self) -> Snapshot {
        let Arranged { join_by, tournament, rematch } = self.arranged;
        let snapshot = self.update.state.snapshot(self.viewpoint, &self.players);
        let label = self.label.clone();
        Snapshot { join_by, rematch, tournament, label, ..snapshot }.with_grace(self.outage)
    }

    pub fn is_over(&self) -> bool {
        self.update.state.status().is_over()
    }

    /// The snapshot as bytes, made once for all who share the viewpoint and the language.
    pub fn render(
        &self,
        language: Option<Language>,
        render: impl FnOnce(&Snapshot) -> Vec<u8>,
    ) -> Bytes {
        let part = Part::Snapshot { language, has_label: self.label.is_some() };
        let audience = (self.viewpoint, part, self.outage);
        self.update.rendered(audience, || render(&self.snapshot().in_words(language)))
    }

    /// The same for the new events, which have their `text` if a language is given.
    pub fn render_events(
        &self,
        language: Option<Language>,
        render: impl FnOnce(&[Event]) -> Vec<u8>,
    ) -> Bytes {
        let Update { state, events, .. } = &*self.update;
        let show = |event: &Event| state.show_from(self.viewpoint, event, language);
        let audience = (self.viewpoint, Part::Events(language), self.outage);
        self.update.rendered(audience, || render(&events.iter().map(show).collect::<Vec<_>>()))
    }

    /// The scene as it was at the time, without what has come about since.
    pub(crate) fn in_the_past(mut self) -> Self {
        (self.outage, self.arranged.rematch) = Default::default();
        self
    }
}

/// Makes scenes. That of a match in play needs no query.
pub(crate) struct Presenter {
    pub(crate) directory: Arc<Directory>,
    pub(crate) arrangements: Arc<dyn ArrangementStore>,
    pub(crate) labels: Arc<Labels>,
    pub(crate) tail: Arc<Tail>,
    pub(crate) audit_log: Arc<AuditLog>,
    /// The tournament, if any, of each arranged match whose log is too old to say. It never changes.
    pub(crate) tournaments: Cache<MatchId, Option<TournamentId>>,
}

impl Presenter {
    /// The latest outage that every node honours, and so the one to show.
    pub(crate) fn outage(&self) -> Timestamp {
        self.tail.head().outage
    }

    /// Records in the audit log a viewpoint that only the operator has, before it is shown.
    pub(crate) async fn note_privilege(&self, id: MatchId, viewpoint: Viewpoint) -> Result<()> {
        if viewpoint.is_privileged() {
            self.audit_log.note_hands_read(id).await?;
        }
        Ok(())
    }

    pub(crate) async fn scene(
        &self,
        session: Session,
        update: Arc<Update>,
        viewpoint: Viewpoint,
    ) -> Result<Scene> {
        self.note_privilege(update.state.id(), viewpoint).await?;
        let players = self.directory.players(&update.state.players()).await?;
        let arranged = self.arranged(&update).await?;
        let label = self.labels.shown(session, &update.state).await?;
        Ok(Scene { update, viewpoint, players, arranged, label, outage: self.outage() })
    }

    /// The match as the caller who has just acted for `seat` sees it. The command is stored, so a
    /// failure to read what goes with it leaves that out and does not become the answer.
    pub(crate) async fn answer(
        &self,
        session: Session,
        update: Arc<Update>,
        seat: Option<Seat>,
    ) -> Scene {
        let viewpoint = update.state.viewpoint_after_command(session.caller(), seat);
        self.scene(session, Arc::clone(&update), viewpoint).await.unwrap_or_else(|_| {
            // Subscribers must not be sent what is rendered of this.
            let update = Update::new(Arc::clone(&update.state), Vec::new());
            let (players, arranged, label) = Default::default();
            Scene { update, viewpoint, players, arranged, label, outage: self.outage() }
        })
    }

    async fn arranged(&self, Update { state, events, .. }: &Update) -> Result<Arranged> {
        let (id, is_open) = (state.id(), state.status() == Status::Open);
        let terms = state.creation();
        let is_old = terms.version == LogVersion::First;
        let is_by_server = is_old && terms.creator == PlayerId::SERVER;
        let known = if is_by_server { self.tournaments.get(&id) } else { Some(terms.tournament) };
        let join_by = terms.join_by.filter(|_| is_open);
        let mut arranged = Arranged { join_by, tournament: known.flatten(), rematch: None };
        if (is_old && is_open) || known.is_none() {
            let arrangement = self.arrangements.arrangement(id).await?;
            arranged.tournament = arrangement.as_ref().and_then(|it| it.tournament);
            arranged.join_by = arrangement.filter(|_| is_open).map(|it| it.deadline(state));
            if is_by_server {
                self.tournaments.insert(id, arranged.tournament);
            }
        }
        // A match that has only just ended has no rematch, and a later commit will tell of one.
        if state.status().is_over() && events.is_empty() {
            arranged.rematch = self.arrangements.rematch(id).await?;
        }
        Ok(arranged)
    }
}
