//! Issuing and revoking a player's tokens.

use std::sync::Arc;

use super::account_editor::AccountEditor;
use super::retry::Author;
use super::store::Store;
use super::{AccountStore, Error, Randomness, Retry, Session, ports};
use crate::player::{Credential, Grant, Name, PlayerId, Salt, Scope, Token, TokenId};

/// A player's tokens.
pub struct Tokens {
    pub(super) editor: Arc<AccountEditor>,
    pub(super) randomness: Arc<dyn Randomness>,
}

impl Tokens {
    /// The service by itself, for an operator who has a store and no node.
    pub fn new<S>(store: &Arc<S>, randomness: Arc<dyn Randomness>) -> Self
    where
        S: Store + AccountStore + 'static,
    {
        let editor =
            AccountEditor { store: store.clone(), players: store.clone(), claims: store.clone() };
        Self { editor: editor.into(), randomness }
    }

    /// The caller's tokens, oldest first.
    pub async fn list(&self, session: Session) -> Result<Vec<Grant>, Error> {
        let account = self.editor.account(session.player()?).await?;
        Ok(account.tokens.into_iter().map(|token| token.grant).collect())
    }

    /// Makes another token for the caller, who sent `bearer`. A retry is shown the same one, for
    /// as long as both tokens stand.
    pub async fn issue(
        &self,
        session: Session,
        bearer: &str,
        (name, scope): (Name, Scope),
        retry: Option<&Retry>,
    ) -> Result<(Grant, Token), Error> {
        let player = session.owner()?;
        let parent = bearer.parse::<Token>().ok().filter(|it| session.token == Some(it.hashed()));
        let parent = parent.ok_or(Error::Unauthorized)?;
        let (id, salt) = (self.random()?, Salt::from(self.random()?));
        let (grant, token) = (Grant { id: id.into(), name, scope }, parent.derive(salt));
        let new = Credential { grant, hash: token.hashed(), salt: Some(salt) };

        let author = Author { session, retry };
        let issued = self.editor.edit(author, (player, id), |it| it.issue(new.clone())).await?;
        if issued == id {
            return Ok((new.grant, token));
        }
        let again = |earlier: &Credential| {
            let token = parent.derive(earlier.salt?);
            (token.hashed() == earlier.hash).then(|| (earlier.grant.clone(), token))
        };
        let account = self.editor.account(player).await?;
        account.token(issued.into()).and_then(again).ok_or(Error::KeyReused)
    }

    /// Ends one of the caller's tokens, which may be the one in use.
    pub async fn revoke(
        &self,
        session: Session,
        id: TokenId,
        retry: Option<&Retry>,
    ) -> Result<(), Error> {
        let (author, about) = (Author { session, retry }, (session.owner()?, *id.as_bytes()));
        self.editor.edit(author, about, |account| account.revoke(id)).await.map(drop)
    }

    /// Makes a `full` token for a player who has lost theirs. It asks for no proof.
    pub async fn recover(&self, player: PlayerId) -> Result<Token, Error> {
        let (id, token) = (self.random()?, Token::from(self.random()?));
        let grant =
            Grant { id: id.into(), name: Name::fixed("from the operator"), scope: Scope::Full };
        let new = Credential { grant, hash: token.hashed(), salt: None };
        self.editor.edit(Author::SERVER, (player, id), |it| it.recover(new.clone())).await?;
        Ok(token)
    }

    fn random<const N: usize>(&self) -> Result<[u8; N], Error> {
        ports::random(&*self.randomness)
    }
}
