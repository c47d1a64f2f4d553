//! Issuing and revoking a player's tokens.

use crate::app::{
    AccountStore, Accounts, Actor, AuditEntry, Author, Environment, Error, Result, Session,
};
use crate::player::{
    Account, Credential, Edit, Grant, Name, PlayerId, Salt, Scope, Token, TokenId,
};

impl Accounts {
    /// The caller's tokens, oldest first.
    pub async fn tokens(&self, session: Session) -> Result<Vec<Grant>> {
        let account = self.store.account(session.player()?).await?;
        Ok(account.tokens.into_iter().map(|token| token.grant).collect())
    }

    /// Makes another token for the caller, who sent `bearer`. A retry is shown the same one, for
    /// as long as both tokens stand.
    pub async fn issue_token(
        &self,
        author: Author<'_>,
        bearer: &str,
        name: Name,
        scope: Scope,
    ) -> Result<(Grant, Token)> {
        let issue = |account: &Account, mut token: Credential| {
            let parent = author.session.token().and_then(|it| account.token_with(it));
            token.grant.made_by = parent.map(|it| it.grant.id);
            Ok(account.issue(token)?)
        };
        self.derive_token(author, bearer, author.session.owner()?, (name, scope), issue).await
    }

    /// Derives a token for `player` from the caller's `bearer`, and has `decide` add it.
    pub(crate) async fn derive_token(
        &self,
        author: Author<'_>,
        bearer: &str,
        player: PlayerId,
        (name, scope): (Name, Scope),
        decide: impl Fn(&Account, Credential) -> Result<Vec<Edit>> + Sync,
    ) -> Result<(Grant, Token)> {
        let is_in_use = |token: &Token| author.session.token() == Some(token.hashed());
        let parent = bearer.parse().ok().filter(is_in_use).ok_or(Error::Unauthorized)?;
        let (id, salt) = (self.environment.random()?, Salt::from(self.environment.random()?));
        let grant = Grant { id: id.into(), name, scope, made_by: None, expires_at: None };
        let new = Credential { grant, hash: parent.derive(salt).hashed(), salt: Some(salt) };
        let issued = self.edit(author, player, &id, |account| decide(account, new.clone())).await?;
        let with_secret = |stored: &Credential| {
            let token = parent.derive(stored.salt?);
            (token.hashed() == stored.hash).then(|| (stored.grant.clone(), token))
        };
        let account = self.store.account(player).await?;
        account.token(issued.into()).and_then(with_secret).ok_or(Error::KeyReused)
    }

    /// Ends one of the caller's tokens, which may be the one in use. With `cascade` it also ends
    /// those that descend from it, except for the one in use and its own descendants.
    pub async fn revoke(&self, author: Author<'_>, id: TokenId, cascade: bool) -> Result<()> {
        let decide = |account: &Account| {
            let in_use = author.session.token().and_then(|token| account.token_with(token));
            let spared = in_use.map(|it| it.grant.id);
            account.revoke(if cascade { account.family_of(id, spared) } else { vec![id] })
        };
        self.edit(author, author.session.owner()?, id.as_bytes(), decide).await.map(drop)
    }
}

/// Lets the operator make a `full` token for a player who has lost theirs. It needs no node.
pub async fn recover_token(
    store: &dyn AccountStore,
    environment: &Environment,
    player: PlayerId,
) -> Result<Token> {
    let (id, token) = (environment.random()?.into(), Token::from(environment.random()?));
    let grant = Grant {
        id,
        name: Name::fixed("from the operator"),
        scope: Scope::Full,
        made_by: None,
        expires_at: None,
    };
    let new = Credential { grant, hash: token.hashed(), salt: None };
    let recover = |account: &Account| {
        let edits = account.recover(new.clone())?;
        let entries =
            AuditEntry::of_edits(&edits, player, (environment.now(), Actor::Operator, None));
        Ok((edits, entries))
    };
    store.edit(player, None, &recover).await.map(|()| token)
}
