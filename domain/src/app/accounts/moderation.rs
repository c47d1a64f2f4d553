//! What the operator does to a player.

use std::sync::Arc;

use super::account_editor::AccountEditor;
use super::retry::Author;
use super::withdrawals::Withdrawals;
use super::{Error, Retry, Session, WallClock};
use crate::matches::Rejection;
use crate::player::{Account, Caller, Name, PlayerId};

/// Renames, suspends and reinstates players.
pub struct Moderation {
    pub(super) editor: Arc<AccountEditor>,
    pub(super) withdrawals: Withdrawals,
    pub(super) clock: Arc<dyn WallClock>,
}

impl Moderation {
    /// Changes what is given. A player whom it suspends has been withdrawn when it returns.
    pub async fn amend(
        &self,
        session: Session,
        player: PlayerId,
        (name, suspended): (Option<Name>, Option<bool>),
        retry: Option<&Retry>,
    ) -> Result<(), Error> {
        if session.caller() != Caller::Operator {
            return Err(Rejection::Forbidden("only the operator changes another player").into());
        }
        let now = self.clock.now().into();
        let decide = |account: &Account| account.moderate(name.as_ref(), suspended, now);
        self.editor.edit(Author { session, retry }, (player, *player.as_bytes()), decide).await?;
        // Go by the store and not by `suspended`: this may be a retry of a suspension since lifted.
        if self.editor.store.withdrawal(player).await?.is_some() {
            self.withdrawals.withdraw(player).await?;
        }
        Ok(())
    }
}
