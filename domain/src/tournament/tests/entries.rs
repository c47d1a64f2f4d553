//! Entering, leaving and being expelled.

use super::*;

#[test]
fn entries_stop_where_a_tournament_would_grow_too_large() {
    let capacity = |format, rounds, legs| terms(format, rounds, legs).capacity();
    assert_eq!(
        [capacity(Format::RoundRobin, None, 2), capacity(Format::Swiss, None, 2)],
        [64, 1024]
    );
    assert_eq!(
        [capacity(Format::RoundRobin, None, 32), capacity(Format::Swiss, Some(40), 2)],
        [35, 501]
    );
    let mut cup = Cup::open(terms(Format::RoundRobin, None, 2), 64);
    assert_eq!(cup.ask(Caller::Player(player(64)), &Command::Join), Err(Refusal::Full(64)));
}

#[test]
fn one_player_cannot_keep_entering_and_leaving() {
    let (mut cup, fickle) =
        (Cup::open(terms(Format::Swiss, None, 2), 0), Caller::Player(player(1)));
    for _ in 0..6 {
        cup.ask(fickle, &Command::Join).and_then(|()| cup.ask(fickle, &Command::Leave)).unwrap();
    }
    assert_eq!(cup.ask(fickle, &Command::Join), Err(Refusal::TooManyReturns));
    assert_eq!(cup.ask(Caller::Player(player(2)), &Command::Join), Ok(()));
}

#[test]
fn no_number_of_leavers_closes_the_entries_for_good() {
    let mut cup = Cup::open(terms(Format::RoundRobin, None, 2), 1);
    let join = |cup: &mut Cup, number| cup.ask(Caller::Player(player(number)), &Command::Join);
    cup.state.leavers = vec![player(999); state::MAX_LEAVERS - 1];
    // From the second on, each leaver keeps their place.
    for number in 1..=64 {
        join(&mut cup, number).unwrap();
        cup.leave(number);
    }
    assert_eq!(join(&mut cup, 64), Err(Refusal::TooManyReturns));
    assert_eq!(join(&mut cup, 65), Err(Refusal::Full(64)));
    cup.ask(ORGANISER, &Command::Expel(player(64))).unwrap();
    join(&mut cup, 65).unwrap();
    cup.ask(ORGANISER, &Command::Start).unwrap();
    assert_eq!(cup.state.players(), [player(0), player(65)]);
}

#[test]
fn whoever_is_expelled_frees_their_place_and_stays_out() {
    let mut cup = Cup::open(terms(Format::RoundRobin, None, 2), 64);
    let (creator, pest) = (Caller::Player(player(0)), Caller::Player(player(5)));
    assert_eq!(cup.ask(pest, &Command::Expel(player(6))), Err(Refusal::NotInCharge));
    assert_eq!(cup.ask(creator, &Command::Expel(player(64))), Err(Refusal::NoSuchEntrant));
    for _ in 0..2 {
        cup.ask(creator, &Command::Expel(player(5))).unwrap();
    }
    assert_eq!((cup.records.len(), cup.ask(pest, &Command::Join)), (66, Err(Refusal::Expelled)));
    assert_eq!(cup.ask(Caller::Player(player(64)), &Command::Join), Ok(()));
}

#[test]
fn only_the_operator_expels_an_opponent_of_the_creator() {
    let mut cup = Cup::start(terms(Format::RoundRobin, None, 1), 4);
    let own = cup.awaited().into_iter().find(|it| it.entrants.contains(&0)).unwrap();
    let expel = Command::Expel(player(own.entrants.into_iter().sum()));
    assert_eq!(cup.ask(Caller::Player(player(0)), &expel), Err(Refusal::OwnOpponent));
    assert_eq!(cup.ask(ORGANISER, &expel), Ok(()));
}

#[test]
fn an_older_log_is_exported_as_version_1_unless_it_has_gained_an_expulsion() {
    for (expels, version) in [(false, 1), (true, 2)] {
        let mut cup = Cup::open_in(Version::One, terms(Format::Swiss, None, 1), 2);
        if expels {
            cup.ask(ORGANISER, &Command::Expel(player(1))).unwrap();
        }
        cup.ask(ORGANISER, &Command::Abort).unwrap();
        let mut export = cup.export();
        assert_eq!(
            (&export["version"], cup.verified().summary.format_version),
            (&version.into(), 1)
        );
        export["version"] = (3 - version).into();
        let flaw = TournamentLog::verify(&export, None).unwrap_err().to_string();
        assert!(flaw.contains(&format!("`version` should be {version}")), "{flaw}");
    }
}

#[test]
fn a_round_does_not_wait_for_a_table_that_both_have_left() {
    for (version, rounds) in [(Version::One, 1), (Version::Two, 2)] {
        let mut cup = Cup::start_in(version, terms(Format::Swiss, None, 2), 6);
        let Seating { id, entrants: leavers } = cup.awaited()[0];
        for number in (0..6).filter(|it| !leavers.contains(it)) {
            if cup.state.rounds.len() == 1 {
                cup.win(number, Outcome::Played);
            }
        }
        cup.leave(leavers[0]);
        assert_eq!(cup.state.rounds.len(), 1);
        cup.leave(leavers[1]);
        assert_eq!(cup.state.rounds.len(), rounds);
        cup.end(id, Outcome::Played, [Points::WIN, Points::ZERO]);
        assert_eq!(cup.state.crosstable().points(leavers[0]), Points::WIN, "a late result counts");
    }
}
