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
        self.edit_own(session, Edit::Rename(name)).await
    }

    /// Gives up the caller's seats and forgets their name, tokens and blocks.
    pub async fn erase(&self, session: Session) -> Result<()> {
        let player = session.owner()?;
        self.edit_own(session, Edit::Erase(self.environment.now())).await?;
        // The token is gone, so the caller could not retry. What fails here is left as due work.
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
        // The store decides and not `suspended`, since this may repeat a suspension since lifted.
        if self.store.withdrawal(player).await?.is_some() {
            self.withdrawals.withdraw(player).await?;
        }
        Ok(())
    }

    async fn edit_own(&self, session: Session, edit: Edit) -> Result<()> {
        let (author, player) = (Author::new(session, None), session.owner()?);
        self.edit(author, player, player.as_bytes(), |_| Ok(vec![edit.clone()])).await.map(drop)
    }

    /// Makes the edits that `decide` finds, and returns `subject`: the id of the token or player
    /// that they are about. A repeated request changes nothing, and gets the first one's.
    pub(super) async fn edit(
        &self,
        author: Author<'_>,
        player: PlayerId,
        subject: &[u8; 16],
        decide: impl Fn(&Account) -> Result<Vec<Edit>, Denial> + Sync,
    ) -> Result<[u8; 16]> {
        let checked = |account: &Account| match author.session.token {
            Some(token) if account.token_with(token).is_none() => Err(Error::Unauthorized),
            Some(_) if account.is_suspended => Err(Error::Suspended),
            _ => {
                let act = (self.environment.now(), author.session.actor(), author.reason);
                let edits = decide(account)?;
                let entries = AuditEntry::of_edits(&edits, player, act);
                Ok((edits, entries))
            }
        };
        match self.store.edit(player, author.claim(Answer::about(subject)), &checked).await {
            Ok(()) => Ok(*subject),
            Err(failure) => Ok(self.retry_keys.recall(author, None, failure).await?.subject),
        }
    }
}
