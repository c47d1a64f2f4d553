//! Players' names and tokens.

use std::sync::Arc;

use super::store::{Amendment, Freshness, PlayerStore};
use super::{Commands, Error, Randomness, Session, ports};
use crate::player::{Caller, Name, PlayerId, Token, TokenHash};

/// Registers, identifies, renames and erases players.
pub struct Accounts {
    pub(super) players: Arc<dyn PlayerStore>,
    pub(super) randomness: Arc<dyn Randomness>,
    pub(super) commands: Arc<Commands>,
    pub(super) operator: Option<TokenHash>,
}

impl Accounts {
    /// Finds whose token this is. A `Recent` answer is good only for a command, whose append checks
    /// the token again; whoever refuses such a command must first call [`Accounts::confirm`].
    pub async fn authenticate(&self, token: &str, freshness: Freshness) -> Result<Session, Error> {
        let token = TokenHash::of(token);
        if self.operator == Some(token) {
            return Ok(Session::trusted(Caller::Operator));
        }
        let player = self.players.bearer(token, freshness).await?.ok_or(Error::Unauthorized)?;
        Ok(Session { caller: Caller::Player(player), token: Some(token) })
    }

    /// Fails if the session's token has been revoked.
    pub async fn confirm(&self, session: Session, freshness: Freshness) -> Result<(), Error> {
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

    /// Replaces the caller's token.
    pub async fn rotate_token(&self, session: Session) -> Result<Token, Error> {
        let (token, hash) = self.new_token()?;
        self.amend(session, Amendment::Rotate(hash)).await.map(|()| token)
    }

    /// Gives up the caller's seats and forgets their name and token.
    pub async fn erase(&self, session: Session) -> Result<(), Error> {
        let player = session.player()?;
        // First while the token still works, so that a failure can be retried; then again for any
        // seat that was taken meanwhile.
        self.commands.withdraw_everywhere(player).await?;
        self.amend(session, Amendment::Erase).await?;
        self.commands.withdraw_everywhere(player).await
    }

    async fn amend(&self, session: Session, amendment: Amendment) -> Result<(), Error> {
        session.player()?;
        let token = session.token.ok_or(Error::Unauthorized)?;
        let amended = self.players.amend_player(token, amendment).await?;
        if amended { Ok(()) } else { Err(Error::Unauthorized) }
    }

    fn new_token(&self) -> Result<(Token, TokenHash), Error> {
        let token = Token::from(ports::random(&*self.randomness)?);
        Ok((token, TokenHash::of(&token.to_string())))
    }
}
