//! The ledger: a Merkle tree over the finishing order, which only ever grows.
//!
//! Unlike a projection it is never rebuilt. A leaf keeps the hash that its match had when it was
//! taken in, so that no later damage can contradict a checkpoint.

use std::ops::Range;
use std::sync::Arc;

use async_trait::async_trait;
use serde::Serialize;
use utoipa::ToSchema;

use crate::app::{Advance, Error, Finish, Place, Projection, Projector, Result, Signer};
use crate::json::Invalid;
use crate::matches::MatchId;
use crate::proof::tree::{self, Subtree};
use crate::proof::{self, Frontier, Leaf, TreeHash};

/// The rows of a ledger, which are only ever added to.
#[async_trait]
pub trait LedgerStore: Send + Sync {
    /// The number of rows.
    async fn size(&self) -> Result<u64>;

    /// The rows with these indices, in any order.
    async fn rows(&self, indices: &[u64]) -> Result<Vec<LedgerRow>>;

    /// The leaves from an index on, in order.
    async fn leaves(&self, from: u64, limit: u32) -> Result<Vec<Leaf>>;

    /// The index of a match's leaf.
    async fn index_of(&self, id: MatchId) -> Result<Option<u64>>;

    /// Adds these consecutive rows.
    async fn extend(&self, rows: &[LedgerRow], advance: Advance) -> Result<()>;
}

/// A leaf, with the part of the tree that it completes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LedgerRow {
    /// From 0, without gaps.
    pub index: u64,
    /// The match's place in the finishing order.
    pub place: Place,
    pub leaf: Leaf,
    /// The hash of each perfect subtree that ends with the leaf, the smallest first.
    pub subtrees: Vec<TreeHash>,
}

/// The proof that a match is in the ledger, as RFC 9162 defines it.
#[derive(Debug, Serialize, ToSchema)]
pub struct InclusionProof {
    /// The match's leaf, from 0.
    pub(crate) index: u64,
    /// The number of leaves in the tree that the proof is for.
    pub(crate) size: u64,
    /// From the leaf's sibling upwards.
    pub(crate) hashes: Vec<TreeHash>,
}

/// Checkpoints of the ledger, and proofs under them. Each covers all that finished before the call.
pub struct Ledger {
    pub(crate) store: Arc<dyn LedgerStore>,
    pub(crate) projector: Arc<Projector>,
    pub(crate) signer: Arc<dyn Signer>,
}

impl Ledger {
    /// The ledger's size and root, signed.
    pub async fn checkpoint(&self) -> Result<proof::Checkpoint> {
        self.projector.catch_up().await?;
        let frontier = self.store.frontier().await?;
        Ok(proof::Checkpoint::new(&frontier, self.signer.key(), |text| self.signer.sign(text)))
    }

    /// Up to `limit` leaves from an index on.
    pub async fn leaves(&self, from: u64, limit: u32) -> Result<Vec<Leaf>> {
        self.projector.catch_up().await?;
        self.store.leaves(from, limit).await
    }

    /// Proves that a match is among the first `size` leaves, or among all.
    pub async fn inclusion(&self, id: MatchId, size: Option<u64>) -> Result<InclusionProof> {
        self.projector.catch_up().await?;
        let index = self.store.index_of(id).await?.ok_or(Error::NotInLedger)?;
        let size = self.store.up_to("size", size).await?;
        let too_small =
            || Invalid::new("size", format!("this match is in the trees above {index}"));
        let path = tree::inclusion_path(index, size).ok_or_else(too_small)?;
        Ok(InclusionProof { index, size, hashes: self.store.hashes(path).await? })
    }

    /// Proves that the tree of `to` leaves, or of all, begins with that of `from` leaves.
    pub async fn consistency(&self, from: u64, to: Option<u64>) -> Result<Vec<TreeHash>> {
        self.projector.catch_up().await?;
        let to = self.store.up_to("to", to).await?;
        let too_large = || Invalid::new("from", format!("the later tree has only {to} leaves"));
        self.store.hashes(tree::consistency_path(from, to).ok_or_else(too_large)?).await
    }
}

impl dyn LedgerStore {
    /// The size that was asked for in `field`, or else the present one.
    async fn up_to(&self, field: &str, asked: Option<u64>) -> Result<u64> {
        let size = self.size().await?;
        if asked.is_some_and(|asked| asked > size) {
            return Err(Invalid::new(field, format!("the ledger has only {size} leaves")).into());
        }
        Ok(asked.unwrap_or(size))
    }

    async fn frontier(&self) -> Result<Frontier> {
        let size = self.size().await?;
        let all = self.subtrees(std::iter::once(0..size)).await?.pop();
        Ok(Frontier::new(size, all.unwrap_or_default()))
    }

    /// The hash of the node over each run of leaves.
    async fn hashes(&self, nodes: Vec<Range<u64>>) -> Result<Vec<TreeHash>> {
        Ok(self.subtrees(nodes).await?.iter().map(|parts| TreeHash::join(parts)).collect())
    }

    /// The hashes of the perfect subtrees in each node, read together.
    async fn subtrees(
        &self,
        nodes: impl IntoIterator<Item = Range<u64>>,
    ) -> Result<Vec<Vec<TreeHash>>> {
        let nodes: Vec<Vec<_>> =
            nodes.into_iter().map(|it| Subtree::covering(it).collect()).collect();
        let indices: Vec<_> = nodes.iter().flatten().map(|it| it.last_leaf).collect();
        let rows = self.rows(&indices).await?;
        let hash = |&Subtree { last_leaf, level }: &Subtree| {
            let row = rows.iter().find(|row| row.index == last_leaf);
            let hash = row.and_then(|row| row.subtrees.get(level as usize)).copied();
            hash.ok_or_else(|| Error::Internal(format!("row {last_leaf} of the ledger is damaged")))
        };
        nodes.iter().map(|node| node.iter().map(hash).collect()).collect()
    }
}

/// Finished matches are added to the stored tree.
#[async_trait]
impl<S: LedgerStore + 'static> Projection for S {
    async fn project(&self, page: &[Finish], advance: Advance) -> Result<()> {
        let mut frontier = <dyn LedgerStore>::frontier(self).await?;
        let row = |finish: &Finish| {
            let (index, leaf) = (frontier.size(), finish.leaf());
            LedgerRow { index, place: finish.place, leaf, subtrees: frontier.push(&leaf) }
        };
        self.extend(&page.iter().map(row).collect::<Vec<_>>(), advance).await
    }
}
