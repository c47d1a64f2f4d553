//! A player's tokens, and what each allows.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use strum::{Display, EnumString, IntoStaticStr};
use utoipa::ToSchema;

use super::{Name, PlayerId};
use crate::bytes::{self, hex_bytes};
use crate::json::Invalid;
use crate::time::Timestamp;

hex_bytes! {
    /// A player's bearer token. It is shown once, and only its hash is stored.
    Token, 32
}

hex_bytes! {
    /// The SHA-256 of a bearer token as sent.
    TokenHash, 32
}

hex_bytes! {
    /// Names one of a player's tokens. It is no secret.
    TokenId, 16
}

hex_bytes! {
    /// The random bytes from which, with the token that asked for it, a token is made.
    Salt, 32
}

impl Token {
    /// The token that this one makes with `salt`. Whoever retries the request can thus be shown it
    /// again, though neither the store nor the holder of this token could work it out alone.
    pub(crate) fn derive(self, salt: Salt) -> Self {
        Self(bytes::hmac(&self.0, &[b"kharman-token-v1", &salt.0]))
    }

    pub(crate) fn hashed(self) -> TokenHash {
        TokenHash::of(&self.to_string())
    }
}

impl TokenHash {
    /// Hashes the text of a token.
    pub fn of(token: &str) -> Self {
        Self(Sha256::digest(token).into())
    }
}

/// What a token allows. `read` only reads, `play` also acts in matches, seeks and tournaments, and
/// `full` also manages the player.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    ToSchema,
    Display,
    EnumString,
    IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", parse_err_ty = Invalid, parse_err_fn = no_such_scope)]
#[schema(as = TokenScope)]
pub enum Scope {
    Read,
    Play,
    Full,
}

impl Scope {
    /// The name on the wire.
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

fn no_such_scope(_: &str) -> Invalid {
    Invalid::new("scope", "expected read, play or full")
}

/// One of a player's tokens, without its secret.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
#[schema(as = TokenSummary)]
pub struct Grant {
    pub id: TokenId,
    /// What the player calls it.
    pub name: Name,
    pub scope: Scope,
    /// The token that made it, or once that is revoked, the one that made that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub made_by: Option<TokenId>,
    /// When it ends, if an app has made it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expires_at: Option<Timestamp>,
}

impl Grant {
    /// The token that a player is made with. It has the player's own id.
    pub fn first(player: PlayerId) -> Self {
        Self {
            id: TokenId(*player.as_bytes()),
            name: Name::fixed("first"),
            scope: Scope::Full,
            made_by: None,
            expires_at: None,
        }
    }
}

/// A token as it is stored.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Credential {
    pub grant: Grant,
    pub hash: TokenHash,
    /// Present if the token was made from another.
    pub salt: Option<Salt>,
}
