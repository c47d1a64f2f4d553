//! How a match can be checked by someone who trusts neither its players nor the server.

mod chain;
mod export;
mod referee;
mod story;
#[cfg(test)]
mod tests;
mod verify;

pub(crate) use chain::bot_dice;
pub use chain::{Commitment, Entropy, EventHash, Secret};
pub use export::{Export, PublicKey, Signature, SignatureValue};
pub use referee::{Flaw, audit};
pub use story::story;
pub use verify::{Verified, VerifyError, verify};
