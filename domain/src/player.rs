//! Players, and how they prove who they are.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use utoipa::ToSchema;

use crate::bytes::hex_bytes;
use crate::json::Invalid;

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

/// What a player is called. Names need not be unique.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(try_from = "String")]
#[schema(value_type = String)]
pub struct Name(std::sync::Arc<str>);

impl Name {
    /// The most characters in a name.
    pub const MAX_CHARS: u64 = 40;

    /// Accepts 1 to 40 characters that are not all spaces and hold no control character.
    pub fn new(name: &str) -> Result<Self, Invalid> {
        let fault = if name.trim().is_empty() || name.chars().count() as u64 > Self::MAX_CHARS {
            format!("a name has 1 to {} characters, not all of them spaces", Self::MAX_CHARS)
        } else if name.contains(char::is_control) {
            "a name cannot hold control characters such as line breaks".to_owned()
        } else {
            return Ok(Self(name.into()));
        };
        Err(Invalid::new("name", fault))
    }

    /// The name as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for Name {
    type Error = Invalid;

    fn try_from(name: String) -> Result<Self, Invalid> {
        Self::new(&name)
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
