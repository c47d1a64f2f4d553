//! The Swiss pairing, against trying every pairing.

use super::super::contestant::{ByeClaim, Contestant, SeatClaim};
use super::*;
use crate::game::Dice;

/// Whether `field` can be split into pairs that `may_meet`.
pub(super) fn can_pair(field: &[u16], may_meet: &impl Fn(u16, u16) -> bool) -> bool {
    let Some((&first, rest)) = field.split_first() else { return true };
    let others = |second| rest.iter().copied().filter(|&it| it != second).collect::<Vec<_>>();
    rest.iter().any(|&second| may_meet(first, second) && can_pair(&others(second), may_meet))
}

/// Anyone may have met anyone, be barred from a seat or the bye, and have up to two points.
fn field(size: u16, dice: &mut Dice) -> Vec<Contestant> {
    let byes = [ByeClaim::Good, ByeClaim::Good, ByeClaim::AfterWalkover, ByeClaim::Spent];
    let (mut field, density) = (Vec::<Contestant>::new(), dice.below(8));
    for entrant in 0..size {
        let met: Vec<_> = (0..entrant).filter(|_| dice.below(10) < density).collect();
        for &other in &met {
            field[usize::from(other)].met.push(entrant);
        }
        let points = Points::WIN.times(dice.pick(&[0, 1, 2]).unwrap());
        let seats =
            SeatClaim { barred: dice.pick(&[-1, 0, 0, 1]).unwrap(), ..SeatClaim::default() };
        field.push(Contestant { entrant, points, met, bye: dice.pick(&byes).unwrap(), seats });
    }
    field
}

#[test]
fn a_pairing_is_found_whenever_one_exists_and_keeps_every_rule_that_it_can() {
    let mut seen = [0; 5];
    for (seed, size) in (0..4000).zip((2..=11).cycle()) {
        let all = field(size, &mut Dice::new(seed));
        let of = |entrant: u16| &all[usize::from(entrant)];
        let is_new = |one, other| !of(one).has_met(of(other));
        let is_fair = |one, other| is_new(one, other) && !of(one).clashes_with(of(other));
        let is_level = |one, other| is_fair(one, other) && of(one).points == of(other).points;
        let without = |odd| (0..size).filter(|&it| Some(it) != odd).collect::<Vec<_>>();
        // What giving this bye costs, the gravest first.
        let cost = |odd: Option<u16>| {
            let clashes = !can_pair(&without(odd), &is_fair);
            (odd.map(|it| of(it).bye), clashes, odd.map(|it| of(it).points))
        };
        let byes = (0..size).filter(|&it| of(it).bye != ByeClaim::Spent).map(Some);
        let byes: Vec<_> = if size % 2 == 1 { byes.collect() } else { vec![None] };
        let least = byes.into_iter().filter(|&it| can_pair(&without(it), &is_new)).map(cost).min();

        let pairing = swiss::pair(field(size, &mut Dice::new(seed)), 0);
        assert_eq!(pairing.as_ref().map(|it| cost(it.odd)), least);
        let Some((pairing, (bye, clashes, _))) = pairing.zip(least) else {
            seen[0] += 1;
            continue;
        };
        let mut seated = pairing.pairs.concat();
        seated.sort_unstable();
        assert_eq!(seated, without(pairing.odd));
        assert!(pairing.pairs.iter().all(|&[one, other]| is_new(one, other)));
        let keeps_seats =
            |&[one, other]: &[u16; 2]| of(one).seats.barred < 1 && of(other).seats.barred > -1;
        assert_eq!(pairing.pairs.iter().all(keeps_seats), !clashes);
        let could_be_level = can_pair(&seated, &is_level);
        assert_eq!(pairing.pairs.iter().all(|&[one, other]| is_level(one, other)), could_be_level);
        seen[1 + usize::from(could_be_level)] += 1;
        seen[3] += usize::from(clashes);
        seen[4] += usize::from(bye == Some(ByeClaim::AfterWalkover));
    }
    assert!(seen.iter().all(|&cases| cases > 50), "{seen:?}");
}

#[test]
fn neither_the_winner_of_a_walkover_nor_the_absentee_gets_the_next_bye() {
    let mut unfair = 0;
    for (version, table) in
        [Version::One, Version::Two].into_iter().flat_map(|it| [0, 1, 2].map(|at| (it, at)))
    {
        let mut cup = Cup::start_in(version, terms(Format::Swiss, Some(4), 1), 7);
        let [lucky, absent] = cup.awaited()[table].entrants;
        cup.win(lucky, Outcome::Walkover);
        while let Some(&Seating { entrants, .. }) = cup.awaited().first() {
            let winner = entrants.into_iter().min_by_key(|&it| (it == lucky, it != absent, it));
            cup.win(winner.unwrap(), Outcome::Played);
        }
        let byes: Vec<_> = cup.verified().rounds.iter().map(|it| it.byes[0].entrant).collect();
        let is_fair = !byes.contains(&lucky) && byes[1] != absent;
        assert!(byes.len() == 4 && (is_fair || version == Version::One), "{byes:?}");
        unfair += usize::from(!is_fair);
    }
    assert!(unfair > 0, "version 1 still gives those byes");
}

/// Whole groups are then barred from one seat, which must not send the pairing to its slow path.
#[test]
fn the_largest_swiss_is_paired_when_the_first_seat_always_wins() {
    let mut cup = Cup::start(terms(Format::Swiss, Some(4), 1), 1024);
    while cup.state.rounds.len() < 4 {
        let ending = |it: Seating| {
            let (outcome, points) = (Outcome::Played, [Points::WIN, Points::ZERO]);
            let ending = Ending { head: [0; 32].into(), outcome, points, absent: Vec::new() };
            EventData::TableEnded { id: it.id, ending }
        };
        cup.append(cup.awaited().into_iter().map(ending).collect());
    }
    let crosstable = cup.state.crosstable();
    assert!((0..1024).all(|it| crosstable.points(it) < Points::WIN.times(3)));
}

#[test]
fn a_swiss_ends_early_when_nobody_has_a_new_opponent() {
    let mut cup = Cup::start(terms(Format::Swiss, Some(3), 1), 4);
    let [stays, also] = cup.awaited()[0].entrants;
    for number in (0..4).filter(|it| ![stays, also].contains(it)) {
        cup.leave(number);
    }
    cup.play_round();
    assert_eq!(cup.state.summary().finish_reason, Some(FinishReason::NoPairing));
}

/// Exports must verify for ever, so the draw, the pairings and the ids may never change.
#[test]
fn a_log_always_leads_to_the_same_rounds() {
    let heads = |version| {
        [Format::RoundRobin, Format::Swiss].map(|format| {
            let terms = terms(format, (format == Format::Swiss).then_some(9), 3);
            let mut cup = Cup::start_in(version, terms, 21);
            while !cup.state.status().is_over() {
                cup.play_round();
            }
            cup.state.head.to_string()[..16].to_owned()
        })
    };
    assert_eq!(heads(Version::One), ["7eba3747a387cced", "419d04d8ad71d1ce"]);
    assert_eq!(heads(Version::Two), ["045a5c51ab3406b9", "3d9f57f28820288e"]);
}
