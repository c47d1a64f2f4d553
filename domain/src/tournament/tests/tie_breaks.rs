//! The worked examples of Mario Held's "Exercises in Tie-Breaking" (FIDE, for C.07 of 2023), and
//! what has changed since.

use super::super::crosstable::{Crosstable, Encounter};
use super::*;

/// Reads rows of rounds: a result, and then the opponent from 1, `F` and the opponent for a
/// forfeit, or `B` for a bye. A dot is a round after withdrawing.
fn crosstable(rows: &[&str]) -> Crosstable {
    let encounter = |text: &str| {
        let (result, against) = text.split_at(1);
        let points = [("+", Points::WIN), ("=", Points::HALF), ("-", Points::ZERO)];
        let (_, points) = points.into_iter().find(|&(sign, _)| sign == result)?;
        let opponent = against.trim_start_matches('F').parse().ok().map(|it: u16| it - 1);
        let (tables, unplayed) = (opponent.is_some().into(), against.starts_with('F').into());
        Some(Encounter { opponent, points, tables, unplayed, ..Encounter::default() })
    };
    Crosstable(rows.iter().map(|row| row.split(' ').map(encounter).collect()).collect())
}

fn written(points: impl Iterator<Item = Points>) -> String {
    points.map(|it| it.to_string()).collect::<Vec<_>>().join(" ")
}

#[test]
fn buchholz_is_as_in_the_swiss_of_exercises_1_to_9() {
    let swiss = crosstable(&[
        "+9 =13 =2 +15 =4",
        "+10 +7 =1 +16 =3",
        "=11 +6 +8 =4 =2",
        "+12 =B +13 =3 =1",
        "-13 -15 +11 =7 +10",
        "-14 -3 +B +10 +8",
        "+15 -2 -16 =5 -11",
        "=16 +14 -3 +13 -6",
        "-1 -10 =B -F11 +B",
        "-2 +9 -15 -6 -5",
        "=3 -16 -5 +F9 +7",
        "-4 +B +F14 . .",
        "+5 =1 -4 -8 -14",
        "+6 -8 -F12 -B +13",
        "-7 +5 +10 -1 -16",
        "=8 +11 +7 -2 +15",
    ]);
    let points = written((0..16).map(|it| swiss.points(it)));
    assert_eq!(points, "3.5 4 3.5 3.5 2.5 3 1.5 2.5 1.5 1 2.5 2 1.5 2 2 3.5");
    let buchholz = written((0..16).map(|it| version_1::buchholz(&swiss, it, 1)));
    assert_eq!(buchholz, "12.5 13 15.5 15 8.5 12 14.5 13.5 9 13 13.5 11.5 14 11 12 12.5");
    // The caps of 2026: the byes of players 4 and 6 are worth five draws, and player 11's forfeit
    // win is worth the 1.5 of player 9.
    let buchholz = written((0..16).map(|it| swiss.buchholz(it, 1)));
    assert_eq!(buchholz, "12.5 13 15.5 14 8.5 11.5 14.5 13.5 9 13 12.5 11.5 14 11 12 12.5");
}

#[test]
fn sonneborn_berger_is_as_in_the_round_robin_of_exercise_14() {
    let league = crosstable(&[
        "=5 +2 +3 -4 +6",
        "+6 -1 +5 =3 +4",
        "+4 +6 -1 =2 +5",
        "-3 -5 =6 +1 -2",
        "=1 +4 -2 -F6 -3",
        "-2 -3 =4 +F5 -1",
    ]);
    assert_eq!(written((0..6).map(|it| league.points(it))), "3.5 3.5 3.5 1.5 1.5 1.5");
    assert_eq!(
        written((0..6).map(|it| league.sonneborn_berger(it))),
        "9.25 6.25 6.25 4.25 3.25 2.25"
    );
}

#[test]
fn standings_go_by_points_and_then_by_the_tie_break() {
    // The same round robin: each pair that the lower number did not win, and what that one got.
    let upsets =
        [([0, 3], 0.0), ([0, 4], 0.5), ([1, 2], 0.5), ([3, 4], 0.0), ([3, 5], 0.5), ([4, 5], 0.0)];
    let mut cup = Cup::start(terms(Format::RoundRobin, None, 1), 6);
    while let Some(&Seating { id, entrants: [first, second] }) = cup.awaited().first() {
        let upset = upsets.iter().find(|(pair, _)| *pair == [first.min(second), first.max(second)]);
        let lower = upset.map_or(1.0, |&(_, points)| points);
        let points = if first < second { [lower, 1.0 - lower] } else { [1.0 - lower, lower] };
        cup.end(id, Outcome::Played, points.map(|it| it.try_into().unwrap()));
    }
    let standings = cup.state.standings();
    assert!(standings.iter().map(|it| (it.entrant, it.rank)).eq((0..).zip([1, 2, 2, 4, 5, 6])));
    assert_eq!(written(standings.iter().map(|it| it.tie_break)), "9.25 6.25 6.25 4.25 3.25 2.25");
}

#[test]
fn whoever_gives_up_more_than_half_of_a_round_robin_counts_for_nobody() {
    // Entrant 3 wins or misses each round and leaves after the last one named. All else is drawn.
    let ranks = |version, rounds: &[bool]| {
        let mut cup = Cup::start_in(version, terms(Format::RoundRobin, None, 1), 4);
        while let tables @ [_, ..] = &*cup.awaited() {
            let round = cup.state.rounds.len();
            for &Seating { id, entrants } in tables.iter().filter(|it| it.entrants.contains(&3)) {
                let comes = rounds[round - 1];
                let points = entrants.map(|it| Points::WIN.times(((it == 3) == comes).into()));
                cup.end(id, if comes { Outcome::Played } else { Outcome::Walkover }, points);
            }
            if round == rounds.len() {
                cup.leave(3);
            }
            for table in tables.iter().filter(|it| !it.entrants.contains(&3)) {
                cup.end(table.id, Outcome::Played, [Points::HALF; 2]);
            }
        }
        let standings = cup.verified().standings;
        let row = |it: &Standing| {
            format!("{}:{}{}", it.rank, it.points, if it.annulled { "x" } else { "" })
        };
        standings.iter().map(row).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(ranks(Version::Two, &[true]), "1:1 1:1 1:1 4:0x");
    assert_eq!(ranks(Version::Two, &[false, true, false]), "1:1 1:1 1:1 4:0x");
    assert_eq!(ranks(Version::Two, &[true, true]), "1:2 2:2 3:1 3:1");
    assert_eq!(ranks(Version::One, &[true]), "1:2 1:2 3:1 4:1");
}
