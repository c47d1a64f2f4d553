//! Taking an erased or suspended player out of all that they are in.
//!
//! The change to the account makes the withdrawal due work, so a crash half-way strands no seat.

use std::sync::Arc;
use std::time::Duration;

use futures_util::{StreamExt, TryStreamExt, stream};

use crate::app::{
    AccountStore, Arranger, Author, Commands, Director, Directory, Environment, ListingStore,
    Outcome, Result, SeekStore,
};
use crate::matches::Command;
use crate::player::PlayerId;

/// A join that was let in just before the change may commit after it, so a withdrawal is done
/// again once any such write has ended or been given up.
const WRITES_SETTLE: Duration = Duration::from_secs(30);

/// Seats that are given up together share a commit.
const AT_ONCE: usize = 16;

pub(crate) struct Withdrawals {
    pub(crate) accounts: Arc<dyn AccountStore>,
    pub(crate) directory: Arc<Directory>,
    pub(crate) listings: Arc<dyn ListingStore>,
    pub(crate) seeks: Arc<dyn SeekStore>,
    pub(crate) commands: Arc<Commands>,
    pub(crate) arranger: Arc<Arranger>,
    pub(crate) director: Arc<Director>,
    pub(crate) environment: Environment,
}

impl Withdrawals {
    /// Gives up all that the player holds, unless they have been reinstated. It is harmless to repeat.
    pub(crate) async fn withdraw(&self, player: PlayerId) -> Result<()> {
        let Some(&(_, removal)) = self.directory.absent(&[player]).await?.first() else {
            return Ok(());
        };
        self.seeks.cancel_seeks(player, None).await?;
        self.director.withdraw(player).await?;
        let give_up = |id| async move {
            let author = Author::acting_for(player);
            match self.commands.carry_out(author, id, Command::Withdraw(removal)).await {
                Err(error) if error.is_transient() => return Err(error),
                Err(error) => tracing::warn!(%id, %error, "a seat could not be given up"),
                Ok(_) => {}
            }
            Ok(())
        };
        let matches = stream::iter(self.listings.live_matches(player).await?).map(Ok);
        matches.try_for_each_concurrent(AT_ONCE, give_up).await
    }

    /// Declines all that `host` has invited `guest` to. A match that has just ended is passed over.
    pub(crate) async fn decline_invitations(&self, host: PlayerId, guest: PlayerId) -> Result<()> {
        let decline = |id| async move {
            self.arranger
                .decline(id, guest)
                .await
                .or_else(|it| if it.is_transient() { Err(it) } else { Ok(()) })
        };
        let matches = stream::iter(self.listings.unanswered(host, guest).await?).map(Ok);
        matches.try_for_each_concurrent(AT_ONCE, decline).await
    }

    pub(crate) async fn work(&self, player: PlayerId) -> Result<Outcome> {
        let Some(due) = self.accounts.withdrawal(player).await? else { return Ok(Outcome::Done) };
        let (started, settled) = (self.environment.now(), due + WRITES_SETTLE);
        self.withdraw(player).await?;
        if started < settled {
            return Ok(Outcome::NotBefore(settled));
        }
        self.accounts.close_withdrawal(player, due).await.map(|()| Outcome::Done)
    }
}
