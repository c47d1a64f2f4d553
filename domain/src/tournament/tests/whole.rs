//! Whole tournaments of every size, with no-shows, withdrawals and rulings.

use std::collections::BTreeSet;

use super::pairing::can_pair;
use super::*;
use crate::game::Dice;
use crate::matches::Status;
use crate::proof::EventHash;

const RESULTS: [[Points; 2]; 3] =
    [[Points::WIN, Points::ZERO], [Points::ZERO, Points::WIN], [Points::HALF; 2]];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mishaps {
    None,
    /// Anyone may miss every third round, so all stay.
    Walkovers,
    /// A fifth of the entrants often stay away, some leave or are expelled, and tables are ruled on.
    All,
}

fn play(mut cup: Cup, mishaps: Mishaps, dice: &mut Dice) -> Cup {
    while !cup.state.status().is_over() {
        let Seating { id, entrants } = dice.pick(&cup.awaited()).unwrap();
        let round = cup.state.rounds.len();
        let came = entrants.map(|it| match mishaps {
            Mishaps::None => true,
            Mishaps::Walkovers => round % 3 != 1 || dice.below(3) > 0,
            Mishaps::All => it % 5 != 4 || dice.below(3) == 0,
        });
        let points = dice.pick(&RESULTS).unwrap();
        match (if mishaps == Mishaps::All { dice.below(200) } else { u8::MAX.into() }, came) {
            (0, _) => cup.leave(entrants[0]),
            (1, _) => {
                let leave = |it| cup.state.leave(player(it), Withdrawal::Left).unwrap();
                cup.append(entrants.into_iter().filter_map(leave).collect());
            }
            (2, _) => cup.ask(ORGANISER, &Command::Expel(player(entrants[1]))).unwrap(),
            (3..9, _) => {
                let tables: Vec<_> = cup.state.tables().map(|it| it.seating.id).collect();
                let (table, reason) = (dice.pick(&tables).unwrap(), "Late".to_owned());
                cup.ask(ORGANISER, &Command::Rule { table, points, reason }).unwrap();
            }
            (_, [true, true]) => cup.end(id, Outcome::Played, points),
            (_, [false, false]) => cup.end(id, Outcome::Void, [Points::ZERO; 2]),
            _ => cup.end(id, Outcome::Walkover, came.map(|it| Points::WIN.times(it.into()))),
        }
    }
    cup
}

/// Checks every round against the events before it, and returns the pairs that were due to meet.
fn check_rounds(cup: &Cup) -> BTreeSet<[u16; 2]> {
    let (size, legs) = (cup.state.draw.len().try_into().unwrap(), cup.state.terms.legs);
    let mut present: BTreeSet<u16> = (0..size).collect();
    let (mut met, mut rested) = (BTreeSet::new(), BTreeSet::new());
    for event in cup.records.iter().map(|record| Event::read(record).unwrap()) {
        match event.data {
            EventData::EntrantLeft { player: gone, .. } => present.retain(|&it| player(it) != gone),
            EventData::RoundPaired { tables, byes } => {
                let mut placed = byes.iter().map(|bye| bye.entrant).collect::<Vec<_>>();
                let mut pairs = byes
                    .iter()
                    .filter_map(|it| Some([it.entrant, it.against?]))
                    .collect::<Vec<_>>();
                for pairing in tables.chunks(legs.into()) {
                    assert!(
                        pairing
                            .array_windows()
                            .all(|[a, b]| a.entrants == [b.entrants[1], b.entrants[0]])
                    );
                    placed.extend(pairing[0].entrants);
                    pairs.push(pairing[0].entrants);
                }
                placed.sort_unstable();
                assert!(placed.iter().eq(&present), "everyone who is in has one place");
                assert!(
                    pairs.iter().all(|&[a, b]| met.insert([a.min(b), a.max(b)])),
                    "a pairing repeats"
                );
                for bye in byes {
                    let sits_out =
                        bye.against.is_none() && cup.state.terms.format == Format::RoundRobin;
                    assert_eq!(bye.points, Points::WIN.times(if sits_out { 0 } else { legs }));
                    assert!(bye.against.is_some() || rested.insert(bye.entrant), "a second bye");
                }
            }
            _ => {}
        }
    }
    met
}

/// An entrant's tables in a round, each with their seat there.
fn tables_of(entrant: u16, round: &Round) -> Vec<(&Table, usize)> {
    let seat = |table: &Table| table.seating.entrants.iter().position(|&it| it == entrant);
    round.tables.iter().filter_map(|table| Some((table, seat(table)?))).collect()
}

fn was_played(tables: &[(&Table, usize)]) -> bool {
    tables.iter().any(|(it, _)| it.ending.as_ref().is_some_and(|it| it.outcome == Outcome::Played))
}

fn opponent(entrant: u16, round: &Round) -> Option<u16> {
    let seated = tables_of(entrant, round).first().map(|(it, seat)| it.seating.entrants[1 - seat]);
    seated.or_else(|| round.byes.iter().find(|it| it.entrant == entrant)?.against)
}

/// What an entrant got in a round, if they had a place in it.
fn score(entrant: u16, round: &Round) -> Option<f64> {
    let tables = tables_of(entrant, round).into_iter();
    let seats = tables.map(|(it, seat)| it.points.unwrap_or_default()[seat]);
    let bye = round.byes.iter().filter(|it| it.entrant == entrant).map(|it| it.points);
    seats.chain(bye).map(f64::from).reduce(|sum, it| sum + it)
}

/// Checks each round of a Swiss against rules 4, 6 and 7 of C.04.1, by what was known when it was
/// paired. Returns how often a rule was waived, which is allowed only if no pairing keeps it.
fn check_byes_and_seats(cup: &Cup) -> usize {
    let (mut state, mut waived) = (Tournament::fold(&cup.records[..1]).unwrap(), 0);
    for record in &cup.records[1..] {
        let count = state.rounds.len();
        state.follow(record).unwrap();
        let (before, [new]) = state.rounds.split_at(count) else { continue };
        let legs = state.terms.legs;
        let had_a_free_win = |entrant| {
            let is_won = |round| score(entrant, round) == Some(legs.into());
            before.iter().any(|it| is_won(it) && !was_played(&tables_of(entrant, it)))
        };
        let may_sit = |entrant, seat: usize| {
            let rounds = before.iter().map(|it| tables_of(entrant, it));
            let seats: Vec<_> = rounds.filter(|it| was_played(it)).map(|it| it[0].1).collect();
            let same = seats.iter().filter(|&&it| it == seat).count();
            legs % 2 == 0 || !seats.ends_with(&[seat, seat]) && 2 * same < seats.len() + 2
        };
        let is_new = |one, other| before.iter().all(|it| opponent(one, it) != Some(other));
        let field: Vec<_> = state.draw.iter().copied().filter(|&it| state.is_in(it)).collect();
        let without = |odd| field.iter().copied().filter(|&it| Some(it) != odd).collect::<Vec<_>>();
        let bye = new.byes.first().map(|it| it.entrant);
        if bye.is_some_and(had_a_free_win) {
            let mut others = field.iter().filter(|&&it| !had_a_free_win(it));
            assert!(!others.any(|&it| can_pair(&without(Some(it)), &is_new)), "a second free win");
            waived += 1;
        }
        let fits = |[one, other]: [u16; 2]| may_sit(one, 0) && may_sit(other, 1);
        if !new.tables.chunks(legs.into()).all(|it| fits(it[0].seating.entrants)) {
            let is_fair =
                |one, other| is_new(one, other) && (fits([one, other]) || fits([other, one]));
            assert!(!can_pair(&without(bye), &is_fair), "a seat too often");
            waived += 1;
        }
    }
    waived
}

/// Works out the standings of version 2 again, from the rounds as they are shown.
fn check_standings(View { summary, rounds, standings }: &View) {
    let (legs, is_swiss) = (summary.terms.legs, summary.terms.format == Format::Swiss);
    let counts = |entrant| standings.iter().any(|it| it.entrant == entrant && !it.annulled);
    let counted = |entrant, round| {
        let stands = counts(entrant) && opponent(entrant, round).is_none_or(counts);
        score(entrant, round).filter(|_| stands).unwrap_or(0.0)
    };
    let points = |entrant| rounds.iter().map(|it| counted(entrant, it)).sum::<f64>();
    let draw = f64::from(legs) / 2.0;
    let adjusted =
        |entrant| rounds.iter().map(|it| score(entrant, it).unwrap_or(draw)).sum::<f64>();
    for own in standings {
        let me = own.entrant;
        let tie_break = rounds.iter().map(|round| match opponent(me, round) {
            other if !is_swiss => other.map_or(0.0, points) * counted(me, round),
            Some(other) if was_played(&tables_of(me, round)) => adjusted(other),
            Some(other) => points(me).min(adjusted(other)),
            None => points(me).min(rounds.iter().map(|_| draw).sum()),
        });
        let expected = [points(me), tie_break.sum()].map(Points::try_from);
        assert_eq!([Ok(own.points), Ok(own.tie_break)], expected);

        let came = |(table, seat): &(&Table, usize)| {
            let ending = table.ending.as_ref();
            table.ruling.is_some()
                || ending.is_some_and(|it| it.absent.iter().all(|it| it.index() != *seat))
        };
        let tables = rounds.iter().flat_map(|it| tables_of(me, it)).filter(came).count();
        let byes = rounds.iter().flat_map(|it| &it.byes);
        let unopposed = byes.filter(|it| it.entrant == me && it.against.is_some()).count();
        let (attended, all) =
            (tables + unopposed * usize::from(legs), (standings.len() - 1) * usize::from(legs));
        assert_eq!(own.annulled, !is_swiss && standings.len() > 2 && 2 * attended < all);
        let score = |it: &Standing| (!it.annulled, it.points, it.tie_break);
        assert_eq!(
            usize::from(own.rank),
            1 + standings.iter().filter(|it| score(it) > score(own)).count()
        );
    }
}

/// One digit of each of many logs' last hashes.
fn fingerprint(heads: impl Iterator<Item = EventHash>) -> String {
    heads.map(|head| head.to_string().remove(0)).collect()
}

/// The most rounds with which a Swiss of this size starts.
fn most_rounds(size: u16) -> u16 {
    (1..size).rfind(|&rounds| swiss::min_entrants(rounds.into()) <= size.into()).unwrap()
}

#[test]
fn every_size_ends_in_good_order_whatever_happens_and_verifies() {
    let (mut dice, mut all) = (Dice::new(18), Vec::new());
    for (size, format) in
        (2..=40).flat_map(|size| [(size, Format::RoundRobin), (size, Format::Swiss)])
    {
        let rounds = dice.pick(&[None, Some(size / 2), Some(most_rounds(size))]).unwrap();
        let legs = dice.pick(&[1, 1, 2, 3]).unwrap();
        let cup = Cup::start(terms(format, rounds.filter(|_| format == Format::Swiss), legs), size);
        let cup = play(cup, Mishaps::All, &mut dice);
        assert_eq!(cup.state.status(), Status::Finished);
        check_rounds(&cup);
        if format == Format::Swiss {
            check_byes_and_seats(&cup);
        }
        let verified = cup.verified();
        assert_eq!(verified.standings, Tournament::fold(&cup.records).unwrap().standings());
        check_standings(&verified);
        all.push(verified);
    }
    // Exports must verify for ever, so what mishaps lead to may never change either.
    assert_eq!(
        fingerprint(all.iter().map(|it| it.summary.head)),
        "4d8345052f226e6396783cb0a9cd95de74247214b3bc1792d7855d5c9fd307808b8ad3e03ae768"
    );
    let standings = || all.iter().flat_map(|it| &it.standings);
    let tables = || all.iter().flat_map(|it| &it.rounds).flat_map(|it| &it.tables);
    let out = |reason| standings().filter(|it| it.withdrawn == Some(reason)).count();
    let seen = [
        out(Withdrawal::Left),
        out(Withdrawal::Absent),
        out(Withdrawal::Expelled),
        standings().filter(|it| it.annulled).count(),
        tables().filter(|it| it.ruling.is_some()).count(),
        tables().filter(|it| it.points.is_none()).count(),
    ];
    assert!(seen.iter().all(|&cases| cases > 20), "{seen:?}");
}

#[test]
fn a_swiss_in_which_all_stay_plays_every_round_with_which_it_could_start() {
    let (mut dice, mut waived) = (Dice::new(18), 0);
    // The small sizes are the tight ones.
    for size in (2..=40).chain((3..=12).cycle().take(200)) {
        let (rounds, legs) = (most_rounds(size), dice.pick(&[1, 1, 2]).unwrap());
        let mishaps = dice.pick(&[Mishaps::None, Mishaps::Walkovers]).unwrap();
        let cup =
            play(Cup::start(terms(Format::Swiss, Some(rounds), legs), size), mishaps, &mut dice);
        assert_eq!(cup.state.rounds.len(), usize::from(rounds), "{size} entrants");
        check_rounds(&cup);
        waived += check_byes_and_seats(&cup);
        check_standings(&cup.state.view(Vec::new()));
    }
    assert!(waived > 0);
}

#[test]
fn version_1_ends_and_verifies_by_its_own_rules_whatever_happens() {
    let (mut dice, mut all) = (Dice::new(18), Vec::new());
    for (size, format) in (2..=16).flat_map(|it| [(it, Format::RoundRobin), (it, Format::Swiss)]) {
        let terms = terms(format, (format == Format::Swiss).then_some(size - 1), 1);
        let cup = play(Cup::start_in(Version::One, terms, size), Mishaps::All, &mut dice);
        check_rounds(&cup);
        let View { summary, standings, .. } = cup.verified();
        assert!(summary.format_version == 1 && standings.iter().all(|it| !it.annulled));
        all.push(summary);
    }
    assert!(all.iter().any(|it| it.finish_reason == Some(FinishReason::NoPairing)));
    assert_eq!(fingerprint(all.iter().map(|it| it.head)), "c5a716212a0273df1bf1d954403dea");
}

#[test]
fn without_mishaps_all_meet_in_a_round_robin_and_seats_are_balanced() {
    let mut dice = Dice::new(18);
    for size in 2..=40 {
        for (format, most_ahead) in [(Format::RoundRobin, 1), (Format::Swiss, 2)] {
            let cup = play(Cup::start(terms(format, None, 1), size), Mishaps::None, &mut dice);
            let met = check_rounds(&cup).len();
            assert!(format == Format::Swiss || met == usize::from(size * (size - 1) / 2));
            for entrant in 0..size {
                let tables = cup.state.rounds.iter().flat_map(|it| tables_of(entrant, it));
                let seats: Vec<_> = tables.map(|(_, seat)| seat).collect();
                let ahead = seats.len().abs_diff(2 * seats.iter().sum::<usize>());
                let has_a_run = seats.array_windows().any(|[a, b, c]| a == b && b == c);
                assert!(ahead <= most_ahead && !has_a_run, "{format:?} of {size}: {seats:?}");
            }
        }
    }
}

#[test]
fn two_missed_rounds_in_a_row_withdraw_an_entrant_and_one_leg_is_enough_to_stay() {
    let mut cup = Cup::start(terms(Format::RoundRobin, None, 2), 8);
    for (round, legs_missed) in [2, 1, 2, 2].into_iter().enumerate() {
        assert!(cup.state.is_in(7), "round {round}");
        let own = cup.awaited().into_iter().filter(|it| it.entrants.contains(&7));
        for Seating { id, entrants } in own.take(legs_missed) {
            cup.end(id, Outcome::Walkover, entrants.map(|it| Points::WIN.times((it != 7).into())));
        }
        cup.play_round();
    }
    assert_eq!(cup.state.standings()[7].withdrawn, Some(Withdrawal::Absent));
}
