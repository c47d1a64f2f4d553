//! Players' names and tokens.

use std::sync::Arc;

use super::store::{Amendment, Freshness, PlayerStore};
use super::withdrawals::Withdrawals;
use super::{Error, Permissions, Randomness, Session, ports};
use crate::player::{Caller, Name, PlayerId, Scope, Token, TokenHash};

/// Registers, identifies, renames and erases players.
pub struct Accounts {
    pub(super) players: Arc<dyn PlayerStore>,
    pub(super) randomness: Arc<dyn Randomness>,
    pub(super) permissions: Arc<dyn Permissions>,
    pub(super) withdrawals: Withdrawals,
    pub(super) operator: Option<TokenHash>,
}

impl Accounts {
    /// Finds whose token this is. A `Recent` answer is good only for a command, whose append checks
    /// the token again; whoever refuses such a command must first call [`Accounts::authorize`].
    pub async fn authenticate(&self, token: &str, freshness: Freshness) -> Result<Session, Error> {
        let token = TokenHash::of(token);
        if self.operator == Some(token) {
            return Ok(Session::trusted(Caller::Operator));
        }
        let session = self.look_up(token, freshness).await?;
        // A cached suspension may have been lifted. A refused request makes no append that would
        // show that, so ask the store.
        if freshness == Freshness::Recent && session.permit(Scope::Play) == Err(Error::Suspended) {
            return self.look_up(token, Freshness::Current).await;
        }
        Ok(session)
    }

    /// Fails unless the session may do what needs `scope`, as of now.
    pub async fn authorize(&self, session: Session, scope: Scope) -> Result<(), Error> {
        let Some(token) = session.token else { return Ok(()) };
        self.look_up(token, Freshness::Current).await?.permit(scope)
    }

    /// Fails if the session's token has been revoked.
    pub(super) async fn confirm(
        &self,
        session: Session,
        freshness: Freshness,
    ) -> Result<(), Error> {
        session.confirm(&*self.players, freshness).await
    }

    /// Makes a new player.
    pub async fn register(&self, name: &Name) -> Result<(PlayerId, Token), Error> {
        let id = PlayerId::from(ports::random(&*self.randomness)?);
        let (token, hash) = self.new_token()?;
        self.players.add_player(id, name, hash).await?;
        Ok((id, token))
    }

    /// Changes the caller's name everywhere, past matches included.
    pub async fn rename(&self, session: Session, name: Name) -> Result<(), Error> {
        self.amend(session, Amendment::Rename(name)).await
    }

    /// Replaces the token that the caller sent.
    pub async fn rotate_token(&self, session: Session) -> Result<Token, Error> {
        let (token, hash) = self.new_token()?;
        self.amend(session, Amendment::Rotate(hash)).await.map(|()| token)
    }

    /// Gives up the caller's seats and forgets their name, tokens and blocks.
    pub async fn erase(&self, session: Session) -> Result<(), Error> {
        let player = session.owner()?;
        // First while the token still works, so that a failure can be retried; then again for any
        // seat that was taken meanwhile.
        self.withdrawals.withdraw(player).await?;
        self.amend(session, Amendment::Erase).await?;
        self.withdrawals.withdraw(player).await
    }

    async fn look_up(&self, token: TokenHash, freshness: Freshness) -> Result<Session, Error> {
        let holder = self.permissions.holder(token, freshness).await?;
        Ok(Session::of(token, holder.ok_or(Error::Unauthorized)?))
    }

    async fn amend(&self, session: Session, amendment: Amendment) -> Result<(), Error> {
        session.owner()?;
        let token = session.token.ok_or(Error::Unauthorized)?;
        let amended = self.players.amend_player(token, amendment).await?;
        if amended { Ok(()) } else { Err(Error::Unauthorized) }
    }

    fn new_token(&self) -> Result<(Token, TokenHash), Error> {
        let token = Token::from(ports::random(&*self.randomness)?);
        Ok((token, token.hashed()))
    }
}
