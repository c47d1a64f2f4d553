//! How a bot chooses a move. It is generic over the game, so the registry can build on it.

pub(crate) mod hindsight;
mod knowledge;
mod search;

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use knowledge::Knowledge;

use crate::game::{Dice, Game, Seat};

/// The know-how that a game lends to its bots.
///
/// Every method is called on a position sampled from [`Knowledge`], never on the true one.
pub trait Strategy: Game {
    /// How many moves `hard` may play out in thought for one decision.
    const THINKING: u32;

    /// After how many moves a playout stops and is judged by [`Strategy::prospects`].
    const HORIZON: u32 = u32::MAX;

    /// How many of the most appealing moves are worth playouts.
    const CANDIDATES: usize = 12;

    /// What being ahead is worth to `hard` on top of the lead itself, in hundredths of a point.
    const WINNING: i32 = 200;

    /// How many times longer than in most games [`Strategy::appeal`] takes. A review makes that
    /// many times fewer playouts, to be done in time.
    const SLOWNESS: usize = 1;

    /// How much a sensible player likes a legal move. `medium` plays its favourite, and so do the
    /// rivals in `hard`'s playouts, so this must be quick.
    fn appeal(&self, seat: Seat, play: Self::Move) -> i32;

    /// What `hard` goes by instead of [`Strategy::appeal`] for its own seat, both to pick its
    /// candidates and to play on from them.
    fn keen_appeal(&self, seat: Seat, play: Self::Move) -> i32 {
        self.appeal(seat, play)
    }

    /// Whether a legal move comes to the same as an earlier one in the list, so that `hard` need
    /// not try it.
    fn is_redundant(&self, _seat: Seat, _play: Self::Move) -> bool {
        false
    }

    /// How well a seat stands, in hundredths of a point.
    fn prospects(&self, seat: Seat) -> i32 {
        100 * self.score(seat)
    }
}

/// How well a bot plays.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = BotLevel)]
pub enum Level {
    /// Plays at random.
    Easy,
    /// Follows rules of thumb.
    Medium,
    /// Plays each candidate move out over many possible deals.
    Hard,
}

impl Level {
    /// Every level, the easiest first.
    pub(crate) const ALL: [Self; 3] = [Self::Easy, Self::Medium, Self::Hard];

    /// Picks one of a seat's legal `moves`.
    pub fn choose<G: Strategy>(
        self,
        knowledge: &Knowledge<'_, G>,
        moves: &[G::Move],
        dice: &mut Dice,
    ) -> Option<G::Move> {
        match self {
            Self::Easy => dice.pick(moves),
            _ if moves.len() < 2 => moves.first().copied(),
            Self::Medium => favourite(&knowledge.imagine(dice), knowledge.seat(), moves, dice),
            Self::Hard => search::best(knowledge, moves, dice),
        }
    }

    const fn as_str(self) -> &'static str {
        match self {
            Self::Easy => "easy",
            Self::Medium => "medium",
            Self::Hard => "hard",
        }
    }
}

/// The most appealing move, with ties broken at random.
fn favourite<G: Strategy>(
    position: &G,
    seat: Seat,
    moves: &[G::Move],
    dice: &mut Dice,
) -> Option<G::Move> {
    favourite_by(moves, dice, |play| position.appeal(seat, play))
}

fn favourite_by<M: Copy>(moves: &[M], dice: &mut Dice, appeal: impl Fn(M) -> i32) -> Option<M> {
    if let [only] = moves {
        return Some(*only);
    }
    moves.iter().copied().max_by_key(|&play| (appeal(play), dice.roll()))
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// A name that no [`Level`] has.
#[derive(Debug, Clone, Copy, thiserror::Error)]
#[error("the levels are easy, medium and hard")]
pub struct UnknownLevel;

impl FromStr for Level {
    type Err = UnknownLevel;

    fn from_str(name: &str) -> Result<Self, UnknownLevel> {
        Self::ALL.into_iter().find(|level| level.as_str() == name).ok_or(UnknownLevel)
    }
}
