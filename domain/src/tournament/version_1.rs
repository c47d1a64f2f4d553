//! The pairing and the tie-break of a Swiss that release 0.2 created.

use super::Points;
use super::contestant::{ByeClaim, Contestant, SeatClaim};
use super::crosstable::{Crosstable, Encounter};

/// Only a bye bars a bye, no seat is barred, and the seats of unplayed rounds count too.
pub(super) fn contestant(entrant: u16, crosstable: &Crosstable) -> Contestant {
    let today = Contestant::of(entrant, crosstable);
    let bye = if today.bye == ByeClaim::Spent { ByeClaim::Spent } else { ByeClaim::Good };
    let balance = crosstable.encounters(entrant).map(|it| it.balance).sum();
    Contestant { bye, seats: SeatClaim { balance, ..SeatClaim::default() }, ..today }
}

/// As in FIDE's rules C.07 of 2023, an unplayed round counts the entrant's own points, uncapped.
pub(super) fn buchholz(crosstable: &Crosstable, entrant: u16, legs: u8) -> Points {
    let own = crosstable.points(entrant);
    let opponent = |it: Encounter| it.opponent.filter(|_| it.unplayed < it.tables);
    let adjusted = |opponent| crosstable.adjusted_points(opponent, legs);
    crosstable.row(entrant).iter().map(|round| round.and_then(opponent).map_or(own, adjusted)).sum()
}
