//! The secret of a match, and all that is derived from it.

use sha2::{Digest, Sha256};

use super::Seq;
use crate::bytes::{hex_bytes, hmac};
use crate::game::{DealSeed, Dice, Seat};
use crate::time::Timestamp;

hex_bytes! {
    /// The 32 bytes that key a match's deal and hash chain. Only its export shows them.
    Secret, 32
}

hex_bytes! {
    /// The SHA-256 of a match's secret, published before anyone adds entropy.
    Commitment, 32
}

hex_bytes! {
    /// A player's own 32 random bytes, mixed into the deal so that the server cannot choose it.
    Entropy, 32
}

hex_bytes! {
    /// An event's link in the hash chain.
    EventHash, 32
}

impl EventHash {
    /// What the first event links to.
    pub(crate) const ORIGIN: Self = Self([0; 32]);
}

impl Secret {
    pub(crate) fn commitment(&self) -> Commitment {
        Commitment(Sha256::digest(self.0).into())
    }

    /// The deal that follows from each seat's entropy.
    pub(crate) fn deal_seed(&self, entropy: impl Iterator<Item = Option<Entropy>>) -> DealSeed {
        let texts = entropy.map(|bytes| bytes.map(|it| it.to_string()).unwrap_or_default());
        // Hex needs no escaping, so this is the list's canonical JSON.
        let list = texts.map(|text| format!("\"{text}\"")).collect::<Vec<_>>().join(",");
        hmac(&self.0, &[b"deal[", list.as_bytes(), b"]"]).into()
    }

    /// The hash of an event whose `data` is canonical JSON. It is keyed, or else an opponent could
    /// find a hidden move by hashing each possible one.
    pub(crate) fn link(
        &self,
        previous: EventHash,
        seq: Seq,
        at: Timestamp,
        data: &str,
    ) -> EventHash {
        let event = format!(r#"{{"at":"{at}","data":{data},"seq":{seq}}}"#);
        EventHash(hmac(&self.0, &[&previous.0, event.as_bytes()]))
    }
}

/// A bot's randomness for one move. Nobody can rerun the bot to infer its hand without the seed.
pub(super) fn bot_dice(seed: &DealSeed, seat: Seat, own_moves: u32) -> Dice {
    Dice::from_hash(hmac(seed.as_bytes(), &[b"bot", &[seat.into()], &own_moves.to_be_bytes()]))
}
