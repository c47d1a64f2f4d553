//! A game with its edition, player count and options settled.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{GameId, Registered, Table, Visitor};
use crate::game::{Deal, DealSeed, Dealer, Dice, Imagine, RulesVersion, Setup, imagine};
use crate::json::{self, Invalid};

/// A match's options, as one flat object whatever the game.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options(BTreeMap<String, Value>);

impl Options {
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.0.iter()
    }

    pub(crate) fn read<G: Registered>(&self) -> Result<G::Options, Invalid> {
        let object = Value::Object(self.0.clone().into_iter().collect());
        json::read(&object).map_err(|invalid| invalid.under("options"))
    }
}

/// All that is needed to deal, but the seed. It is valid once built.
#[derive(Clone)]
pub struct Ruleset {
    game: GameId,
    version: RulesVersion,
    players: u8,
    options: Options,
    deal: Arc<dyn Fn(&mut Dealer) -> Table + Send + Sync>,
}

impl Ruleset {
    /// Checks a choice of rules, and fills in the options left out.
    pub fn new(
        game: GameId,
        version: RulesVersion,
        players: usize,
        options: &Options,
    ) -> Result<Self, Invalid> {
        let about = game.about();
        if about.rulebook(version).is_none() {
            let reason =
                format!("the latest rules of {game} are version {}", about.rulebooks.len());
            return Err(Invalid::new("rules_version", reason));
        }
        let Some(players) = u8::try_from(players).ok().filter(|n| about.players.contains(n)) else {
            let (min, max) = (about.players.start(), about.players.end());
            return Err(Invalid::new("seats", format!("{game} is for {min} to {max} players")));
        };
        game.visit(Settle(Setup { players, rules_version: version, options }))
    }

    /// The game.
    pub const fn game(&self) -> GameId {
        self.game
    }

    /// The edition of its rules.
    pub const fn version(&self) -> RulesVersion {
        self.version
    }

    /// The number of seats.
    pub const fn players(&self) -> u8 {
        self.players
    }

    /// The options, defaults included.
    pub const fn options(&self) -> &Options {
        &self.options
    }

    /// The opening position for a seed.
    pub fn deal(&self, seed: DealSeed) -> Table {
        (self.deal)(&mut Dealer::new(seed))
    }

    /// The rules as `G` takes them.
    pub(crate) fn setup<G: Registered>(&self) -> Result<Setup<G::Options>, Invalid> {
        if G::ID != self.game {
            return Err(Invalid::new("game", format!("expected {}, not {}", self.game, G::ID)));
        }
        Ok(Setup {
            players: self.players,
            rules_version: self.version,
            options: self.options.read::<G>()?,
        })
    }

    pub(crate) fn imagine<G: Registered + Imagine>(
        &self,
        view: &G::View,
        dice: &mut Dice,
    ) -> Result<Table, Invalid> {
        let position = imagine::<G>(self.setup::<G>()?, view, dice);
        let reason = || Invalid::new("", "no position under these rules looks like this");
        Ok(Table::new(position.ok_or_else(reason)?, self.players))
    }

    /// The order of every deck for a seed.
    pub(crate) fn decks(&self, seed: DealSeed) -> Deal {
        let mut dealer = Dealer::recording(seed);
        (self.deal)(&mut dealer);
        dealer.into_record()
    }
}

impl fmt::Debug for Ruleset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} v{} for {} with {:?}", self.game, self.version, self.players, self.options)
    }
}

struct Settle<'a>(Setup<&'a Options>);

impl Visitor for Settle<'_> {
    type Output = Result<Ruleset, Invalid>;

    fn visit<G: Registered>(self) -> Self::Output {
        let Setup { players, rules_version, options } = self.0;
        let setup = Setup { players, rules_version, options: options.read::<G>()? };
        let filled = serde_json::to_value(setup.options).and_then(serde_json::from_value);
        Ok(Ruleset {
            game: G::ID,
            version: rules_version,
            players,
            options: filled.map_err(|error| Invalid::new("options", error.to_string()))?,
            deal: Arc::new(move |dealer| Table::new(G::deal(setup, dealer), players)),
        })
    }
}
