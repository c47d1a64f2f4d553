//! Use cases about players.

use super::store::{Amendment, Freshness, ListFilter};
use super::{App, Error};
use crate::matches::{Command, Rejection, Status};
use crate::player::{Caller, Name, PlayerId, Token, TokenHash};

/// A caller whose token has been looked up.
#[derive(Debug, Clone, Copy)]
pub struct Session {
    caller: Caller,
    /// A player's token, which may be revoked at any moment.
    token: Option<TokenHash>,
}

impl Session {
    /// Someone who sent no token.
    pub const STRANGER: Self = Self { caller: Caller::Stranger, token: None };

    /// Who is asking.
    pub const fn caller(self) -> Caller {
        self.caller
    }

    pub(super) const fn token(self) -> Option<TokenHash> {
        self.token
    }

    /// The caller, who must be a player.
    pub fn player(self) -> Result<PlayerId, Error> {
        match self.caller {
            Caller::Player(id) => Ok(id),
            Caller::Stranger => Err(Error::Unauthorized),
            Caller::Operator => Err(Rejection::Forbidden("the operator is not a player").into()),
        }
    }
}

impl App {
    /// Finds whose token this is. A `Recent` answer is good only for a command, whose append checks
    /// the token again; whoever refuses such a command must first call [`App::confirm`].
    pub async fn authenticate(&self, token: &str, freshness: Freshness) -> Result<Session, Error> {
        let token = TokenHash::of(token);
        if self.operator == Some(token) {
            return Ok(Session { caller: Caller::Operator, token: None });
        }
        let player = self.store().bearer(token, freshness).await?.ok_or(Error::Unauthorized)?;
        Ok(Session { caller: Caller::Player(player), token: Some(token) })
    }

    /// Fails if the session's token has been revoked.
    pub async fn confirm(&self, session: Session, freshness: Freshness) -> Result<(), Error> {
        match session.token {
            Some(token) if self.store().bearer(token, freshness).await?.is_none() => {
                Err(Error::Unauthorized)
            }
            _ => Ok(()),
        }
    }

    /// Makes a new player.
    pub async fn register(&self, name: &Name) -> Result<(PlayerId, Token), Error> {
        let id = PlayerId::from(self.random()?);
        let (token, hash) = self.new_token()?;
        self.store().add_player(id, name, hash).await?;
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
        self.withdraw_everywhere(player).await?;
        self.amend(session, Amendment::Erase).await?;
        self.withdraw_everywhere(player).await
    }

    async fn withdraw_everywhere(&self, player: PlayerId) -> Result<(), Error> {
        let session = Session { caller: Caller::Player(player), token: None };
        for status in [Status::Open, Status::Playing] {
            let mut filter = ListFilter {
                game: None,
                status: Some(status),
                player: Some(player),
                my_turn: false,
                before: None,
                limit: 100,
            };
            while let page @ [.., last] = &*self.store().list(session.caller, &filter).await? {
                for summary in page {
                    self.command(session, summary.outline.id, Command::Withdraw, None).await?;
                }
                filter.before = Some(last.outline.id);
            }
        }
        Ok(())
    }

    async fn amend(&self, session: Session, amendment: Amendment) -> Result<(), Error> {
        session.player()?;
        let token = session.token.ok_or(Error::Unauthorized)?;
        let amended = self.store().amend_player(token, amendment).await?;
        if amended { Ok(()) } else { Err(Error::Unauthorized) }
    }

    fn new_token(&self) -> Result<(Token, TokenHash), Error> {
        let token = Token::from(self.random()?);
        Ok((token, TokenHash::of(&token.to_string())))
    }
}
