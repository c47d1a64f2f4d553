//! Signed moves and resignations. Nobody without a seat's key can move or resign for it.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use serde_json::json;
use utoipa::ToSchema;

use super::chain::EventHash;
use super::seating::Chair;
use super::{ForfeitReason, Match, MatchId, Rejection, Seq};
use crate::game::Seat;
use crate::json::{self, Invalid};
use crate::registry::Move;
use crate::signature::{PublicKey, SignatureValue};

/// A seat's own signature on its move or its resignation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = SeatSignature)]
pub struct Signed {
    /// The event whose hash was signed: the request's `expected_seq`.
    pub seen: Seq,
    /// The move's place in its request, from 0.
    #[schema(value_type = u32)]
    pub index: u8,
    pub value: SignatureValue,
}

/// How much a seat with a key has signed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Signatory {
    pub seat: Seat,
    pub key: PublicKey,
    /// Its other `moves` were inherited by a fork, or played by a bot after a forfeit.
    pub signed_moves: u32,
    pub moves: u32,
    pub has_resigned: bool,
}

/// Builds the messages that a seat signs for one request. Each covers the moves so far.
#[derive(Debug, Clone)]
pub struct Pledge {
    id: MatchId,
    seat: Seat,
    head: EventHash,
    moves: Vec<Move>,
}

impl Pledge {
    /// A request by `seat`, which has seen match `id` up to the event with the hash `head`.
    pub const fn new(id: MatchId, seat: Seat, head: EventHash) -> Self {
        Self { id, seat, head, moves: Vec::new() }
    }

    /// Adds the request's next move, and gives the bytes that are signed for it.
    pub fn add_move(&mut self, play: Move) -> Vec<u8> {
        self.moves.push(play);
        let Self { id, seat, head, moves } = self;
        let content = json!({"head": head, "id": id, "moves": moves, "seat": seat});
        format!("kharman-move-v1{}", json::canonical(&content)).into_bytes()
    }

    /// The bytes that are signed to resign.
    pub fn resignation(&self) -> Vec<u8> {
        let content = json!({"head": self.head, "id": self.id, "seat": self.seat});
        format!("kharman-resign-v1{}", json::canonical(&content)).into_bytes()
    }
}

/// The hashes of a match's last events, as far back as a seat with a key may sign for.
#[derive(Debug, Clone, Default)]
pub(super) struct Trail(VecDeque<(Seq, EventHash)>);

/// Refuses a key with which its seat could never move.
pub(super) fn check_key(key: Option<PublicKey>) -> Result<(), Invalid> {
    if key.is_some_and(|key| !key.can_sign()) {
        return Err(Invalid::new("signing_key", "this is no usable Ed25519 public key"));
    }
    Ok(())
}

impl Match {
    /// The key with which `seat` signs, or did until it forfeited.
    pub(crate) fn signing_key(&self, seat: Seat) -> Option<PublicKey> {
        self.chairs[seat].signing_key
    }

    /// Each seat that has a key.
    pub(crate) fn signatories(&self) -> Vec<Signatory> {
        let signatory = |seat| {
            let Chair { signing_key, signed_moves, moves, forfeit, .. } = self.chairs[seat];
            let has_resigned = forfeit == Some(ForfeitReason::Resigned);
            Some(Signatory { seat, key: signing_key?, signed_moves, moves, has_resigned })
        };
        self.seats().filter_map(signatory).collect()
    }

    /// The key that the next move of `seat` needs. The bot in a forfeited seat needs none.
    pub(crate) fn demanded_key(&self, seat: Seat) -> Option<PublicKey> {
        self.signing_key(seat).filter(|_| self.chairs[seat].forfeit.is_none())
    }

    /// Notes the latest event's hash. A match in which no seat has a key keeps none.
    pub(super) fn extend_trail(&mut self) {
        let signers = self.seats().filter(|&seat| self.demanded_key(seat).is_some());
        let Some(oldest) = signers.map(|seat| self.chairs[seat].last_act).min() else {
            self.trail.0.clear();
            return;
        };
        self.trail.0.push_back((self.seq(), self.head()));
        self.trail.0.retain(|&(seq, _)| seq >= oldest);
    }

    /// Starts a request that `seat` signed at event `seen`. That event must not be older than the
    /// seat's last move, or an old signature could be replayed.
    pub(crate) fn pledge(&self, seat: Seat, seen: Seq) -> Result<Pledge, Rejection> {
        let link = self.trail.0.iter().find(|link| link.0 == seen);
        let link = link.filter(|_| seen >= self.chairs[seat].last_act);
        link.map(|&(_, head)| Pledge::new(self.id(), seat, head))
            .ok_or(Rejection::Stale(self.seq()))
    }

    /// Checks the signatures of a request's `moves`. Empty `moves` mean a resignation. A seat
    /// without a key must send no signature.
    pub(super) fn check_signatures(
        &self,
        seat: Seat,
        seen: Option<Seq>,
        moves: &[Move],
        (field, signatures): (&str, &[SignatureValue]),
    ) -> Result<Vec<Signed>, Rejection> {
        let refuse = |field, reason: String| Err(Invalid::new(field, reason).into());
        let Some(key) = self.demanded_key(seat) else {
            if signatures.is_empty() {
                return Ok(Vec::new());
            }
            return refuse(field, format!("seat {seat} has no `signing_key`, so it signs nothing"));
        };
        let needed = moves.len().max(1);
        if signatures.len() != needed {
            return refuse(field, format!("seat {seat} has a `signing_key`, so send {needed}"));
        }
        let Some(seen) = seen else {
            return refuse("expected_seq", "say which event's hash you have signed".to_owned());
        };
        let mut pledge = self.pledge(seat, seen)?;
        let check = |(index, &value): (u8, &SignatureValue)| {
            let message = match moves.get(usize::from(index)) {
                Some(&play) => pledge.add_move(play),
                None => pledge.resignation(),
            };
            if key.has_signed(&message, value) {
                return Ok(Signed { seen, index, value });
            }
            let message = String::from_utf8_lossy(&message);
            Err(Invalid::new(field, format!("the key of seat {seat} did not sign {message}"))
                .into())
        };
        (0..).zip(signatures).map(check).collect()
    }
}
