//! Apps: services that bring users of their own.

use std::sync::Arc;

use serde::Serialize;
use utoipa::ToSchema;

use super::{Name, Salt, TokenHash, TokenId};
use crate::bytes::hex_bytes;
use crate::json::Invalid;

hex_bytes! {
    /// An app's id.
    AppId, 16
}

/// An app's own id for one of its users.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, ToSchema)]
#[schema(value_type = String, pattern = "^[!-~]{1,128}$", examples("u42"))]
pub struct UserId(Arc<str>);

impl UserId {
    /// Only what a header can carry unchanged.
    pub fn new(text: &str) -> Result<Self, Invalid> {
        let fits = (1..=128).contains(&text.len()) && text.bytes().all(|it| it.is_ascii_graphic());
        let refusal = || Invalid::new("", "a user's id is 1 to 128 visible ASCII characters");
        fits.then(|| Self(text.into())).ok_or_else(refusal)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// All that is kept about an app, apart from its users and its webhooks.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct AppAccount {
    pub id: AppId,
    pub name: Name,
    pub is_disabled: bool,
    pub token: AppToken,
}

/// An app's one token, as it is stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct AppToken {
    pub id: TokenId,
    pub hash: TokenHash,
    /// The token is derived from this and the operator's token, so a retry can be shown it again.
    pub salt: Salt,
}

impl AppAccount {
    pub(crate) fn accepts(&self, token: TokenHash) -> bool {
        self.token.hash == token && !self.is_disabled
    }
}
