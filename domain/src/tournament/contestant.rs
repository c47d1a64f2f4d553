//! An entrant, as the pairing of a Swiss sees them, by FIDE's basic rules C.04.1.

use super::Points;
use super::crosstable::{Crosstable, Encounter};

pub(super) struct Contestant {
    pub(super) entrant: u16,
    pub(super) points: Points,
    /// Those with whom they have been paired, sorted.
    pub(super) met: Vec<u16>,
    pub(super) bye: ByeClaim,
    pub(super) seats: SeatClaim,
}

/// How good a claim to the bye is, the best first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ByeClaim {
    Good,
    /// They missed their last round, and a bye would pay them for staying away.
    Absent,
    /// They have won a round without playing.
    AfterWalkover,
    /// They have had a bye.
    Spent,
}

/// The seats that someone has played in, with 1 for the first and -1 for the second. Of two
/// claims, the lower gets the first seat.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SeatClaim {
    /// The seat that they may not have next, or 0.
    pub(super) barred: i32,
    /// The sum of their seats.
    pub(super) balance: i32,
    /// Their last seat, or 0.
    pub(super) last: i32,
}

impl Contestant {
    pub(super) fn of(entrant: u16, crosstable: &Crosstable) -> Self {
        let rounds = || crosstable.encounters(entrant);
        let is_walkover = |it: &Encounter| {
            !it.is_played()
                && u8::try_from(it.tables).is_ok_and(|n| it.points == Points::WIN.times(n))
        };
        let bye = if rounds().any(|it| it.opponent.is_none()) {
            ByeClaim::Spent
        } else if rounds().any(is_walkover) {
            ByeClaim::AfterWalkover
        } else if crosstable.missed_last(entrant, 1) {
            ByeClaim::Absent
        } else {
            ByeClaim::Good
        };
        let mut met: Vec<_> = rounds().filter_map(|it| it.opponent).collect();
        met.sort_unstable();
        let seats: Vec<_> = rounds().filter(|it| it.is_played()).map(|it| it.balance).collect();
        Self {
            entrant,
            points: crosstable.points(entrant),
            met,
            bye,
            seats: SeatClaim::after(&seats),
        }
    }

    pub(super) fn has_met(&self, other: &Self) -> bool {
        self.met.binary_search(&other.entrant).is_ok()
    }

    /// Whether one of the two would have to take a seat that they may not have.
    pub(super) const fn clashes_with(&self, other: &Self) -> bool {
        self.seats.barred != 0 && self.seats.barred == other.seats.barred
    }
}

impl SeatClaim {
    /// Nobody has one seat three times in a row, or three times more often than the other.
    fn after(seats: &[i32]) -> Self {
        let balance: i32 = seats.iter().sum();
        let barred = match *seats {
            _ if balance.abs() >= 2 => balance.signum(),
            [.., before, last] if before == last => last,
            _ => 0,
        };
        Self { barred, balance, last: seats.last().copied().unwrap_or(0) }
    }
}
