//! Who is asking.

use super::store::{Freshness, PlayerStore};
use super::{Error, TokenHolder};
use crate::matches::Rejection;
use crate::player::{Caller, PlayerId, Scope, TokenHash};

/// A caller whose token has been looked up.
#[derive(Debug, Clone, Copy)]
pub struct Session {
    pub(super) caller: Caller,
    /// A player's token, which may be revoked at any moment.
    pub(super) token: Option<TokenHash>,
    scope: Scope,
    is_suspended: bool,
}

impl Session {
    /// Someone who sent no token.
    pub const STRANGER: Self = Self::trusted(Caller::Stranger);

    /// A caller who has no token to lose, as when the server acts for a player.
    pub(super) const fn trusted(caller: Caller) -> Self {
        Self { caller, token: None, scope: Scope::Full, is_suspended: false }
    }

    pub(super) const fn of(token: TokenHash, holder: TokenHolder) -> Self {
        let TokenHolder { player, scope, is_suspended } = holder;
        Self { caller: Caller::Player(player), token: Some(token), scope, is_suspended }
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

    /// Fails unless the caller may do what needs `scope`, as of when the token was looked up.
    pub fn permit(self, scope: Scope) -> Result<(), Error> {
        if self.is_suspended && scope > Scope::Read {
            Err(Error::Suspended)
        } else if self.scope < scope {
            Err(Error::BeyondScope(scope))
        } else {
            Ok(())
        }
    }

    /// The player whose account the caller may manage.
    pub(super) fn owner(self) -> Result<PlayerId, Error> {
        self.permit(Scope::Full).and_then(|()| self.player())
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
