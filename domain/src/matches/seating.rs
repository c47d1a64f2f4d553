//! Who sits where.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::chain::Entropy;
use super::{ForfeitReason, Seq};
use crate::bot::Level;
use crate::player::PlayerId;
use crate::signature::PublicKey;
use crate::time::Timestamp;

/// Who should take a seat of a new match.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum SeatRequest {
    /// The creator, at once.
    Me {},
    /// Whoever joins first.
    Open {},
    /// One player, who must still join.
    Invited { player: PlayerId },
    /// A bot.
    Bot { level: Level },
}

impl SeatRequest {
    pub(super) const fn by(self, creator: PlayerId) -> Occupant {
        match self {
            Self::Me {} => Occupant::Player { player: creator },
            Self::Open {} => Occupant::Open {},
            Self::Invited { player } => Occupant::Invited { player },
            Self::Bot { level } => Occupant::Bot { level },
        }
    }
}

/// Who has a seat.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Occupant {
    /// Nobody yet.
    Open {},
    /// Nobody yet, but it is kept for this player.
    Invited { player: PlayerId },
    /// A player.
    Player { player: PlayerId },
    /// A bot.
    Bot { level: Level },
}

impl Occupant {
    /// The player who holds the seat or is invited to it.
    pub const fn player(self) -> Option<PlayerId> {
        match self {
            Self::Invited { player } | Self::Player { player } => Some(player),
            Self::Open {} | Self::Bot { .. } => None,
        }
    }

    pub(crate) const fn is_bot(self) -> bool {
        matches!(self, Self::Bot { .. })
    }

    pub(super) const fn is_present(self) -> bool {
        matches!(self, Self::Player { .. } | Self::Bot { .. })
    }
}

/// All that a match knows about one seat, apart from the game.
#[derive(Debug, Clone, Copy)]
pub(super) struct Chair {
    pub(super) occupant: Occupant,
    pub(super) entropy: Option<Entropy>,
    pub(super) signing_key: Option<PublicKey>,
    pub(super) forfeit: Option<ForfeitReason>,
    /// Whether its time ran out before it had made any move.
    pub(super) never_showed: bool,
    /// The seat's own last move, or else the event at which its player sat down.
    pub(super) last_act: Seq,
    /// The later of the seat's own last move and the event that put it into `to_move`.
    pub(super) decision: (Seq, Timestamp),
    pub(super) moves: u32,
    pub(super) signed_moves: u32,
}

impl Chair {
    pub(super) fn new(occupant: Occupant) -> Self {
        Self {
            occupant,
            entropy: None,
            signing_key: None,
            forfeit: None,
            last_act: Seq::FIRST,
            never_showed: false,
            decision: Default::default(),
            moves: 0,
            signed_moves: 0,
        }
    }

    /// The bot that plays this seat, if no person does.
    pub(super) const fn bot(&self) -> Option<Level> {
        match self.occupant {
            Occupant::Bot { level } => Some(level),
            _ if self.forfeit.is_some() => Some(Level::Easy),
            _ => None,
        }
    }
}

impl Default for Chair {
    fn default() -> Self {
        Self::new(Occupant::Open {})
    }
}
