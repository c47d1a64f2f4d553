//! Whole legal matches, worked out beforehand so that the client need not think or read.

use anyhow::{Context, Result, bail};
use kharman_domain::bot::Level;
use kharman_domain::game::{DealSeed, Dice, RulesVersion, Seat};
use kharman_domain::registry::{GameId, Move, Options, Ruleset};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

/// Every release knows this edition of each game.
const EDITION: RulesVersion = 1;

/// How far a match is played.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Length {
    Whole,
    Moves(usize),
}

/// One request to `moves` or to `turns`.
pub(crate) struct Step {
    pub(crate) seat: Seat,
    pub(crate) body: String,
    pub(crate) moves: usize,
}

/// A seeded match, as the bodies of its requests.
pub(crate) struct Script {
    /// They make a public match, whose other seats are open.
    pub(crate) terms: Value,
    /// The `seq` of `match_started`, after the creation and the joins.
    pub(crate) start: usize,
    pub(crate) length: Length,
    pub(crate) moves: Vec<Step>,
    /// The same moves as whole turns.
    pub(crate) turns: Vec<Step>,
}

impl Script {
    /// Different deals of each game in turn, for two.
    pub(crate) fn many(games: &[GameId]) -> Result<Vec<Self>> {
        games.iter().cycle().zip(0..512).map(|(&game, number)| Self::new(game, number)).collect()
    }

    pub(crate) fn new(game: GameId, number: u64) -> Result<Self> {
        Self::seated(&rules(game, 2)?, number, Length::Whole)
    }

    pub(crate) fn several(count: usize, rules: &Ruleset, length: Length) -> Result<Vec<Self>> {
        (0..).take(count).map(|number| Self::seated(rules, number, length)).collect()
    }

    pub(crate) fn seated(rules: &Ruleset, number: u64, length: Length) -> Result<Self> {
        let (seed, played) = deal(rules, number, length)?;
        let mut terms = open_terms(rules);
        terms["seed"] = json!(seed);
        let start = usize::from(rules.players()) + 1;
        let moves = played.iter().zip(start..).map(|(&(seat, play), seq)| Step {
            seat,
            body: json!({"move": play, "expected_seq": seq}).to_string(),
            moves: 1,
        });
        let (mut turns, mut seq) = (Vec::new(), start);
        for turn in played.chunk_by(|one, next| one.0 == next.0).flat_map(|it| it.chunks(32)) {
            let plays: Vec<_> = turn.iter().map(|(_, play)| play).collect();
            let body = json!({"moves": plays, "expected_seq": seq}).to_string();
            turns.push(Step { seat: turn[0].0, body, moves: turn.len() });
            seq += turn.len();
        }
        Ok(Self { terms, start, length, moves: moves.collect(), turns })
    }
}

/// The terms of an unseeded public match. They name what releases have different defaults for.
pub(crate) fn terms(game: GameId, seats: &[Value]) -> Value {
    json!({"game": game, "rules_version": EDITION, "visibility": "public", "seats": seats})
}

/// Orchard, with its creator in both seats.
pub(crate) fn hot_seat_terms() -> Value {
    terms(GameId::Orchard, &[json!({"kind": "me"}), json!({"kind": "me"})])
}

/// The creator has the first seat, and the others are open.
pub(crate) fn open_terms(rules: &Ruleset) -> Value {
    let mut seats = vec![json!({"kind": "open"}); rules.players().into()];
    seats[0] = json!({"kind": "me"});
    terms(rules.game(), &seats)
}

pub(crate) fn rated_terms(rules: &Ruleset) -> Value {
    let mut terms = open_terms(rules);
    terms["rated"] = true.into();
    terms
}

/// A game for as near to this many seats as it allows.
pub(crate) fn rules(game: GameId, seats: u8) -> Result<Ruleset> {
    let allowed = &game.about().players;
    let seats = seats.clamp(*allowed.start(), *allowed.end());
    Ok(Ruleset::new(game, EDITION, seats.into(), &Options::default())?)
}

/// A seed, and moves that are legal on its deal.
fn deal(rules: &Ruleset, number: u64, length: Length) -> Result<(DealSeed, Vec<(Seat, Move)>)> {
    let mut dice = Dice::new(number);
    for _ in 0..1000 {
        let seed = DealSeed::from(<[u8; 32]>::from(Sha256::digest(dice.roll().to_be_bytes())));
        let mut moves = playout(rules, seed, &mut dice)?;
        match length {
            Length::Whole => {}
            Length::Moves(count) if count < moves.len() => moves.truncate(count),
            Length::Moves(_) => continue,
        }
        return Ok((seed, moves));
    }
    bail!("no match of {rules:?} is long enough")
}

/// `medium` bots stack and sell all that they can, as the peers' players do.
fn playout(rules: &Ruleset, seed: DealSeed, dice: &mut Dice) -> Result<Vec<(Seat, Move)>> {
    let (mut table, mut moves) = (rules.deal(seed), Vec::new());
    while let Some(seat) = table.to_move().first() {
        let play = table.bot_move(seat, Level::Medium, dice).context("a bot found no move")?;
        table.apply(seat, play, None);
        moves.push((seat, play));
    }
    Ok(moves)
}
