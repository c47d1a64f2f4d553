//! Players, and how they prove who they are.

mod name;

pub use name::Name;
use sha2::{Digest, Sha256};

use crate::bytes::hex_bytes;

hex_bytes! {
    /// A player's id. It is public, and outlives the player's name and token.
    PlayerId, 16
}

hex_bytes! {
    /// A player's bearer token. It is shown once, and only its hash is stored.
    Token, 32
}

hex_bytes! {
    /// The SHA-256 of a bearer token as sent.
    TokenHash, 32
}

impl TokenHash {
    /// Hashes the text of a token.
    pub fn of(token: &str) -> Self {
        Self(Sha256::digest(token).into())
    }
}

/// A player, as anyone may see them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Player {
    /// Their id.
    pub id: PlayerId,
    /// Their name, unless they were erased.
    pub name: Option<Name>,
}

/// Finds a player's name among some that were looked up.
pub(crate) fn name_of(players: &[Player], id: PlayerId) -> Option<Name> {
    players.iter().find(|player| player.id == id)?.name.clone()
}

/// Who is asking.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Caller {
    /// Someone without a token.
    Stranger,
    /// A player.
    Player(PlayerId),
    /// The operator, who reads everything and may abort, but cannot play.
    Operator,
}

impl Caller {
    /// The caller's id, if they are a player.
    pub const fn player(self) -> Option<PlayerId> {
        if let Self::Player(id) = self { Some(id) } else { None }
    }
}
