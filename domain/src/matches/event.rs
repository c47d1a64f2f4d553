//! What can happen in a match.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::chain::{Entropy, EventHash};
use super::{Creation, Seq, Signed};
use crate::game::{Seat, Viewer};
use crate::player::{PlayerId, TokenId};
use crate::registry::{Effect, Move};
use crate::signature::PublicKey;
use crate::time::Timestamp;

/// One entry of a match's log, with what it caused.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Event {
    pub seq: Seq,
    /// Never earlier than the event before.
    pub at: Timestamp,
    pub data: EventData,
    pub hash: EventHash,
    /// The token that made the event. It is outside the hash, and only its player and the operator
    /// are shown it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<TokenId>,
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
            // A signature would let a rival test guesses of a secret move.
            EventData::MovePlayed { seat, play, signed } if !viewer.sees(*seat) => {
                play.take_if(|play| play.is_secret());
                *signed = None;
            }
            EventData::SeatForfeited { seat, signed, .. } if !viewer.sees(*seat) => *signed = None,
            _ => {}
        }
        let effects = self.effects.iter().map(|effect| effect.seen_by(viewer)).collect();
        Self { data, effects, token: None, text: None, ..*self }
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
        /// The key with which the seat signs.
        #[serde(skip_serializing_if = "Option::is_none")]
        signing_key: Option<PublicKey>,
    },
    /// A player gave up a seat or an invitation. If it was kept for them, an abort follows.
    PlayerLeft { seat: Seat, player: PlayerId },
    /// The last seat filled, and the cards were dealt.
    MatchStarted {},
    /// A seat moved.
    MovePlayed {
        seat: Seat,
        /// Left out if part of it is secret from the viewer; `effects` tell the rest.
        #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
        play: Option<Move>,
        /// Shown only to the seat, and with `reveal=true`.
        #[serde(skip_serializing_if = "Option::is_none")]
        signed: Option<Box<Signed>>,
    },
    /// A seat's player is out, and an easy bot plays the seat on.
    SeatForfeited {
        seat: Seat,
        reason: ForfeitReason,
        /// Shown only to the seat, and with `reveal=true`.
        #[serde(skip_serializing_if = "Option::is_none")]
        signed: Option<Box<Signed>>,
    },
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
    /// A move that carries no signature.
    pub(crate) const fn moved(seat: Seat, play: Move) -> Self {
        Self::MovePlayed { seat, play: Some(play), signed: None }
    }

    /// A forfeit that carries no signature.
    pub const fn forfeited(seat: Seat, reason: ForfeitReason) -> Self {
        Self::SeatForfeited { seat, reason, signed: None }
    }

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
    /// Its player resigned. In a log of version 1, they may have been suspended or erased.
    Resigned,
    /// Its deadline passed.
    Timeout,
    /// The operator suspended its player. The match then changes no rating.
    Suspended,
    /// Its player was erased.
    Erased,
}

/// Why a match has no result.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum AbortReason {
    /// Its creator called it off before the start.
    Creator,
    /// The operator called it off. In a log of version 1, the server may have.
    Operator,
    /// A player gave up a seat that was kept for them.
    Declined,
    /// It stayed open for seven days.
    Expired,
    /// Every seat forfeited.
    Abandoned,
    /// Not everyone had joined by `join_by`.
    NoShow,
    /// A player for whom a seat was kept was suspended or erased.
    Withdrawn,
    /// Its tournament had no more use for it.
    Tournament,
    // A new reason goes last, because the log of commits stores a reason by its index.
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
