//! What can happen in a match.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::chain::{Entropy, EventHash};
use super::{Creation, Seq};
use crate::game::{Seat, Viewer};
use crate::player::PlayerId;
use crate::registry::{Effect, Move};
use crate::time::Timestamp;

/// One entry of a match's log, with what it caused.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Event {
    pub seq: Seq,
    /// Never earlier than the event before.
    pub at: Timestamp,
    pub data: EventData,
    pub hash: EventHash,
    /// What a move did, worked out by the rules; enough to narrate the match.
    pub effects: Vec<Effect>,
    /// The event in sentences, for a move one for each effect. Present only if `lang` is given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<Vec<String>>,
}

impl Event {
    /// The event as `viewer` may see it, then and for ever after.
    pub fn seen_by(&self, viewer: Viewer) -> Self {
        let mut data = self.data.clone();
        match &mut data {
            EventData::MatchCreated(creation) if viewer != Viewer::Omniscient => {
                creation.seed = None;
            }
            EventData::MovePlayed { seat, play } if !viewer.sees(*seat) => {
                play.take_if(|play| play.is_secret());
            }
            _ => {}
        }
        let effects = self.effects.iter().map(|effect| effect.seen_by(viewer)).collect();
        Self { data, effects, text: None, ..*self }
    }
}

/// What happened.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub enum EventData {
    /// The match was created. Always the first event.
    MatchCreated(Box<Creation>),
    /// A player took a seat.
    PlayerJoined {
        seat: Seat,
        player: PlayerId,
        #[serde(skip_serializing_if = "Option::is_none")]
        entropy: Option<Entropy>,
    },
    /// A player gave up a seat or an invitation, and the seat is open.
    PlayerLeft { seat: Seat, player: PlayerId },
    /// The last seat filled, and the cards were dealt.
    MatchStarted {},
    /// A seat moved.
    MovePlayed {
        seat: Seat,
        /// Left out if part of it is secret from the viewer; `effects` tell the rest.
        #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
        play: Option<Move>,
    },
    /// A seat's player is out, and an easy bot plays the seat on.
    SeatForfeited { seat: Seat, reason: ForfeitReason },
    /// The match is over, with no result.
    MatchAborted { reason: AbortReason },
    /// The match is over, with this result.
    MatchFinished {
        /// Each seat's score.
        scores: Vec<i32>,
        /// Each seat's rank from 1.
        #[schema(value_type = Vec<u32>)]
        ranks: Vec<u8>,
        reason: FinishReason,
    },
}

impl EventData {
    /// The seat from which the command that caused this event is answered.
    pub(crate) const fn acting_seat(&self) -> Option<Seat> {
        match *self {
            Self::PlayerJoined { seat, .. }
            | Self::MovePlayed { seat, .. }
            | Self::SeatForfeited { seat, .. } => Some(seat),
            _ => None,
        }
    }
}

/// Why a seat was forfeited.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ForfeitReason {
    /// Its player resigned or was erased.
    Resigned,
    /// Its deadline passed.
    Timeout,
}

/// Why a match has no result.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum AbortReason {
    /// Its creator called it off before the start.
    Creator,
    /// The operator called it off.
    Operator,
    /// A player left or declined a private match.
    Declined,
    /// It stayed open for seven days.
    Expired,
    /// Every seat forfeited.
    Abandoned,
}

/// How a match came to its result.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum FinishReason {
    /// The game was played to its end.
    Completed,
    /// All seats but one forfeited.
    Forfeit,
}
