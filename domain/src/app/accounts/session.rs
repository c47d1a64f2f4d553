//! Who is asking.

use crate::app::{Actor, Error, Identity, Pass, Result};
use crate::matches::Rejection;
use crate::player::{AppAccount, AppId, Caller, PlayerId, Scope, TokenHash};

/// A caller whose token has been looked up.
#[derive(Debug, Clone, Copy)]
pub struct Session {
    /// To a match or a tournament, an app that acts for no user is a stranger.
    caller: Caller,
    /// A player's or an app's token, which may be revoked at any moment.
    pub(crate) pass: Option<Pass>,
    affiliation: Affiliation,
    is_suspended: bool,
}

/// What a caller has to do with an app.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Affiliation {
    None,
    /// They hold its token.
    App(AppId),
    /// They are its user, with a token of their own.
    User(AppId),
}

impl Session {
    /// Someone who sent no token.
    pub const STRANGER: Self = Self::trusted(Caller::Stranger);

    /// A caller who has no token to lose, as when the server acts for a player.
    pub(crate) const fn trusted(caller: Caller) -> Self {
        Self { caller, pass: None, affiliation: Affiliation::None, is_suspended: false }
    }

    pub(crate) fn of(token: TokenHash, holder: &Identity) -> Option<Self> {
        Some(Self {
            caller: Caller::Player(holder.player.id),
            pass: Some(*holder.tokens.iter().find(|pass| pass.hash == token)?),
            affiliation: holder
                .app
                .as_ref()
                .map_or(Affiliation::None, |it| Affiliation::User(it.0)),
            is_suspended: holder.is_suspended,
        })
    }

    pub(crate) fn of_app(token: TokenHash, app: &AppAccount) -> Option<Self> {
        let pass = Pass { hash: token, id: app.token.id, scope: Scope::Play, expires_at: None };
        let session =
            Self { pass: Some(pass), affiliation: Affiliation::App(app.id), ..Self::STRANGER };
        app.accepts(token).then_some(session)
    }

    /// This app's session acting for `user`, if they are its user and are not erased.
    pub(crate) fn acting_as(self, user: &Identity) -> Option<Self> {
        let is_own = matches!(user.app, Some((app, Some(_))) if self.app() == Some(app));
        let (caller, is_suspended) = (Caller::Player(user.player.id), user.is_suspended);
        is_own.then_some(Self { caller, is_suspended, ..self })
    }

    /// Who is asking.
    pub const fn caller(self) -> Caller {
        self.caller
    }

    /// The app whose token was sent.
    pub const fn app(self) -> Option<AppId> {
        if let Affiliation::App(id) = self.affiliation { Some(id) } else { None }
    }

    /// The app that the caller is, or is a user of. Disabling it ends their lent tokens.
    pub(crate) const fn sponsor(self) -> Option<AppId> {
        match self.affiliation {
            Affiliation::App(id) | Affiliation::User(id) => Some(id),
            Affiliation::None => None,
        }
    }

    /// Whether no token was sent.
    pub fn is_anonymous(self) -> bool {
        self.caller == Caller::Stranger && self.pass.is_none()
    }

    pub(crate) fn token(self) -> Option<TokenHash> {
        self.pass.map(|pass| pass.hash)
    }

    /// Who the logs say has acted.
    pub const fn actor(self) -> Actor {
        match (self.app(), self.caller) {
            (Some(app), _) => Actor::Id(*app.as_bytes()),
            (_, Caller::Player(id)) => Actor::Id(*id.as_bytes()),
            (_, Caller::Operator) => Actor::Operator,
            (_, Caller::Stranger) => Actor::Server,
        }
    }

    /// The caller, who must be a player.
    pub fn player(self) -> Result<PlayerId> {
        match self.caller {
            Caller::Player(id) => Ok(id),
            _ if self.is_anonymous() => Err(Error::Unauthorized),
            Caller::Stranger => {
                Err(Rejection::Forbidden("an app is not a player; send `Kharman-User`").into())
            }
            Caller::Operator => Err(Rejection::Forbidden("the operator is not a player").into()),
        }
    }

    /// The caller, who must be an app.
    pub(crate) fn own_app(self) -> Result<AppId> {
        Ok(self.app().ok_or(Rejection::Forbidden("this needs an app's token"))?)
    }

    /// Fails unless the caller may do what needs `scope`, as of when the token was looked up.
    pub fn permit(self, scope: Scope) -> Result<()> {
        if self.is_suspended && scope > Scope::Read {
            Err(Error::Suspended)
        } else if self.pass.is_some_and(|pass| pass.scope < scope) {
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
