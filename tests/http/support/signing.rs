//! A player who signs, as a client in any language would.

use ed25519_dalek::{Signer as _, SigningKey};

use super::{Match, Value, json};

pub(crate) struct Signer(SigningKey);

impl Signer {
    pub(crate) fn new(seed: u8) -> Self {
        Self(SigningKey::from_bytes(&[seed; 32]))
    }

    /// The terms with which a seat is given this key.
    pub(crate) fn terms(&self) -> Value {
        json!({"signing_key": hex::encode(self.0.verifying_key())})
    }

    /// The signature of the last of `moves`, or with none that of a resignation.
    pub(crate) fn sign(&self, seen: &Match, moves: &[Value]) -> String {
        let mut content = json!({"head": seen["head"], "id": seen["id"], "seat": seen["seat"]});
        let kind = if moves.is_empty() { "resign" } else { "move" };
        if !moves.is_empty() {
            content["moves"] = moves.into();
        }
        hex::encode(self.0.sign(format!("kharman-{kind}-v1{content}").as_bytes()).to_bytes())
    }

    /// A signed request to make `play`.
    pub(crate) fn request(&self, seen: &Match, play: &Value) -> Value {
        let signature = self.sign(seen, std::slice::from_ref(play));
        json!({"move": play, "expected_seq": seen.seq(), "signature": signature})
    }
}
