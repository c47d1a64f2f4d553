//! What a tournament needs to know of a match that is over.

use super::{Ending, EventData, Outcome, Points, Table, Tournament, TournamentId};
use crate::game::Seat;
use crate::matches::{Creation, LogVersion, Match, MatchId, Occupant, Plan};

/// An arranged match of two seats that is over.
#[derive(Debug, Clone)]
pub(crate) struct Scoresheet {
    pub(crate) id: MatchId,
    plan: Plan,
    /// A log of version 1 names none.
    tournament: Option<TournamentId>,
    version: LogVersion,
    pub(crate) ending: Ending,
}

impl Scoresheet {
    pub(crate) fn of(state: &Match) -> Option<Self> {
        let seats: [Seat; 2] = state.seats().collect::<Vec<_>>().try_into().ok()?;
        let plan = state.plan().filter(|_| state.status().is_over())?;
        let (outcome, points, absent) = match (state.result(), state.table()) {
            (Some(result), _) => (Outcome::Played, by_rank(&result.ranks), Vec::new()),
            (None, Some(_)) => (Outcome::Void, [Points::ZERO; 2], Vec::new()),
            (None, None) => unstarted(seats, seats.map(|seat| state.occupant(seat))),
        };
        let ending = Ending { head: state.head(), outcome, points, absent };
        let Creation { tournament, version, .. } = *state.creation();
        Some(Self { id: state.id(), plan, tournament, version, ending })
    }

    /// Whether it has the players, seats and terms of a table, and names that table's tournament.
    pub(crate) fn is_of(&self, state: &Tournament, table: &Table) -> bool {
        Some(&self.plan) == state.plan(table.seating).as_ref()
            && (self.version == LogVersion::First || self.tournament == Some(state.id))
    }
}

fn by_rank(ranks: &[u8]) -> [Points; 2] {
    match ranks {
        [1, 1] => [Points::HALF; 2],
        [1, _] => [Points::WIN, Points::ZERO],
        _ => [Points::ZERO, Points::WIN],
    }
}

/// Whoever joined wins. A decline ends the match at once, so the other seat wins without joining.
fn unstarted(seats: [Seat; 2], occupants: [Occupant; 2]) -> (Outcome, [Points; 2], Vec<Seat>) {
    let wins = |own, other| match own {
        Occupant::Player { .. } | Occupant::Bot { .. } => true,
        Occupant::Invited { .. } => other == Occupant::Open {},
        Occupant::Open {} => false,
    };
    let [first, second] = occupants;
    let won = [wins(first, second), wins(second, first)];
    let outcome = if won.contains(&true) { Outcome::Walkover } else { Outcome::Void };
    let points = won.map(|won| if won { Points::WIN } else { Points::ZERO });
    (outcome, points, seats.into_iter().filter(|seat| !won[seat.index()]).collect())
}

impl Tournament {
    /// The event that records how a table ended, unless that is done or too late.
    pub(crate) fn record(&self, id: MatchId, ending: &Ending) -> Option<EventData> {
        let is_news = !self.status().is_over() && self.table(id)?.ending.is_none();
        is_news.then(|| EventData::TableEnded { id, ending: ending.clone() })
    }
}
