//! Ed25519 keys and signatures, as they travel.

use ed25519_dalek::{Signature, VerifyingKey};

use crate::bytes::hex_bytes;

hex_bytes! {
    /// An Ed25519 public key.
    PublicKey, 32
}

hex_bytes! {
    /// An Ed25519 signature.
    SignatureValue, 64
}

impl PublicKey {
    /// Strict, so that no key of small order, which would sign anything, passes.
    pub(crate) fn has_signed(self, message: &[u8], value: SignatureValue) -> bool {
        VerifyingKey::from_bytes(&self.0)
            .and_then(|key| key.verify_strict(message, &Signature::from_bytes(&value.0)))
            .is_ok()
    }

    /// Whether any signature by it could pass.
    pub(crate) fn can_sign(self) -> bool {
        VerifyingKey::from_bytes(&self.0).is_ok_and(|key| !key.is_weak())
    }
}
