//! Who is asking.

use crate::app::{Actor, Error, Identity, Result};
use crate::matches::Rejection;
use crate::player::{Caller, PlayerId, Scope, TokenHash, TokenId};

/// A caller whose token has been looked up.
#[derive(Debug, Clone, Copy)]
pub struct Session {
    caller: Caller,
    /// A player's token, which may be revoked at any moment.
    pub(crate) token: Option<TokenHash>,
    /// That token's id, by which events name it.
    pub(crate) token_id: Option<TokenId>,
    scope: Scope,
    is_suspended: bool,
}

impl Session {
    /// Someone who sent no token.
    pub const STRANGER: Self = Self::trusted(Caller::Stranger);

    /// A caller who has no token to lose, as when the server acts for a player.
    pub(crate) const fn trusted(caller: Caller) -> Self {
        Self { caller, token: None, token_id: None, scope: Scope::Full, is_suspended: false }
    }

    pub(crate) fn of(token: TokenHash, holder: &Identity) -> Option<Self> {
        let &(_, id, scope) = holder.tokens.iter().find(|(hash, ..)| *hash == token)?;
        let (caller, is_suspended) = (Caller::Player(holder.player.id), holder.is_suspended);
        Some(Self { caller, token: Some(token), token_id: Some(id), scope, is_suspended })
    }

    /// Who is asking.
    pub const fn caller(self) -> Caller {
        self.caller
    }

    /// Who the logs say has acted.
    pub const fn actor(self) -> Actor {
        match self.caller {
            Caller::Player(id) => Actor::Id(*id.as_bytes()),
            Caller::Operator => Actor::Operator,
            Caller::Stranger => Actor::Server,
        }
    }

    /// The caller, who must be a player.
    pub fn player(self) -> Result<PlayerId> {
        match self.caller {
            Caller::Player(id) => Ok(id),
            Caller::Stranger => Err(Error::Unauthorized),
            Caller::Operator => Err(Rejection::Forbidden("the operator is not a player").into()),
        }
    }

    /// Fails unless the caller may do what needs `scope`, as of when the token was looked up.
    pub fn permit(self, scope: Scope) -> Result<()> {
        if self.is_suspended && scope > Scope::Read {
            Err(Error::Suspended)
        } else if self.scope < scope {
            Err(Error::BeyondScope(scope))
        } else {
            Ok(())
        }
    }

    /// The player whose account the caller may manage.
    pub(crate) fn owner(self) -> Result<PlayerId> {
        self.permit(Scope::Full).and_then(|()| self.player())
    }
}
