//! A tournament as anyone is sent it.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::state::Stage;
use super::{
    AbortReason, Bye, Ending, FinishReason, Points, Ruling, Seating, Standing, Terms, Tournament,
    TournamentId, Version,
};
use crate::matches::{Seq, Status};
use crate::player::{Player, PlayerId};
use crate::proof::EventHash;
use crate::time::Timestamp;

/// A tournament, with its rounds and standings.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Tournament)]
pub struct View {
    #[serde(flatten)]
    pub summary: Summary,
    /// The rounds that have been paired.
    pub rounds: Vec<Round>,
    /// Every entrant, the best first.
    pub standings: Vec<Standing>,
}

/// A tournament in a listing.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = TournamentSummary)]
pub struct Summary {
    pub id: TournamentId,
    /// The version of the rules by which it is paired and ranked.
    #[serde(default = "first_version")]
    #[schema(required = true, minimum = 1, examples(2))]
    pub(crate) format_version: u32,
    #[serde(flatten)]
    pub terms: Terms,
    pub creator: PlayerId,
    pub status: Status,
    pub seq: Seq,
    /// The last event's hash.
    pub head: EventHash,
    /// How many have entered, bots included.
    #[schema(value_type = u32)]
    pub(crate) entrants: usize,
    /// How many may.
    #[schema(value_type = u32)]
    pub(crate) capacity: usize,
    /// While it is open: how many must have entered for it to start.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<u32>)]
    pub(crate) min_entrants: Option<usize>,
    pub(crate) created_at: Timestamp,
    /// The time of the last event.
    pub(crate) updated_at: Timestamp,
    /// While it is open: when it is aborted unless it has started.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) expires_at: Option<Timestamp>,
    /// While it only waits for appeals: when it is finished.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) appeal_by: Option<Timestamp>,
    /// Present once it is finished.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) finish_reason: Option<FinishReason>,
    /// Present once it is aborted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) abort_reason: Option<AbortReason>,
}

const fn first_version() -> u32 {
    Version::One as u32
}

/// One round. Its tables are all played at once.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
#[schema(as = TournamentRound)]
pub struct Round {
    /// From 1.
    #[schema(value_type = u32)]
    pub number: usize,
    pub(crate) paired_at: Timestamp,
    /// The legs of each pairing follow one another here.
    pub tables: Vec<Table>,
    pub byes: Vec<Bye>,
}

/// One match of a tournament.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
#[schema(as = TournamentTable)]
pub struct Table {
    #[serde(flatten)]
    pub seating: Seating,
    /// What it counts for each seat: by its ruling, or else by its ending. Absent until it has either.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) points: Option<[Points; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ending: Option<Ending>,
    /// The latest, if there were several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ruling: Option<Ruling>,
}

impl Table {
    pub(super) const fn new(seating: Seating) -> Self {
        Self { seating, points: None, ending: None, ruling: None }
    }

    pub(super) fn end(&mut self, ending: Ending) {
        self.points.get_or_insert(ending.points);
        self.ending = Some(ending);
    }

    pub(super) fn rule(&mut self, ruling: Ruling) {
        self.points = Some(ruling.points);
        self.ruling = Some(ruling);
    }
}

impl Tournament {
    pub(crate) fn summary(&self) -> Summary {
        Summary {
            id: self.id,
            format_version: self.version as u32,
            terms: Terms { round_count: self.round_count(), ..(*self.terms).clone() },
            creator: self.creator,
            status: self.status(),
            seq: self.seq,
            head: self.head,
            entrants: self.entrants.len(),
            capacity: self.terms.capacity(),
            min_entrants: (self.stage == Stage::Open)
                .then(|| self.terms.min_entrants(self.version)),
            created_at: self.created_at,
            updated_at: self.updated_at,
            expires_at: self.expires_at(),
            appeal_by: self.appeal_by(),
            finish_reason: match self.stage {
                Stage::Finished { reason, .. } => Some(reason),
                _ => None,
            },
            abort_reason: if let Stage::Aborted(reason) = self.stage { Some(reason) } else { None },
        }
    }

    /// The tournament with the names of its `players`.
    pub(crate) fn view(&self, players: Vec<Player>) -> View {
        let mut names: HashMap<_, _> = players.into_iter().map(|it| (it.id, it.name)).collect();
        let mut standings = self.standings();
        for standing in &mut standings {
            standing.name = standing.player.and_then(|id| names.remove(&id)?);
        }
        let rounds = self.rounds.iter().map(|round| (**round).clone()).collect();
        View { summary: self.summary(), rounds, standings }
    }
}
