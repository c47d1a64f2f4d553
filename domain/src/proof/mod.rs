//! How a match, and a whole server, can be checked by someone who trusts neither it nor its players.

mod checkpoint;
mod claims;
mod document;
mod entry;
mod export;
mod receipt;
mod referee;
mod signatures;
mod story;
#[cfg(test)]
mod tests;
mod tournament;
pub(crate) mod tree;
mod verify;

pub use checkpoint::{Checkpoint, NotACheckpoint};
pub use claims::{Claims, Contradiction};
pub use entry::LedgerEntry;
pub use export::{Export, Signature};
pub use receipt::Receipt;
pub use referee::{Flaw, audit};
pub use story::story;
pub(crate) use tournament::audit_tournament;
pub use tournament::{Scoresheets, TournamentExport, TournamentLog};
pub use tree::{Frontier, Leaf, TreeHash};
pub use verify::{Verified, VerifyError, verify};

pub use crate::matches::chain::{Commitment, Entropy, EventHash, Secret};
pub use crate::signature::{PublicKey, SignatureValue};
