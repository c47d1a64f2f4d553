//! One place of the ledger, in a file that proves it.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::document::{check_signer, outside, recognise};
use super::tree::inclusion_path;
use super::{Checkpoint, EventHash, Leaf, PublicKey, TreeHash, VerifyError};
use crate::json;
use crate::matches::MatchId;

const FORMAT: &str = "kharman-ledger-entry";

/// A leaf with a signed checkpoint, and the inclusion proof that ties the two.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LedgerEntry {
    format: String,
    version: u32,
    id: MatchId,
    head: EventHash,
    index: u64,
    hashes: Vec<TreeHash>,
    checkpoint: Checkpoint,
}

impl LedgerEntry {
    /// Proves leaf `index` of the checkpoint's tree, given the hash over any run of its leaves.
    /// There is no entry if those are not the leaves that were signed.
    pub fn prove<E>(
        checkpoint: &Checkpoint,
        index: u64,
        leaf: Leaf,
        hash_over: impl FnMut(Range<u64>) -> Result<TreeHash, E>,
    ) -> Result<Option<Self>, E> {
        let path = inclusion_path(index, checkpoint.size()).into_iter().flatten();
        let entry = Self {
            format: FORMAT.to_owned(),
            version: 1,
            id: leaf.id,
            head: leaf.head,
            index,
            hashes: path.map(hash_over).collect::<Result<_, _>>()?,
            checkpoint: checkpoint.clone(),
        };
        Ok(entry.holds().then_some(entry))
    }

    /// Whether a document says that it is an entry.
    pub fn is_format_of(document: &Value) -> bool {
        document["format"] == FORMAT
    }

    /// Reads an entry, and checks its signature and its proof.
    pub fn verify(document: &Value, expected_key: Option<PublicKey>) -> Result<Self, VerifyError> {
        recognise(document, FORMAT, "a ledger entry")?;
        let entry: Self = json::read(document).map_err(outside)?;
        if !entry.holds() {
            return Err(outside("`hashes` do not lead from this leaf to the signed root").into());
        }
        check_signer(entry.checkpoint.key(), expected_key)?;
        Ok(entry)
    }

    pub(super) const fn leaf(&self) -> Leaf {
        Leaf { id: self.id, head: self.head }
    }

    /// Whose ledger it is in, and at which index.
    pub(super) const fn position(&self) -> (PublicKey, u64) {
        (self.checkpoint.key(), self.index)
    }

    fn holds(&self) -> bool {
        self.leaf().is_at(self.index, &self.hashes, self.checkpoint.size(), self.checkpoint.root())
    }
}
