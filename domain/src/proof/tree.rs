//! The ledger's Merkle tree, as RFC 9162 defines it with SHA-256.

use std::ops::Range;

use ct_merkle::{
    InclusionProof, RootHash, indices_for_consistency_proof, indices_for_inclusion_proof,
};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use utoipa::ToSchema;

use super::EventHash;
use crate::bytes::hex_bytes;
use crate::matches::{Log, MatchId};

/// Far above any real ledger, and low enough that no arithmetic on a tree overflows.
pub(super) const MAX_LEAVES: u64 = 1 << 53;

hex_bytes! {
    /// The hash of a leaf or a subtree of the ledger.
    TreeHash, 32
}

impl TreeHash {
    fn of(parts: &[&[u8]]) -> Self {
        Self(parts.iter().fold(Sha256::new(), Digest::chain_update).finalize().into())
    }

    fn parent(left: Self, right: Self) -> Self {
        Self::of(&[&[1], &left.0, &right.0])
    }

    /// The hash of the tree that consists of these perfect subtrees, the largest first.
    pub(crate) fn join(subtrees: &[Self]) -> Self {
        let root = subtrees.iter().copied().rev().reduce(|right, left| Self::parent(left, right));
        root.unwrap_or_else(|| Self::of(&[]))
    }
}

/// A finished match, as the ledger holds it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = LedgerLeaf)]
pub struct Leaf {
    pub id: MatchId,
    pub head: EventHash,
}

impl Leaf {
    /// The leaf of a log as it stands, however damaged.
    pub fn of(log: &Log) -> Self {
        Self { id: log.id, head: log.records.last().map_or(EventHash::ORIGIN, |last| last.hash) }
    }

    fn text(&self) -> String {
        format!("{}\n{}", self.id, self.head)
    }

    pub(crate) fn hash(&self) -> TreeHash {
        TreeHash::of(&[&[0], self.text().as_bytes()])
    }

    /// Whether `path` proves that this is leaf `index` of the tree with `size` leaves and `root`.
    pub(super) fn is_at(&self, index: u64, path: &[TreeHash], size: u64, root: TreeHash) -> bool {
        let path = path.iter().flat_map(|hash| hash.0).collect();
        let tree = RootHash::<Sha256>::new(root.0.into(), size);
        size <= MAX_LEAVES
            && InclusionProof::try_from_bytes(path)
                .and_then(|path| tree.verify_inclusion(&self.text(), index, &path))
                .is_ok()
    }
}

/// The right edge of a tree: all that it takes to add leaves and to find the root.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frontier {
    size: u64,
    /// The hashes of [`Subtree::covering`] all leaves.
    subtrees: Vec<TreeHash>,
}

impl Frontier {
    pub(crate) const fn new(size: u64, subtrees: Vec<TreeHash>) -> Self {
        Self { size, subtrees }
    }

    /// The number of leaves.
    pub const fn size(&self) -> u64 {
        self.size
    }

    /// The hash of the whole tree.
    pub fn root(&self) -> TreeHash {
        TreeHash::join(&self.subtrees)
    }

    /// Adds a leaf, and returns the hash of each perfect subtree that ends with it, by level.
    pub fn push(&mut self, leaf: &Leaf) -> Vec<TreeHash> {
        let mut hash = leaf.hash();
        let mut completed = vec![hash];
        for left in (0..self.size.trailing_ones()).filter_map(|_| self.subtrees.pop()) {
            hash = TreeHash::parent(left, hash);
            completed.push(hash);
        }
        self.subtrees.push(hash);
        self.size += 1;
        completed
    }
}

/// A perfect subtree. Its hash never changes as the tree grows, so it can be stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Subtree {
    pub(crate) last_leaf: u64,
    /// It has two to this power leaves.
    pub(crate) level: u32,
}

impl Subtree {
    /// The perfect subtrees that make up the node over `leaves`, the largest first.
    pub(crate) fn covering(mut leaves: Range<u64>) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let level = leaves.end.checked_sub(leaves.start)?.checked_ilog2()?;
            leaves.start += 1 << level;
            Some(Self { last_leaf: leaves.start - 1, level })
        })
    }
}

/// The leaves under each hash of the proof that leaf `index` is in the tree of `size` leaves.
pub(crate) fn inclusion_path(index: u64, size: u64) -> Option<Vec<Range<u64>>> {
    (index < size && size <= MAX_LEAVES)
        .then(|| leaves_under(indices_for_inclusion_proof(size, index), size))
}

/// The leaves under each hash of the proof that the tree of `to` leaves extends that of `from`.
pub(crate) fn consistency_path(from: u64, to: u64) -> Option<Vec<Range<u64>>> {
    let added = to.checked_sub(from).filter(|_| to <= MAX_LEAVES)?;
    let nodes = if from == 0 { Vec::new() } else { indices_for_consistency_proof(from, added) };
    Some(leaves_under(nodes, to))
}

/// Nodes are numbered from left to right, so leaves are even and a level shows as trailing ones.
fn leaves_under(nodes: Vec<u64>, size: u64) -> Vec<Range<u64>> {
    let leaves = |node: u64| {
        let width = 1 << node.trailing_ones();
        let first = (node + 1 - width) / 2;
        first..size.min(first + width)
    };
    nodes.into_iter().map(leaves).collect()
}

#[cfg(test)]
mod tests {
    use ct_merkle::mem_backed_tree::MemoryBackedTree;

    use super::*;

    fn leaf(number: u8) -> Leaf {
        Leaf { id: [number; 16].into(), head: [!number; 32].into() }
    }

    #[test]
    fn the_empty_tree_has_the_hash_of_nothing() {
        assert_eq!(Frontier::default().root().as_bytes()[..], Sha256::digest([])[..]);
    }

    #[test]
    fn stored_subtrees_give_the_roots_and_proofs_of_a_tree_that_is_held_whole() {
        let (mut whole, mut frontier) = (MemoryBackedTree::<Sha256, _>::new(), Frontier::default());
        let mut stored = Vec::new();
        for number in 0..40 {
            whole.push(leaf(number).text());
            stored.push(frontier.push(&leaf(number)));
            let (size, root) = (frontier.size(), frontier.root());
            assert_eq!(root.0[..], whole.root().as_bytes()[..]);

            let hash =
                |it: Subtree| stored[usize::try_from(it.last_leaf).unwrap()][it.level as usize];
            let node =
                |leaves| TreeHash::join(&Subtree::covering(leaves).map(hash).collect::<Vec<_>>());
            let hashes =
                |path: Option<Vec<_>>| path.unwrap().into_iter().map(node).collect::<Vec<_>>();
            for earlier in 0..=number {
                let index = u64::from(earlier);
                let path = hashes(inclusion_path(index, size));
                assert!(leaf(earlier).is_at(index, &path, size, root));
                assert!(!leaf(earlier).is_at(index + 1, &path, size, root));
                assert!(!leaf(99).is_at(index, &path, size, root));

                let path = hashes(consistency_path(index + 1, size));
                let expected = whole.prove_consistency((number - earlier).into());
                assert_eq!(
                    path.iter().flat_map(|it| it.0).collect::<Vec<_>>(),
                    expected.as_bytes()
                );
            }
        }
    }

    #[test]
    fn a_proof_reads_a_logarithm_of_the_tree_and_an_impossible_one_is_refused() {
        let size = (1 << 40) - 1;
        for path in [inclusion_path(0, size), consistency_path(12_345, size)] {
            assert!(path.unwrap().into_iter().flat_map(Subtree::covering).count() <= 80);
        }
        assert_eq!(consistency_path(0, 7), Some(vec![]));
        for path in [inclusion_path(7, 7), inclusion_path(0, u64::MAX), consistency_path(8, 7)] {
            assert_eq!(path, None);
        }
    }
}
