//! The time for rulings after the last table.

use std::time::Duration;

use super::*;
use crate::matches::Status;

/// Entrant 0 has beaten entrant 1 at the last table.
fn played_out() -> (Cup, Seating) {
    let terms = Terms { appeal_within: 600.try_into().ok(), ..terms(Format::Swiss, None, 1) };
    let mut cup = Cup::start(terms, 2);
    assert_eq!(cup.ask(ORGANISER, &Command::Finish), Err(Refusal::TablesToPlay));
    let table = cup.awaited()[0];
    cup.play_round();
    (cup, table)
}

#[test]
fn a_ruling_after_the_last_table_counts_until_the_time_is_up() {
    let (mut cup, Seating { id, entrants }) = played_out();
    let (summary, end) = (cup.state.summary(), NOW + Duration::from_mins(10));
    assert_eq!((summary.status, summary.appeal_by), (Status::Playing, Some(end)));
    let points = entrants.map(|it| Points::WIN.times((it == 1).into()));
    cup.ask(ORGANISER, &Command::Rule { table: id, points, reason: "Cheated".to_owned() }).unwrap();

    assert_eq!(cup.state.overdue(Timestamp::from_millis(end.millis() - 1)), None);
    cup.append(Vec::from_iter(cup.state.overdue(end)));
    let View { summary, standings, .. } = cup.verified();
    assert_eq!((summary.finish_reason, summary.appeal_by), (Some(FinishReason::Completed), None));
    assert_eq!((standings[0].entrant, standings[0].points), (1, Points::WIN));
}

#[test]
fn whoever_runs_it_may_end_the_appeals_early() {
    let (mut cup, _) = played_out();
    assert_eq!(cup.ask(Caller::Player(player(1)), &Command::Finish), Err(Refusal::NotInCharge));
    cup.ask(Caller::Player(player(0)), &Command::Finish).unwrap();
    assert_eq!(cup.verified().summary.status, Status::Finished);
    assert_eq!(cup.ask(ORGANISER, &Command::Finish), Err(Refusal::Over(Status::Finished)));
}
