//! Registering, renaming, suspending and erasing players.

use std::sync::Arc;

use crate::app::{
    AccountStore, Answer, AuditEntry, Author, Directory, Environment, Error, Result, RetryKeys,
    Session, Withdrawals,
};
use crate::matches::Rejection;
use crate::player::{Account, Caller, Credential, Denial, Edit, Grant, Name, PlayerId, Token};

/// What players do to their accounts, and what the operator does to them.
pub struct Accounts {
    pub(crate) store: Arc<dyn AccountStore>,
    pub(crate) directory: Arc<Directory>,
    pub(crate) retry_keys: Arc<RetryKeys>,
    pub(crate) withdrawals: Arc<Withdrawals>,
    pub(crate) environment: Environment,
}

impl Accounts {
    /// Makes a new player.
    pub async fn register(&self, name: &Name) -> Result<(PlayerId, Token)> {
        let id = PlayerId::from(self.environment.random()?);
        let token = Token::from(self.environment.random()?);
        let first = Credential { grant: Grant::first(id), hash: token.hashed(), salt: None };
        self.store.add_player(id, name, &first).await.map(|()| (id, token))
    }

    /// Changes the caller's name everywhere, past matches included.
    pub async fn rename(&self, session: Session, name: Name) -> Result<()> {
        let (author, player) = (Author::new(session, None), session.owner()?);
        let rename = |_: &Account| Ok::<_, Denial>(vec![Edit::Rename(name.clone())]);
        self.edit(author, player, player.as_bytes(), rename).await.map(drop)
    }

    /// Gives up the caller's seats and forgets their name, tokens and blocks.
    pub async fn erase(&self, session: Session) -> Result<()> {
        self.erase_player(session, session.owner()?).await
    }

    pub(crate) async fn erase_player(&self, session: Session, player: PlayerId) -> Result<()> {
        let erase = |_: &Account| Ok::<_, Denial>(vec![Edit::Erase(self.environment.now())]);
        self.edit(Author::new(session, None), player, player.as_bytes(), erase).await?;
        // The account is gone, so the caller could not retry. What fails here is left as due work.
        if let Err(error) = self.withdrawals.withdraw(player).await {
            tracing::debug!(%error, "an erased player will be withdrawn later");
        }
        Ok(())
    }

    /// Lets the operator change what is given. A player who is suspended by it has been withdrawn
    /// when it returns.
    pub async fn moderate(
        &self,
        author: Author<'_>,
        player: PlayerId,
        name: Option<Name>,
        suspended: Option<bool>,
    ) -> Result<()> {
        if author.caller() != Caller::Operator {
            return Err(Rejection::Forbidden("only the operator changes another player").into());
        }
        let now = self.environment.now();
        let decide = |account: &Account| account.moderate(name.as_ref(), suspended, now);
        self.edit(author, player, player.as_bytes(), decide).await?;
        // Ask the store: this may be a retry of a suspension that has since been lifted.
        if self.store.withdrawal(player).await?.is_some() {
            self.withdrawals.withdraw(player).await?;
        }
        Ok(())
    }

    /// Makes the edits that `decide` finds, and returns `subject`: the id of the token or player
    /// that they are about. A repeated request changes nothing, and gets the first one's.
    pub(crate) async fn edit<E: Into<Error>>(
        &self,
        author: Author<'_>,
        player: PlayerId,
        subject: &[u8; 16],
        decide: impl Fn(&Account) -> Result<Vec<Edit>, E> + Sync,
    ) -> Result<[u8; 16]> {
        let recorded = |account: &Account| {
            let act = (self.environment.now(), author.session.actor(), author.reason);
            let edits = decide(account).map_err(Into::into)?;
            let entries = AuditEntry::of_edits(&edits, player, act);
            Ok((edits, entries))
        };
        let checked = |account: &Account| match author.session.token() {
            // An app may erase a suspended user, so `decide` must check for a suspension itself.
            Some(token) if account.app_token == Some(token) => recorded(account),
            Some(token) if account.token_with(token).is_none() => Err(Error::Unauthorized),
            Some(_) if account.is_suspended => Err(Error::Suspended),
            _ => recorded(account),
        };
        match self.store.edit(player, author.claim(Answer::about(subject)), &checked).await {
            Ok(()) => Ok(*subject),
            Err(failure) => Ok(self.retry_keys.recall(author, None, failure).await?.subject),
        }
    }
}
