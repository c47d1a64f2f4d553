//! Each entrant's rounds, from which pairings and standings are worked out.

use super::{Outcome, Points, Tournament};

/// One entrant's round, with all its legs.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Encounter {
    pub(super) opponent: Option<u16>,
    pub(super) points: Points,
    pub(super) tables: u32,
    /// How many of the tables ended without a result.
    pub(super) unplayed: u32,
    /// How many have not ended and are not waited for, after a ruling or since both entrants left.
    pub(super) dropped: u32,
    /// How many of them the entrant did not come to. A ruling excuses that.
    pub(super) missed: u32,
    /// First seats less second ones.
    pub(super) balance: i32,
}

impl Encounter {
    /// Whether any leg has been played to a result, or may yet be.
    pub(super) const fn is_played(&self) -> bool {
        self.unplayed + self.dropped < self.tables
    }
}

/// A row for each entrant, and in it a cell for each round, which is empty once they have withdrawn.
pub(super) struct Crosstable(pub(super) Vec<Vec<Option<Encounter>>>);

impl Crosstable {
    pub(super) fn rounds(&self) -> usize {
        self.row(0).len()
    }

    pub(super) fn row(&self, entrant: u16) -> &[Option<Encounter>] {
        self.0.get(usize::from(entrant)).map_or(&[], Vec::as_slice)
    }

    pub(super) fn encounters(&self, entrant: u16) -> impl DoubleEndedIterator<Item = &Encounter> {
        self.row(entrant).iter().flatten()
    }

    pub(super) fn points(&self, entrant: u16) -> Points {
        self.encounters(entrant).map(|it| it.points).sum()
    }

    /// Whether the entrant came to no table in the last `rounds` in which they had any.
    pub(super) fn missed_last(&self, entrant: u16, rounds: usize) -> bool {
        let seated = self.encounters(entrant).filter(|it| it.tables > 0);
        seated.rev().take(rounds).filter(|it| it.missed == it.tables).count() == rounds
    }

    fn cell(&mut self, entrant: u16, round: usize) -> Option<&mut Encounter> {
        Some(self.0.get_mut(usize::from(entrant))?.get_mut(round)?.get_or_insert_default())
    }
}

impl Tournament {
    pub(super) fn crosstable(&self) -> Crosstable {
        let mut crosstable = Crosstable(vec![vec![None; self.rounds.len()]; self.entrants.len()]);
        for (index, round) in self.rounds.iter().enumerate() {
            for bye in &round.byes {
                if let Some(cell) = crosstable.cell(bye.entrant, index) {
                    (cell.opponent, cell.points) = (bye.against, bye.points);
                }
            }
            for (table, seat) in round.tables.iter().flat_map(|table| [(table, 0), (table, 1)]) {
                let (entrants, ending) = (table.seating.entrants, table.ending.as_ref());
                let Some(cell) = crosstable.cell(entrants[seat], index) else { continue };
                let is_dropped = ending.is_none() && !self.awaits(table);
                let was_absent =
                    ending.map_or(is_dropped, |it| it.absent.iter().any(|it| it.index() == seat));
                cell.opponent = Some(entrants[1 - seat]);
                cell.points += table.points.unwrap_or_default()[seat];
                cell.tables += 1;
                cell.unplayed += u32::from(ending.is_some_and(|it| it.outcome != Outcome::Played));
                cell.dropped += u32::from(is_dropped);
                cell.missed += u32::from(was_absent && table.ruling.is_none());
                cell.balance += [1, -1][seat];
            }
        }
        crosstable
    }
}
