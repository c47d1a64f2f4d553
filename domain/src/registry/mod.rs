//! All games behind one set of types, so that nothing else has to name a game.

mod register;
mod ruleset;
mod schema;
mod table;

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer};
use serde_json::Value;

pub(crate) use register::register;
pub use ruleset::{Options, Ruleset};
pub use table::Table;

use crate::bytes::serde_as_text;
use crate::game::{About, Card, Listing, RulesVersion};
pub use crate::games::{Effect, GameId, Move, View};
use crate::json::{self, Invalid};
use crate::strategy::Strategy;

/// A game that has its place in [`GameId`], [`Move`], [`View`] and [`Effect`].
pub trait Registered: Strategy {
    /// The game's id.
    const ID: GameId;

    /// The move, if it is one of this game's.
    fn own_move(play: Move) -> Option<Self::Move>;
    /// This game's move among those of all games.
    fn any_move(play: Self::Move) -> Move;
    /// This game's view among those of all games.
    fn any_view(view: Self::View) -> View;
    /// This game's effect among those of all games.
    fn any_effect(effect: Self::Effect) -> Effect;
}

/// Code that is generic over the game, to be run for a [`GameId`] known only at run time.
pub trait Visitor {
    /// What the code returns.
    type Output;

    /// Runs the code for `G`.
    fn visit<G: Registered>(self) -> Self::Output;
}

impl GameId {
    /// The game's title page.
    pub fn about(self) -> &'static About {
        struct GetAbout;
        impl Visitor for GetAbout {
            type Output = &'static About;
            fn visit<G: Registered>(self) -> Self::Output {
                G::ABOUT
            }
        }
        self.visit(GetAbout)
    }

    /// Every card of one edition.
    pub fn cards(self, version: RulesVersion) -> Vec<Card> {
        struct GetCards(RulesVersion);
        impl Visitor for GetCards {
            type Output = Vec<Card>;
            fn visit<G: Registered>(self) -> Self::Output {
                G::cards(self.0)
            }
        }
        self.visit(GetCards(version))
    }
}

/// An id that no game has.
#[derive(Debug, Clone, Copy, thiserror::Error)]
#[error("no such game; the games are {}", Listing(GameId::ALL))]
pub struct UnknownGame;

impl FromStr for GameId {
    type Err = UnknownGame;

    fn from_str(id: &str) -> Result<Self, UnknownGame> {
        Self::ALL.iter().copied().find(|game| game.as_str() == id).ok_or(UnknownGame)
    }
}

impl fmt::Display for GameId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

serde_as_text!(GameId);

impl Move {
    /// Reads a move of whichever game its `type` begins with.
    pub fn from_json(value: &Value) -> Result<Self, Invalid> {
        struct Read<'a>(&'a Value);
        impl Visitor for Read<'_> {
            type Output = Result<Move, Invalid>;
            fn visit<G: Registered>(self) -> Self::Output {
                json::read(self.0).map(G::any_move)
            }
        }
        let object = value.as_object().ok_or_else(|| Invalid::new("", "a move is an object"))?;
        let tag = object.get("type").and_then(Value::as_str).and_then(|tag| tag.split_once('.'));
        let (game, _) = tag.ok_or_else(|| Invalid::new("type", "expected `<game id>.<verb>`"))?;
        let game = game.parse::<GameId>().map_err(|error| Invalid::new("type", error.to_string()));
        game?.visit(Read(value))
    }
}

impl<'de> Deserialize<'de> for Move {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_json(&Value::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}
