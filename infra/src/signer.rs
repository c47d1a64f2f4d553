//! Signing exports.

use ed25519_dalek::{Signer as _, SigningKey};
use kharman_domain::app::Signer;
use kharman_domain::proof::{PublicKey, Signature};

/// Signs with one Ed25519 key.
#[derive(Debug)]
pub struct Ed25519Signer(SigningKey);

impl Ed25519Signer {
    pub(crate) fn new(seed: &[u8; 32]) -> Self {
        Self(SigningKey::from_bytes(seed))
    }
}

impl Signer for Ed25519Signer {
    fn sign(&self, message: &[u8]) -> Signature {
        Signature { key: self.key(), value: self.0.sign(message).to_bytes().into() }
    }

    fn key(&self) -> PublicKey {
        self.0.verifying_key().to_bytes().into()
    }
}
