//! A player's matches and wins against each sort of opponent.

use serde::Serialize;
use utoipa::ToSchema;

use crate::bot::Level;
use crate::matches::{Match, Occupant};
use crate::player::PlayerId;
use crate::registry::GameId;

/// Who sat in the other seat: a bot of this level, or else a person.
pub type Opponent = Option<Level>;

/// Some matches, and how many of them were won.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, ToSchema)]
pub struct Tally {
    /// The matches finished.
    pub matches: u32,
    /// Those ranked first in, alone or not.
    pub wins: u32,
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.matches += other.matches;
        self.wins += other.wins;
    }
}

/// How a player has fared in public, unseeded matches of two seats.
#[derive(Debug, PartialEq, Eq, Serialize, ToSchema)]
#[schema(as = PlayerRecord)]
pub struct Records {
    pub(crate) game: GameId,
    /// Against other players.
    pub(crate) people: Tally,
    /// Against each level of bot, the easiest first.
    pub(crate) bots: Vec<BotRecord>,
}

/// How a player has fared against one level of bot.
#[derive(Debug, PartialEq, Eq, Serialize, ToSchema)]
pub(crate) struct BotRecord {
    pub(crate) level: Level,
    #[serde(flatten)]
    pub(crate) tally: Tally,
}

impl Records {
    pub(crate) fn new(game: GameId, tallies: &[(Opponent, Tally)]) -> Self {
        let against = |opponent| {
            tallies.iter().find(|it| it.0 == opponent).map(|it| it.1).unwrap_or_default()
        };
        let bots = Level::ALL.map(|level| BotRecord { level, tally: against(Some(level)) });
        Self { game, people: against(None), bots: bots.into() }
    }

    /// What a published match adds to each player's record. Playing oneself adds nothing, and nor
    /// does a match that a suspension decided.
    pub(crate) fn entries(state: &Match) -> Vec<(PlayerId, Opponent, Tally)> {
        let seats = state.seats().map(|seat| state.occupant(seat));
        let ranks = state.result().into_iter().flat_map(|result| result.ranks.iter().copied());
        let [one, other] = seats.zip(ranks).collect::<Vec<_>>()[..] else { return Vec::new() };
        if state.creation().seed.is_some() || one.0 == other.0 || state.has_suspension() {
            return Vec::new();
        }
        let entry = |((own, rank), (opposite, _)): ((Occupant, u8), _)| {
            let opponent = if let Occupant::Bot { level } = opposite { Some(level) } else { None };
            Some((own.player()?, opponent, Tally { matches: 1, wins: (rank == 1).into() }))
        };
        [(one, other), (other, one)].into_iter().filter_map(entry).collect()
    }
}
