//! What the operator does to apps, and what apps do to their users.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;

use crate::app::{
    AccountStore, Accounts, Actor, Answer, AuditAction, AuditEntry, Author, Claim, Environment,
    Error, Identity, Result, RetryKeys, Session,
};
use crate::json::Invalid;
use crate::matches::Rejection;
use crate::player::{
    Account, AppAccount, AppId, AppToken, Caller, Credential, Edit, Grant, Name, Player, PlayerId,
    Salt, Scope, Token, TokenHash, UserId,
};

/// The most users that one app may make, counting those whom it has erased.
const MAX_USERS: u32 = 1_000_000;

/// A change to an app. Replacing its token or disabling it also ends the tokens that it has lent.
#[derive(Debug, Clone)]
pub enum AppEdit {
    /// Makes the app.
    Create(Name, AppToken),
    Token(AppToken),
    Disabled(bool),
}

/// Keeps apps, and makes their users.
#[async_trait]
pub trait AppStore: Send + Sync {
    async fn app(&self, id: AppId) -> Result<Option<AppAccount>>;

    async fn app_holding(&self, token: TokenHash) -> Result<Option<AppAccount>>;

    /// The apps that follow `after` in the order of their ids.
    async fn apps(&self, after: Option<AppId>, limit: u32) -> Result<Vec<AppAccount>>;

    /// Claims the key, makes the edits and records the entries, all or none.
    async fn edit_app(
        &self,
        id: AppId,
        claim: Option<Claim>,
        edits: &[AppEdit],
        entries: &[AuditEntry],
    ) -> Result<()>;

    /// Makes `player` the app's `user`. It does nothing if that user exists, or if the app has made
    /// `most` users.
    async fn add_user(&self, app: AppId, user: &UserId, player: &Player, most: u32) -> Result<()>;
}

/// Apps and their users.
pub struct Apps {
    pub(crate) store: Arc<dyn AppStore>,
    pub(crate) users: Arc<dyn AccountStore>,
    pub(crate) accounts: Arc<Accounts>,
    pub(crate) retry_keys: Arc<RetryKeys>,
    pub(crate) environment: Environment,
}

impl Apps {
    /// Makes an app for the operator, who sent `bearer`.
    pub async fn create(
        &self,
        author: Author<'_>,
        bearer: &str,
        name: Name,
    ) -> Result<(AppAccount, Token)> {
        check_operator(author.session)?;
        let id = self.environment.new_id()?;
        self.issue(author, bearer, id, |token| AppEdit::Create(name, token)).await
    }

    /// Gives an app a new token, which ends its old one.
    pub async fn replace_token(
        &self,
        author: Author<'_>,
        bearer: &str,
        id: AppId,
    ) -> Result<(AppAccount, Token)> {
        check_operator(author.session)?;
        self.find(id).await?;
        self.issue(author, bearer, id, AppEdit::Token).await
    }

    /// Disables an app, or lets it work again.
    pub async fn set_disabled(
        &self,
        author: Author<'_>,
        id: AppId,
        is_disabled: bool,
    ) -> Result<AppAccount> {
        check_operator(author.session)?;
        let app = self.find(id).await?;
        let action = if is_disabled { AuditAction::TokenRevoked } else { AuditAction::TokenIssued };
        let act = (app.is_disabled != is_disabled).then_some((action, app.token));
        self.edit(author, id, AppEdit::Disabled(is_disabled), act).await
    }

    /// A page of all apps, oldest first, for the operator.
    pub async fn list(
        &self,
        session: Session,
        after: Option<AppId>,
        limit: u32,
    ) -> Result<Vec<AppAccount>> {
        check_operator(session)?;
        self.store.apps(after, limit).await
    }

    /// The player whom the calling app knows as `user`.
    pub async fn user(&self, session: Session, user: &UserId) -> Result<Identity> {
        self.users.user(session.own_app()?, user).await?.ok_or(Error::Missing("user"))
    }

    /// Makes a user, or gives them this name. Repeating it writes nothing.
    pub async fn put_user(&self, session: Session, user: &UserId, name: Name) -> Result<Identity> {
        let app = session.own_app()?;
        let mut known = self.users.user(app, user).await?;
        if known.is_none() {
            let player = Player { id: self.environment.random()?.into(), name: Some(name.clone()) };
            self.store.add_user(app, user, &player, MAX_USERS).await?;
            known = self.users.user(app, user).await?;
        }
        let mut identity = known.ok_or(Error::AppIsFull(MAX_USERS, "users"))?;
        if identity.player.name.replace(name.clone()).as_ref() != Some(&name) {
            let rename = |it: &Account| check_active(it).map(|()| vec![Edit::Rename(name.clone())]);
            let (author, id) = (Author::new(session, None), identity.player.id);
            self.accounts.edit(author, id, id.as_bytes(), rename).await?;
        }
        Ok(identity)
    }

    /// Erases a user, and forgets the app's id for them.
    pub async fn erase_user(&self, session: Session, user: &UserId) -> Result<()> {
        self.accounts.erase_player(session, self.user(session, user).await?.player.id).await
    }

    /// Makes a token for a user's own browser. A retry is shown the same one.
    pub async fn lend_token(
        &self,
        author: Author<'_>,
        bearer: &str,
        user: &UserId,
        (scope, lifetime): (Scope, Duration),
    ) -> Result<(Grant, Token)> {
        if scope == Scope::Full {
            return Err(Invalid::new("scope", "an app gives its users `read` or `play`").into());
        }
        let player: PlayerId = self.user(author.session, user).await?.player.id;
        let lend = |account: &Account, mut token: Credential| {
            let now = self.environment.now();
            token.grant.expires_at = Some(now + lifetime);
            check_active(account).map(|()| account.lend(token, now))
        };
        let terms = (Name::fixed("from the app"), scope);
        self.accounts.derive_token(author, bearer, player, terms, lend).await
    }

    async fn find(&self, id: AppId) -> Result<AppAccount> {
        self.store.app(id).await?.ok_or(Error::Missing("app"))
    }

    /// Derives the app's token from the operator's and a stored salt, so that a retry can be shown
    /// it.
    async fn issue(
        &self,
        author: Author<'_>,
        bearer: &str,
        id: AppId,
        edit: impl FnOnce(AppToken) -> AppEdit,
    ) -> Result<(AppAccount, Token)> {
        let parent = Token::from(*TokenHash::of(bearer).as_bytes());
        let salt = Salt::from(self.environment.random()?);
        let hash = parent.derive(salt).hashed();
        let new = AppToken { id: self.environment.random()?.into(), hash, salt };
        let app = self.edit(author, id, edit(new), Some((AuditAction::TokenIssued, new))).await?;
        let token = parent.derive(app.token.salt);
        (token.hashed() == app.token.hash).then_some((app, token)).ok_or(Error::KeyReused)
    }

    async fn edit(
        &self,
        author: Author<'_>,
        id: AppId,
        edit: AppEdit,
        act: Option<(AuditAction, AppToken)>,
    ) -> Result<AppAccount> {
        let entry = act.map(|(action, token)| AuditEntry {
            token: Some(token.id),
            reason: Some(format!("app {id}")),
            ..AuditEntry::new(self.environment.now(), action, Actor::Operator)
        });
        let claim = author.claim(Answer::about(id.as_bytes()));
        let id = match self.store.edit_app(id, claim, &[edit], entry.as_slice()).await {
            Ok(()) => id,
            Err(failure) => self.retry_keys.recall(author, None, failure).await?.subject.into(),
        };
        self.find(id).await
    }
}

fn check_operator(session: Session) -> Result<()> {
    if session.caller() != Caller::Operator {
        return Err(Rejection::Forbidden("only the operator manages apps").into());
    }
    Ok(())
}

fn check_active(user: &Account) -> Result<()> {
    if user.is_erased {
        Err(Error::Missing("user"))
    } else if user.is_suspended {
        Err(Error::Absent(user.id))
    } else {
        Ok(())
    }
}
