//! Tournaments, driven as the server drives them but with endings that are made up.

mod forgeries;
mod pairing;
mod tie_breaks;
mod whole;

use ed25519_dalek::{Signer, SigningKey};
use serde_json::Value;

use super::*;
use crate::game::Seat;
use crate::matches::{MatchId, Record};
use crate::player::{Caller, PlayerId};
use crate::proof::{Signature, TournamentExport};
use crate::registry::GameId;
use crate::time::Timestamp;

const ORGANISER: Caller = Caller::Operator;
const NOW: Timestamp = Timestamp::from_millis(1_900_000_000_000);

fn player(number: u16) -> PlayerId {
    (u128::from(number) + 1).to_be_bytes().into()
}

fn terms(format: Format, round_count: Option<u16>, legs: u8) -> Terms {
    Terms {
        name: "Cup".to_owned(),
        format,
        round_count,
        legs,
        bots: Vec::new(),
        game: GameId::ALL[0],
        rules_version: 1,
        options: crate::registry::Options::default(),
        clock: crate::matches::Clock::default(),
        rated: false,
        join_within: crate::matches::JoinWithin::default(),
    }
}

/// A tournament with its log. Entrant `n` is `player(n)`, and entrant 0 created it.
#[derive(Clone)]
struct Cup {
    state: Tournament,
    records: Vec<Record>,
}

impl Cup {
    fn open(terms: Terms, entrants: u16) -> Self {
        let created =
            Change::create([7; 16].into(), player(0), terms.validated().unwrap(), NOW).unwrap();
        let mut cup = Self { state: created.state, records: created.records };
        for number in 0..entrants {
            cup.ask(Caller::Player(player(number)), &Command::Join).unwrap();
        }
        cup
    }

    fn start(terms: Terms, entrants: u16) -> Self {
        let mut cup = Self::open(terms, entrants);
        cup.ask(ORGANISER, &Command::Start).unwrap();
        cup
    }

    fn ask(&mut self, caller: Caller, command: &Command) -> Result<(), Refusal> {
        self.state.decide(caller, command, [9; 32].into()).map(|decided| self.append(decided))
    }

    fn append(&mut self, decided: Vec<EventData>) {
        let change = Change::new(&self.state, decided, NOW).unwrap();
        self.records.extend(change.records);
        self.state = change.state;
    }

    fn end(&mut self, id: MatchId, outcome: Outcome, points: [Points; 2]) {
        let lost = |seat: &Seat| outcome != Outcome::Played && points[seat.index()] == Points::ZERO;
        let absent = Seat::all(2).filter(lost).collect();
        let ending = Ending { head: [0; 32].into(), outcome, points, absent };
        self.append(Vec::from_iter(self.state.record(id, &ending)));
    }

    /// The tables that the round is waiting for.
    fn awaited(&self) -> Vec<Seating> {
        let tables = self.state.rounds.last().into_iter().flat_map(|round| &round.tables);
        tables.filter(|it| it.points.is_none()).map(|it| it.seating).collect()
    }

    /// Ends every table of the round as a win for the lower number.
    fn play_round(&mut self) {
        for Seating { id, entrants: [first, second] } in self.awaited() {
            let points = [first < second, second < first].map(|won| Points::WIN.times(won.into()));
            self.end(id, Outcome::Played, points);
        }
    }

    fn export(&self) -> Value {
        let key = SigningKey::from_bytes(&[3; 32]);
        let sign = |message: &[u8]| Signature {
            key: key.verifying_key().to_bytes().into(),
            value: key.sign(message).to_bytes().into(),
        };
        let events = self.records.iter().map(|record| Event::read(record).unwrap()).collect();
        serde_json::to_value(TournamentExport::new(&self.state, events, sign)).unwrap()
    }
}

#[test]
fn an_impossible_start_says_why() {
    let refusal = |rounds, entrants| {
        let mut cup = Cup::open(terms(Format::Swiss, rounds, 2), entrants);
        cup.ask(ORGANISER, &Command::Start).unwrap_err().to_string()
    };
    assert!(refusal(None, 1).contains("needs 2 entrants to start, and this has 1"));
    assert!(
        refusal(Some(4), 4)
            .contains("4 rounds need as many opponents, and with 4 entrants each has 3")
    );
}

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
fn only_a_tournament_that_never_starts_expires() {
    let (cup, later) =
        (Cup::open(terms(Format::Swiss, None, 2), 2), NOW + std::time::Duration::from_hours(720));
    assert_eq!(cup.state.overdue(Timestamp::from_millis(later.millis() - 1)), None);
    assert_eq!(cup.state.overdue(later), Some(EventData::Aborted { reason: AbortReason::Expired }));
    assert_eq!(Cup::start(terms(Format::Swiss, None, 2), 2).state.overdue(later), None);
}
