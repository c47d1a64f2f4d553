//! Seeded matches under every edition, player count and option.

use kharman_domain::bot::{Knowledge, Level};
use kharman_domain::game::{DealSeed, Dealer, Dice, RulesVersion, Seat, Setup, Silent, Viewer};
use kharman_domain::registry::{GameId, Registered, Ruleset};
use serde_json::{Map, Value, json};

/// Far more than any match needs.
const MAX_MOVES: usize = 5_000;

/// A position, and the move that is about to be played in it.
pub(crate) struct Step<G: Registered> {
    pub(crate) version: RulesVersion,
    pub(crate) players: u8,
    pub(crate) position: G,
    pub(crate) seat: Seat,
    pub(crate) play: G::Move,
}

impl<G: Registered> Step<G> {
    pub(crate) fn after(&self) -> G {
        let mut position = self.position;
        position.apply(self.seat, self.play, &mut Silent);
        position
    }

    pub(crate) fn viewers(&self) -> impl Iterator<Item = Viewer> + use<G> {
        Seat::all(self.players).map(Viewer::Seat).chain([Viewer::Spectator])
    }
}

pub(crate) fn legal_moves<G: Registered>(position: &G, seat: Seat) -> Vec<G::Move> {
    let mut moves = Vec::new();
    position.legal_moves(seat, &mut moves);
    moves
}

pub(crate) fn seed(dice: &mut Dice) -> DealSeed {
    std::array::from_fn(|_| dice.roll().to_le_bytes()[0]).into()
}

/// Each edition of each game.
pub(crate) fn editions() -> impl Iterator<Item = (GameId, RulesVersion)> {
    GameId::ALL.iter().flat_map(|&game| game.about().rules_versions().map(move |it| (game, it)))
}

/// Every combination of the options that the catalogue describes.
pub(crate) fn option_sets<G: Registered>() -> Vec<Value> {
    let mut sets = vec![Map::new()];
    for option in G::ABOUT.options {
        let values = match (option.values, option.min.zip(option.max)) {
            ([], Some((min, max))) => vec![Value::Null, json!(min), json!(max / 4), json!(max)],
            ([], None) => vec![json!(false), json!(true)],
            (values, _) => values.iter().map(|value| json!(value.id)).collect(),
        };
        let with = |set: &Map<_, _>, value: &Value| {
            let mut set = set.clone();
            set.extend((!value.is_null()).then(|| (option.id.to_owned(), value.clone())));
            set
        };
        sets = sets.iter().flat_map(|set| values.iter().map(|value| with(set, value))).collect();
    }
    sets.into_iter().map(Value::Object).collect()
}

/// Every edition, with every player count and every set of options.
pub(crate) fn rulesets<G: Registered>() -> Vec<Ruleset> {
    let mut rulesets = Vec::new();
    for version in G::ABOUT.rules_versions() {
        for players in G::ABOUT.players.clone() {
            for options in option_sets::<G>() {
                let options = serde_json::from_value(options).unwrap();
                rulesets.push(Ruleset::new(G::ID, version, players.into(), &options).unwrap());
            }
        }
    }
    rulesets
}

/// At least `count` whole matches, spread over every setup. Random play wanders into odd corners
/// and sensible play reaches the late game, so the two take turns.
pub(crate) fn matches<G: Registered>(count: usize) -> Vec<Vec<Step<G>>> {
    let (all, mut dice) = (rulesets::<G>(), Dice::new(1));
    let spread = all.iter().cycle().take(count.max(all.len()));
    let played = spread.map(|rules| {
        let options = serde_json::from_value(json!(rules.options())).unwrap();
        play(Setup { players: rules.players(), rules_version: rules.version(), options }, &mut dice)
    });
    played.collect()
}

pub(crate) fn steps<G: Registered>(count: usize) -> impl Iterator<Item = Step<G>> {
    matches(count).into_iter().flatten()
}

fn play<G: Registered>(setup: Setup<G::Options>, dice: &mut Dice) -> Vec<Step<G>> {
    let (version, players) = (setup.rules_version, setup.players);
    let mut position = G::deal(setup, &mut Dealer::new(seed(dice)));
    let sense = dice.below(4);
    let mut steps = Vec::new();
    while let Some(seat) = dice.pick(&position.to_move().iter().collect::<Vec<_>>()) {
        assert!(steps.len() < MAX_MOVES, "play does not end: {position:?}");
        let level = if dice.below(4) < sense { Level::Medium } else { Level::Easy };
        let knowledge = Knowledge::new(&position, seat, players);
        let play = level.choose(&knowledge, &legal_moves(&position, seat), dice).unwrap();
        steps.push(Step { version, players, position, seat, play });
        position.apply(seat, play, &mut Silent);
    }
    steps
}
