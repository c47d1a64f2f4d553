//! Checking all that a database holds about a tournament.

use std::collections::BTreeSet;

use crate::app::{MatchStore, Result};
use crate::matches::{MatchId, Record};
use crate::player::PlayerId;
use crate::proof::{self, Flaw};
use crate::time::Timestamp;
use crate::tournament::{Scoresheet, Summary, Table, Tournament, TournamentId};

/// All that the store holds about one tournament id, read at one moment.
#[derive(Debug, Clone)]
pub struct StoredTournament {
    pub id: TournamentId,
    pub records: Vec<Record>,
    /// Its listing, unless that is gone, cannot be read or contradicts itself.
    pub summary: Option<Summary>,
    /// Who is noted as still in it.
    pub entries: BTreeSet<PlayerId>,
    /// The tables whose end it would learn of.
    pub followed: BTreeSet<MatchId>,
}

/// What the store keeps beside a tournament's log, all of which follows from that.
#[derive(Debug, Clone)]
pub struct TournamentListing {
    pub summary: Summary,
    pub due_at: Option<Timestamp>,
    pub entries: BTreeSet<PlayerId>,
    /// The tables whose end the log does not hold.
    pub unended: Vec<MatchId>,
}

impl TournamentListing {
    pub(super) fn of(state: &Tournament) -> Self {
        let is_over = state.status().is_over();
        let still_in =
            state.standings().into_iter().filter(|it| !is_over && it.withdrawn.is_none());
        let unended = state.tables().filter(|table| table.ending.is_none());
        Self {
            summary: state.summary(),
            due_at: is_over.then_some(state.updated_at).or(state.due_at()),
            entries: still_in.filter_map(|it| it.player).collect(),
            unended: unended.map(|table| table.seating.id).collect(),
        }
    }
}

impl StoredTournament {
    /// Checks the log, that the rest of the store agrees with it, and that each table ended as it
    /// says. The outer error is the store's.
    pub async fn audit(&self, matches: &impl MatchStore) -> Result<Result<(), Flaw>> {
        let state = match proof::audit_tournament(self.id, &self.records) {
            Ok(state) => state,
            Err(flaw) => return Ok(Err(flaw)),
        };
        for table in state.tables().filter(|table| table.ending.is_some()) {
            let log = matches.log(table.seating.id).await?;
            let sheet = log.and_then(|log| Scoresheet::of(&log.fold(None).ok()?));
            if let Some(fault) = fault_of(&state, table, sheet.as_ref()) {
                let reason = format!("match {} {fault}", table.seating.id);
                return Ok(Err(Flaw { seq: None, reason }));
            }
        }
        Ok(self.check_listing(&state))
    }

    fn check_listing(&self, state: &Tournament) -> Result<(), Flaw> {
        if let Some(listed) = self.summary.as_ref().map(|it| it.seq).filter(|&it| it > state.seq) {
            let reason = format!("events are missing: the listing has reached seq {listed}");
            return Err(Flaw::at(state.seq.next(), reason));
        }
        let right = TournamentListing::of(state);
        let is_lost = |it: &Table| it.points.is_none() && !self.followed.contains(&it.seating.id);
        // A listing that release 0.2 wrote has no `min_entrants`.
        let listed = self.summary.clone().map(|it| Summary {
            min_entrants: it.min_entrants.or(right.summary.min_entrants),
            ..it
        });
        let fault = if listed.as_ref() != Some(&right.summary) {
            "its listing is missing or wrong"
        } else if self.entries != right.entries {
            "its list of entrants is wrong"
        } else if !state.status().is_over() && state.tables().any(is_lost) {
            "it waits for a table that it does not follow"
        } else {
            return Ok(());
        };
        Err(Flaw::at(state.seq, format!("{fault}; run `kharman rebuild`")))
    }
}

fn fault_of(state: &Tournament, table: &Table, sheet: Option<&Scoresheet>) -> Option<&'static str> {
    match sheet {
        None => Some("is missing, damaged or not over"),
        Some(sheet) if !sheet.is_of(state, table) => {
            Some("does not have the players, seats and terms of its table")
        }
        Some(sheet) if Some(&sheet.ending) != table.ending.as_ref() => {
            Some("did not end as the tournament's log says")
        }
        Some(_) => None,
    }
}
