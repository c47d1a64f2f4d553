//! Who is asking.

use super::Error;
use super::store::{Freshness, PlayerStore};
use crate::matches::Rejection;
use crate::player::{Caller, PlayerId, TokenHash};

/// A caller whose token has been looked up.
#[derive(Debug, Clone, Copy)]
pub struct Session {
    pub(super) caller: Caller,
    /// A player's token, which may be revoked at any moment.
    pub(super) token: Option<TokenHash>,
}

impl Session {
    /// Someone who sent no token.
    pub const STRANGER: Self = Self::trusted(Caller::Stranger);

    /// A caller who has no token to lose, as when the server acts for a player.
    pub(super) const fn trusted(caller: Caller) -> Self {
        Self { caller, token: None }
    }

    /// Who is asking.
    pub const fn caller(self) -> Caller {
        self.caller
    }

    /// The caller, who must be a player.
    pub fn player(self) -> Result<PlayerId, Error> {
        match self.caller {
            Caller::Player(id) => Ok(id),
            Caller::Stranger => Err(Error::Unauthorized),
            Caller::Operator => Err(Rejection::Forbidden("the operator is not a player").into()),
        }
    }

    /// Fails if the token has been revoked.
    pub(super) async fn confirm(
        self,
        players: &dyn PlayerStore,
        freshness: Freshness,
    ) -> Result<(), Error> {
        match self.token {
            Some(token) if players.bearer(token, freshness).await?.is_none() => {
                Err(Error::Unauthorized)
            }
            _ => Ok(()),
        }
    }
}
