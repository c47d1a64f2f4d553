//! Tournaments, driven as the server drives them but with endings that are made up.

mod appeals;
mod entries;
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
use crate::proof::{Signature, TournamentExport, TournamentLog};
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
        appeal_within: None,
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
        Self::open_in(Version::Two, terms, entrants)
    }

    fn open_in(version: Version, terms: Terms, entrants: u16) -> Self {
        let (id, terms) = ([7; 16].into(), terms.validated(version).unwrap().into());
        let version = (version == Version::Two).then_some(2);
        let data = EventData::Created { id, creator: player(0), terms, version };
        let created = Change::first(id, data, NOW).unwrap();
        let mut cup = Self { state: created.state, records: created.records };
        for number in 0..entrants {
            cup.ask(Caller::Player(player(number)), &Command::Join).unwrap();
        }
        cup
    }

    fn start(terms: Terms, entrants: u16) -> Self {
        Self::start_in(Version::Two, terms, entrants)
    }

    fn start_in(version: Version, terms: Terms, entrants: u16) -> Self {
        let mut cup = Self::open_in(version, terms, entrants);
        cup.ask(ORGANISER, &Command::Start).unwrap();
        cup
    }

    fn ask(&mut self, caller: Caller, command: &Command) -> Result<(), Refusal> {
        self.state.decide(caller, command, [9; 32].into()).map(|decided| self.append(decided))
    }

    fn leave(&mut self, number: u16) {
        self.ask(Caller::Player(player(number)), &Command::Leave).unwrap();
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
        tables.filter(|it| self.state.awaits(it)).map(|it| it.seating).collect()
    }

    /// Ends every table of the round as a win for the lower number.
    fn play_round(&mut self) {
        for Seating { id, entrants: [first, second] } in self.awaited() {
            let points = [first < second, second < first].map(|won| Points::WIN.times(won.into()));
            self.end(id, Outcome::Played, points);
        }
    }

    /// Ends the tables of `winner` in this round as their wins.
    fn win(&mut self, winner: u16, outcome: Outcome) {
        for Seating { id, entrants } in self.awaited() {
            if entrants.contains(&winner) {
                self.end(id, outcome, entrants.map(|it| Points::WIN.times((it == winner).into())));
            }
        }
    }

    fn verified(&self) -> View {
        TournamentLog::verify(&self.export(), None).unwrap().view()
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
    let advice = "needs 7 entrants to be sure of 4 rounds, and this has 5; wait for more, or hold a round robin";
    assert!(refusal(Some(4), 5).contains(advice));
    assert_eq!([1, 2, 3, 4, 5, 6, 7, 8].map(swiss::min_entrants), [2, 3, 4, 7, 7, 11, 11, 15]);
}

#[test]
fn only_a_tournament_that_never_starts_expires() {
    let (cup, later) =
        (Cup::open(terms(Format::Swiss, None, 2), 2), NOW + std::time::Duration::from_hours(720));
    assert_eq!(cup.state.overdue(Timestamp::from_millis(later.millis() - 1)), None);
    assert_eq!(cup.state.overdue(later), Some(EventData::Aborted { reason: AbortReason::Expired }));
    assert_eq!(Cup::start(terms(Format::Swiss, None, 2), 2).state.overdue(later), None);
}
