//! Issuing and revoking a player's tokens.

use std::sync::Arc;

use crate::app::{AccountEditor, AccountStore, Author, Environment, Error, Result, Session};
use crate::player::{Account, Credential, Grant, Name, PlayerId, Salt, Scope, Token, TokenId};

/// A player's tokens.
pub struct Tokens {
    pub(crate) editor: Arc<AccountEditor>,
    pub(crate) environment: Environment,
}

impl Tokens {
    /// The caller's tokens, oldest first.
    pub async fn list(&self, session: Session) -> Result<Vec<Grant>> {
        let account = self.editor.account(session.player()?).await?;
        Ok(account.tokens.into_iter().map(|token| token.grant).collect())
    }

    /// Makes another token for the caller, who sent `bearer`. A retry is shown the same one, for
    /// as long as both tokens stand.
    pub async fn issue(
        &self,
        author: Author<'_>,
        bearer: &str,
        name: Name,
        scope: Scope,
    ) -> Result<(Grant, Token)> {
        let player = author.session.owner()?;
        let parent =
            bearer.parse::<Token>().ok().filter(|it| author.session.token == Some(it.hashed()));
        let parent = parent.ok_or(Error::Unauthorized)?;
        let (id, salt) = (self.environment.random()?, Salt::from(self.environment.random()?));
        let issue = |account: &Account| {
            let made_by = account.token_with(parent.hashed()).map(|it| it.grant.id);
            let grant = Grant { id: id.into(), name: name.clone(), scope, made_by };
            account.issue(Credential {
                grant,
                hash: parent.derive(salt).hashed(),
                salt: Some(salt),
            })
        };
        let issued = self.editor.edit(author, player, &id, issue).await?;
        let with_secret = |stored: &Credential| {
            let token = parent.derive(stored.salt?);
            (token.hashed() == stored.hash).then(|| (stored.grant.clone(), token))
        };
        let account = self.editor.account(player).await?;
        account.token(issued.into()).and_then(with_secret).ok_or(Error::KeyReused)
    }

    /// Ends one of the caller's tokens, which may be the one in use. With `cascade` it also ends
    /// those that descend from it, except for the one in use and its own descendants.
    pub async fn revoke(&self, author: Author<'_>, id: TokenId, cascade: bool) -> Result<()> {
        let decide = |account: &Account| {
            let in_use = author.session.token.and_then(|token| account.token_with(token));
            let spared = in_use.map(|it| it.grant.id);
            account.revoke(if cascade { account.family_of(id, spared) } else { vec![id] })
        };
        self.editor.edit(author, author.session.owner()?, id.as_bytes(), decide).await.map(drop)
    }
}

/// Makes a `full` token for a player who has lost theirs. It is for the operator, and needs no node.
pub async fn recover_token(
    store: &dyn AccountStore,
    environment: &Environment,
    player: PlayerId,
) -> Result<Token> {
    let (id, token) = (environment.random()?.into(), Token::from(environment.random()?));
    let grant =
        Grant { id, name: Name::fixed("from the operator"), scope: Scope::Full, made_by: None };
    let new = Credential { grant, hash: token.hashed(), salt: None };
    store.edit(player, None, &|account| Ok(account.recover(new.clone())?)).await.map(|()| token)
}
