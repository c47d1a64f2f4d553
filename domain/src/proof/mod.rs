//! How a match can be checked by someone who trusts neither its players nor the server.

mod export;
mod referee;
mod story;
#[cfg(test)]
mod tests;
mod verify;

pub use export::{Export, PublicKey, Signature, SignatureValue};
pub use referee::{Flaw, audit};
pub use story::story;
pub use verify::{Verified, VerifyError, verify};

pub use crate::matches::chain::{Commitment, Entropy, EventHash, Secret};
