//! The path of a change to an account: read, decide, write, and decide again after a conflict.

use std::sync::Arc;

use super::retry::Author;
use super::store::{Appended, Claim, EventStore, PlayerStore};
use super::{AccountStore, Error};
use crate::matches::Seq;
use crate::player::{Account, Denial, Edit, PlayerId};

/// A conflict means that another change succeeded, so this many in a row mean overload.
const MOST_ATTEMPTS: usize = 64;

pub(super) struct AccountEditor {
    pub(super) store: Arc<dyn AccountStore>,
    pub(super) players: Arc<dyn PlayerStore>,
    /// Retry keys are one set, whatever they were used for.
    pub(super) claims: Arc<dyn EventStore>,
}

impl AccountEditor {
    pub(super) async fn account(&self, player: PlayerId) -> Result<Account, Error> {
        self.store.account(player).await?.ok_or(Error::NoSuchPlayer)
    }

    /// Makes the edits that `decide` finds, and returns `subject`: the id of the token or player
    /// that they are about. A repeated request changes nothing, and gets the first one's.
    pub(super) async fn edit(
        &self,
        author: Author<'_>,
        (player, subject): (PlayerId, [u8; 16]),
        decide: impl Fn(&Account) -> Result<Vec<Edit>, Denial>,
    ) -> Result<[u8; 16], Error> {
        let Err(failure) = self.attempt(author, (player, subject), decide).await else {
            return Ok(subject);
        };
        let Claim { id, .. } = author.recall(failure, &*self.claims, &*self.players).await?;
        Ok(*id.as_bytes())
    }

    async fn attempt(
        &self,
        author: Author<'_>,
        (player, subject): (PlayerId, [u8; 16]),
        decide: impl Fn(&Account) -> Result<Vec<Edit>, Denial>,
    ) -> Result<(), Error> {
        for _ in 0..MOST_ATTEMPTS {
            let account = self.account(player).await?;
            // The write is refused if the account has changed, so these still hold at its commit.
            if let Some(hash) = author.session.token {
                account.tokens.iter().find(|it| it.hash == hash).ok_or(Error::Unauthorized)?;
                if account.is_suspended {
                    return Err(Error::Suspended);
                }
            }
            let (edits, claim) = (decide(&account)?, author.claim(subject.into(), Seq::ZERO, None));
            if edits.is_empty() && claim.is_none() {
                return Ok(());
            }
            match self.store.edit(&account, &edits, claim).await? {
                Appended::Stored => return Ok(()),
                Appended::Conflict => {}
                Appended::KeyTaken => return Err(Error::KeyReused),
                Appended::TokenRevoked => return Err(Error::Unauthorized),
            }
        }
        Err(Error::Contended)
    }
}
