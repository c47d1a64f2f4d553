//! The path of a change to an account.

use std::sync::Arc;

use crate::app::{AccountStore, Answer, Author, Error, Result, RetryKeys};
use crate::player::{Account, Denial, Edit, PlayerId};

pub(crate) struct AccountEditor {
    pub(crate) store: Arc<dyn AccountStore>,
    pub(crate) retry_keys: Arc<RetryKeys>,
}

impl AccountEditor {
    pub(crate) async fn account(&self, player: PlayerId) -> Result<Account> {
        self.store.account(player).await
    }

    /// Makes the edits that `decide` finds, and returns `subject`: the id of the token or player
    /// that they are about. A repeated request changes nothing, and gets the first one's.
    pub(crate) async fn edit(
        &self,
        author: Author<'_>,
        player: PlayerId,
        subject: &[u8; 16],
        decide: impl Fn(&Account) -> Result<Vec<Edit>, Denial> + Sync,
    ) -> Result<[u8; 16]> {
        let checked = |account: &Account| match author.session.token {
            Some(token) if account.token_with(token).is_none() => Err(Error::Unauthorized),
            Some(_) if account.is_suspended => Err(Error::Suspended),
            _ => Ok(decide(account)?),
        };
        match self.store.edit(player, author.claim(Answer::about(subject)), &checked).await {
            Ok(()) => Ok(*subject),
            Err(failure) => Ok(self.retry_keys.recall(author, None, failure).await?.subject),
        }
    }
}
