//! The server's word on the whole ledger: a C2SP `tlog-checkpoint` in a `signed-note`.

use std::fmt;
use std::str::FromStr;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use sha2::{Digest, Sha256};

use super::tree::MAX_LEAVES;
use super::{Frontier, PublicKey, Signature, TreeHash};
use crate::bytes::serde_as_text;

/// The origin, which is also the key's name, is this and the key in hex.
const ORIGIN: &str = "kharman/";

/// The size and root of a ledger, with a signature that holds. It displays as its note.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Checkpoint {
    key: PublicKey,
    size: u64,
    root: TreeHash,
    note: String,
}

impl Checkpoint {
    /// Signs the tree that ends at `frontier`. `sign` must use `key`.
    pub(crate) fn new(
        frontier: &Frontier,
        key: PublicKey,
        sign: impl FnOnce(&[u8]) -> Signature,
    ) -> Self {
        let (size, root) = (frontier.size(), frontier.root());
        let text = format!("{ORIGIN}{key}\n{size}\n{}\n", BASE64.encode(root.as_bytes()));
        let signature = [&key_id(key)[..], sign(text.as_bytes()).value.as_bytes()].concat();
        let note = format!("{text}\n— {ORIGIN}{key} {}\n", BASE64.encode(signature));
        Self { key, size, root, note }
    }

    /// The key that signed.
    pub const fn key(&self) -> PublicKey {
        self.key
    }

    /// The number of matches in the ledger.
    pub const fn size(&self) -> u64 {
        self.size
    }

    pub(super) const fn root(&self) -> TreeHash {
        self.root
    }

    /// Whether this is the checkpoint of the tree that ends at `frontier`.
    pub fn is_of(&self, frontier: &Frontier) -> bool {
        (self.size, self.root) == (frontier.size(), frontier.root())
    }
}

/// What tells a key's signatures from others in a note. The byte 1 stands for Ed25519.
fn key_id(key: PublicKey) -> [u8; 4] {
    let hash = Sha256::new_with_prefix(format!("{ORIGIN}{key}\n\x01"));
    let hash = hash.chain_update(key.as_bytes()).finalize();
    [hash[0], hash[1], hash[2], hash[3]]
}

/// Text that is not a [`Checkpoint`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum NotACheckpoint {
    /// It does not have the form of one.
    #[error("this is not a checkpoint of a Kharman ledger")]
    Malformed,
    /// It has the form, but not the signature.
    #[error("the checkpoint is not signed by the key that it names")]
    Unsigned,
}

impl FromStr for Checkpoint {
    type Err = NotACheckpoint;

    /// Passes over extension lines and the signatures of others, such as witnesses.
    fn from_str(note: &str) -> Result<Self, NotACheckpoint> {
        let blank_line = note.rfind("\n\n").ok_or(NotACheckpoint::Malformed)?;
        let (text, signatures) = note.split_at(blank_line + 1);
        let (key, size, root) = read_text(text).ok_or(NotACheckpoint::Malformed)?;
        let opening = format!("— {ORIGIN}{key} ");
        let signature = signatures.lines().find_map(|line| {
            let bytes = BASE64.decode(line.strip_prefix(&opening)?).ok()?;
            let value = <[u8; 64]>::try_from(bytes.strip_prefix(&key_id(key))?).ok()?;
            Some(Signature { key, value: value.into() })
        });
        if !signature.is_some_and(|it| it.is_of(text.as_bytes())) {
            return Err(NotACheckpoint::Unsigned);
        }
        Ok(Self { key, size, root, note: note.to_owned() })
    }
}

fn read_text(text: &str) -> Option<(PublicKey, u64, TreeHash)> {
    let mut lines = text.split('\n');
    let key = lines.next()?.strip_prefix(ORIGIN)?.parse().ok()?;
    let digits = lines.next()?;
    let size = digits.parse().ok().filter(|it: &u64| *it <= MAX_LEAVES && it.to_string() == digits);
    let root = <[u8; 32]>::try_from(BASE64.decode(lines.next()?).ok()?).ok()?;
    Some((key, size?, root.into()))
}

impl fmt::Display for Checkpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.note)
    }
}

serde_as_text!(Checkpoint);
