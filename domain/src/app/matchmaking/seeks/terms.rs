//! What a seek asks for.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use utoipa::ToSchema;

use crate::app::Result;
use crate::bytes::hex_bytes;
use crate::game::RulesVersion;
use crate::json::{self, Invalid};
use crate::matches::{Blueprint, Clock, JoinWithin, Plan, SeatRequest, Visibility};
use crate::player::PlayerId;
use crate::registry::{GameId, Options};

hex_bytes! {
    /// Stands for all seeks with equal terms.
    Pool, 32
}

/// The terms of the match that a seek is for.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct SeekTerms {
    pub game: GameId,
    /// The number of seats.
    pub players: u8,
    /// The edition of the rules.
    #[schema(value_type = u16, minimum = 1)]
    pub rules_version: RulesVersion,
    pub options: Options,
    pub clock: Clock,
    /// Whether the result changes ratings.
    pub rated: bool,
    pub join_within: JoinWithin,
}

impl SeekTerms {
    /// An unrated match for two under the game's newest rules. Those who seek want to play now, so
    /// the clock is two minutes a move.
    pub fn new(game: GameId) -> Self {
        let (options, join_within) = Default::default();
        let (rules_version, clock) =
            (game.about().newest_edition(), Clock { seconds_per_move: 120 });
        Self { game, players: 2, rules_version, options, clock, rated: false, join_within }
    }

    /// Checks the terms and fills in the options left out, so that equal terms have one pool.
    pub(crate) fn validated(mut self) -> Result<(Self, Pool), Invalid> {
        let sample = Blueprint::from(self.plan((0..self.players).map(|it| [it; 16].into())));
        let blame_players =
            |it: Invalid| if it.field == "seats" { Invalid::new("players", it.reason) } else { it };
        self.options = sample.check().map_err(blame_players)?;
        let pool = Pool(Sha256::digest(json::try_canonical(&self)?).into());
        Ok((self, pool))
    }

    /// The match of `players`, in the order of their seats.
    pub(crate) fn plan(&self, players: impl Iterator<Item = PlayerId>) -> Plan {
        Plan {
            game: self.game,
            rules_version: self.rules_version,
            options: self.options.clone(),
            seats: players.map(|player| SeatRequest::Invited { player }).collect(),
            visibility: Visibility::Public,
            rated: self.rated,
            clock: self.clock,
        }
    }
}
