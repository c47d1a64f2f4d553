//! Logs that a dishonest server chains and signs as its own.

use super::*;

/// What the verifier says of a Swiss in which `forge` has changed the first event that it could.
fn verdict(forge: impl Fn(&mut EventData) -> Option<()>) -> String {
    let mut honest = Cup::start(terms(Format::Swiss, None, 1), 5);
    let table = honest.awaited().into_iter().find(|it| it.entrants.contains(&0));
    let table = table.unwrap_or(honest.awaited()[0]).id;
    honest
        .ask(
            ORGANISER,
            &Command::Rule { table, points: [Points::HALF; 2], reason: "Agreed".to_owned() },
        )
        .unwrap();
    let rival = honest.state.table(table).unwrap().seating.entrants.into_iter().max().unwrap();
    honest.ask(ORGANISER, &Command::Expel(player(rival))).unwrap();
    while !honest.state.status().is_over() {
        honest.play_round();
    }
    TournamentLog::verify(&honest.export(), None).unwrap();

    let (mut previous, mut is_forged) = ([0; 32].into(), false);
    for record in &mut honest.records {
        let mut data = Event::read(record).unwrap().data;
        is_forged = is_forged || forge(&mut data).is_some();
        *record =
            Record::seal(&chain_key(honest.state.id), previous, record.seq, NOW, &data).unwrap();
        previous = record.hash;
    }
    honest.state.head = previous;
    TournamentLog::verify(&honest.export(), None).unwrap_err().to_string()
}

macro_rules! assert_caught {
    ($pattern:pat => $forgery:expr, $saying:literal) => {
        let verdict = verdict(|data| if let $pattern = data { Some($forgery) } else { None });
        assert!(verdict.contains($saying), "{verdict}");
    };
}

#[test]
fn a_chosen_pairing_seat_or_bye_is_caught() {
    assert_caught!(EventData::RoundPaired { tables, .. } => tables[0].entrants.reverse(), "this pairing");
    assert_caught!(EventData::RoundPaired { tables, .. } => tables[0].id = [1; 16].into(), "this pairing");
    assert_caught!(
        EventData::RoundPaired { tables, byes } => std::mem::swap(&mut tables[0].entrants[0], &mut byes[0].entrant),
        "this pairing"
    );
    assert_caught!(EventData::Started { round_count, .. } => *round_count = 2, "nothing could have caused");
}

#[test]
fn false_standings_are_caught() {
    assert_caught!(EventData::Finished { standings, .. } => standings.swap(0, 1), "these standings");
    assert_caught!(EventData::Finished { standings, .. } => standings[1].tie_break += Points::HALF, "these standings");
}

#[test]
fn a_ruling_that_nobody_may_make_is_caught() {
    assert_caught!(EventData::TableRuled { ruling, .. } => ruling.by = Authority::Creator, "their own table");
    assert_caught!(EventData::TableRuled { ruling, .. } => ruling.points = [Points::WIN; 2], "together at most 1");
}

#[test]
fn an_expulsion_that_nobody_may_make_is_caught() {
    assert_caught!(EventData::EntrantLeft { by, .. } => *by = Some(Authority::Creator), "own opponent");
    assert_caught!(EventData::EntrantLeft { by, .. } => *by = None, "nothing could have caused");
}
