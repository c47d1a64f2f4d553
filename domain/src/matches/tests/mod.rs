//! Given events, when a command or a time, then events or a rejection.

mod clocks;
mod play;
mod ratings;
mod seating;
mod turns;

use std::time::Duration;

use serde_json::{Value, json};

use super::*;
use crate::game::{Dice, Seat, Seats};
use crate::matches::chain::Secret;
use crate::player::{Caller, PlayerId};
use crate::registry::{GameId, Move, Options};
use crate::time::Timestamp;

pub(crate) const ME: SeatRequest = SeatRequest::Me {};
pub(crate) const OPEN: SeatRequest = SeatRequest::Open {};

/// Player 0 creates every match.
pub(crate) fn player(number: u8) -> PlayerId {
    [number; 16].into()
}

pub(crate) fn seat(number: u8) -> Seat {
    number.try_into().unwrap()
}

pub(crate) fn terms(game: &str, seats: &[SeatRequest]) -> Blueprint {
    Blueprint {
        game: game.parse().unwrap(),
        rules_version: 1,
        options: Options::default(),
        seats: seats.to_vec(),
        visibility: Visibility::Public,
        rated: false,
        clock: Clock { seconds_per_move: 100 },
        seed: None,
        fork: None,
        join_within: None,
        signing_key: None,
    }
}

/// A match, its log, and a clock that moves only when told to.
pub(crate) struct Scene {
    pub(crate) state: Match,
    pub(crate) log: Log,
    pub(crate) now: Timestamp,
}

/// The `data` of the events that were appended, as JSON.
type Outcome = Result<Vec<Value>, Rejection>;

impl Scene {
    pub(crate) fn new(terms: Blueprint) -> Self {
        Self::made_by(player(0), terms)
    }

    fn made_by(creator: PlayerId, terms: Blueprint) -> Self {
        let (id, secret) = (MatchId::from([7; 16]), Secret::from([9; 32]));
        let now = Timestamp::from_millis(1_900_000_000_000);
        let creation = terms.settle(id, creator, &secret).unwrap();
        let Change { state, records, .. } = Change::create(creation, secret, now, &[]).unwrap();
        Self { state, log: Log { id, secret, records }, now }
    }

    /// A started match in which player N holds seat N.
    pub(crate) fn seated(game: &str, players: u8) -> Self {
        Self::seated_on(terms(game, &vec![OPEN; players.into()]))
    }

    fn seated_on(terms: Blueprint) -> Self {
        let players = terms.seats.len().try_into().unwrap();
        let mut scene = Self::new(terms);
        for number in 0..players {
            let entropy = Some([number; 32].into());
            scene
                .when(
                    number,
                    Command::Join { seat: None, with: Joining { entropy, signing_key: None } },
                )
                .unwrap();
        }
        scene
    }

    pub(crate) fn when(&mut self, number: u8, command: Command) -> Outcome {
        let decided = self.state.decide(Caller::Player(player(number)), command)?;
        Ok(self.append(decided))
    }

    fn join(&mut self, number: u8) -> Outcome {
        self.when(number, Command::JOIN)
    }

    pub(crate) fn resign(&mut self, number: u8) -> Outcome {
        self.when(number, Command::resign(None))
    }

    /// Makes the first legal move of the seat, or else tries that of a seat that has one.
    fn play(&mut self, number: u8, expected_seq: Option<Seq>) -> Outcome {
        let mut movers = [seat(number)].into_iter().chain(self.state.to_move().iter());
        let play = movers.find_map(|it| self.legal_moves(it).first().copied()).unwrap();
        self.when(number, Command::Play { seat: None, play, expected_seq, signature: None })
    }

    pub(crate) fn legal_moves(&self, seat: Seat) -> Vec<Move> {
        self.state.table().unwrap().legal_moves(seat)
    }

    /// Makes one random move, unless the match is over.
    pub(crate) fn step(&mut self, dice: &mut Dice) -> bool {
        let Some(seat) = self.state.to_move().first() else { return false };
        let moves = self.legal_moves(seat);
        let play = moves[dice.below(moves.len())];
        self.append(vec![EventData::moved(seat, play)]);
        true
    }

    pub(crate) fn wait(&mut self, seconds: u64) -> Vec<Value> {
        self.now = self.now + Duration::from_secs(seconds);
        self.append(self.state.overdue(self.now))
    }

    fn append(&mut self, decided: Vec<EventData>) -> Vec<Value> {
        let Change { state, records, events } =
            Change::new(&self.state, decided, self.now, &[]).unwrap();
        self.state = state;
        self.log.records.extend(records);
        events.iter().map(|event| json!(event.data)).collect()
    }
}

fn types(events: &[Value]) -> Vec<&str> {
    events.iter().map(|event| event["type"].as_str().unwrap()).collect()
}

/// The defaults, and then each option at each of its values, or at its least.
fn each_option(game: GameId) -> impl Iterator<Item = Options> {
    let settings = game.about().options.iter().flat_map(|option| {
        let values = match (option.values, option.min) {
            ([], Some(least)) => vec![json!(least)],
            ([], None) => vec![json!(true)],
            (values, _) => values.iter().map(|value| json!(value.id)).collect(),
        };
        values.into_iter().map(|value| json!({option.id: value}))
    });
    [json!({})].into_iter().chain(settings).map(|it| serde_json::from_value(it).unwrap())
}

#[test]
fn folding_the_log_gives_the_live_state_at_every_event_of_every_game() {
    let revealed = |state: &Match| {
        let sight = Sight { seat: state.to_move().first(), reveal: true };
        json!(state.snapshot(state.viewpoint(Caller::Operator, sight, Seats::NONE).unwrap(), &[]))
    };
    for &game in GameId::ALL {
        let counts = game.about().players.clone();
        for (players, options) in counts.flat_map(|n| each_option(game).map(move |it| (n, it))) {
            let seats = vec![OPEN; players.into()];
            let mut scene = Scene::seated_on(Blueprint { options, ..terms(game.as_str(), &seats) });
            let mut dice = Dice::from_hash([players; 32]);
            let mut live = Vec::new();
            while scene.step(&mut dice) {
                live.push((scene.state.seq(), revealed(&scene.state)));
            }
            let mut folded = std::collections::BTreeMap::new();
            scene.log.replay(None, |state, it| _ = folded.insert(it.seq, revealed(state))).unwrap();
            for (seq, snapshot) in &live {
                assert_eq!(&folded[seq], snapshot, "{game} for {players} at {seq}");
            }
            assert_eq!(revealed(&scene.log.fold(None).unwrap()), revealed(&scene.state));
            assert_eq!(scene.state.status(), Status::Finished);
        }
    }
}

#[test]
fn a_stored_move_is_applied_even_if_the_rules_would_refuse_it() {
    let mut scene = Scene::seated("orchard", 2);
    let play = Move::from_json(&json!({"type": "orchard.sell", "color": "red"})).ok();
    scene.append(vec![EventData::MovePlayed { seat: seat(1), play, signed: None }]);
    assert_eq!(scene.log.fold(None).unwrap().seq(), scene.state.seq());
}

#[test]
fn an_event_of_an_unknown_type_makes_the_log_unreadable_from_there() {
    let mut scene = Scene::seated("orchard", 2);
    scene.log.records[2].data = r#"{"type":"match_paused"}"#.to_owned();
    assert_eq!(scene.log.fold(None).unwrap_err(), Unreadable(scene.log.records[2].seq));
}
