//! The requests that start from outside: a deal, an export, or a match as one seat sees it.

use kharman_domain::app::Randomness;
use kharman_domain::game::{DealSeed, Dice, RulesVersion, Seat};
use kharman_domain::json::{self, Invalid};
use kharman_domain::matches::{Rejection, Seq};
use kharman_domain::proof;
use kharman_domain::registry::{GameId, Options, Ruleset, Table, View};
use kharman_infra::SystemRandomness;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::positions::{Positions, check_seat};
use super::{Operation, invalid};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Deal {
    game: GameId,
    players: Option<usize>,
    rules_version: Option<RulesVersion>,
    #[serde(default)]
    options: Options,
    seed: Option<DealSeed>,
}

impl Operation for Deal {
    fn run(self, positions: &mut Positions) -> Result<impl Serialize, Rejection> {
        let version = self.rules_version.unwrap_or(self.game.about().newest_edition());
        let players = self.players.unwrap_or(2);
        let rules = Ruleset::new(self.game, version, players, &self.options).map_err(|it| {
            if it.field == "seats" { Invalid::new("players", it.reason) } else { it }
        })?;
        positions.add(rules.deal(self.seed.map_or_else(random_seed, Ok)?), None)
    }
}

fn random_seed() -> Result<DealSeed, Rejection> {
    let mut seed = [0; 32];
    SystemRandomness.fill(&mut seed).map_err(|error| invalid("seed", error.to_string()))?;
    Ok(seed.into())
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Load {
    export: Value,
    at: Option<Seq>,
}

impl Operation for Load {
    fn run(self, positions: &mut Positions) -> Result<impl Serialize, Rejection> {
        let verified = proof::verify(&self.export, None);
        let log = verified.map_err(|error| invalid("export", error.to_string()))?.log;
        let state = log.fold(self.at)?;
        if self.at.is_some_and(|at| at != state.seq()) {
            return Err(invalid("at", format!("this match has events 1 to {}", log.records.len())));
        }
        let table = state.table().ok_or_else(|| invalid("at", "the cards were not dealt yet"))?;
        positions.add(table.clone(), None)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Imagine {
    r#match: Value,
    #[serde(default)]
    sample: u64,
}

/// The fields of a `Match` answer that its position follows from.
#[derive(Deserialize)]
struct Seen {
    game: GameId,
    rules_version: RulesVersion,
    options: Options,
    seats: Vec<IgnoredAny>,
    seat: Option<Seat>,
    view: Option<Value>,
}

impl Operation for Imagine {
    fn run(self, positions: &mut Positions) -> Result<impl Serialize, Rejection> {
        let in_match = |invalid: Invalid| invalid.under("match");
        let seen: Seen = json::read(&self.r#match).map_err(in_match)?;
        let table = seen.imagine(self.sample).map_err(in_match)?;
        check_seat(&table, seen.seat)?;
        let seat = seen.seat.filter(|&seat| table.to_move().contains(seat));
        positions.add(table, seat)
    }
}

impl Seen {
    fn imagine(&self, sample: u64) -> Result<Table, Invalid> {
        let rules = Ruleset::new(self.game, self.rules_version, self.seats.len(), &self.options)?;
        let view = self.view.as_ref().ok_or_else(|| Invalid::new("", "this match has not started"));
        let view = view.and_then(|view| View::from_json(self.game, view));
        view.and_then(|it| it.imagine(&rules, &mut Dice::new(sample)))
            .map_err(|it| it.under("view"))
    }
}
