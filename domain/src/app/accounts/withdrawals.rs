//! Taking an erased or suspended player out of all that they are in.
//!
//! The change to the account makes the withdrawal due work, so a crash half-way strands no seat.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;

use super::scheduler::{DuePages, Worker, all_pages};
use super::seeks::Matchmaker;
use super::tournaments::Director;
use super::{AccountStore, Commands, Error, Tended, WallClock};
use crate::player::PlayerId;
use crate::time::Timestamp;

/// A join that was let in just before the change may commit after it, so a withdrawal is done
/// again once any such write has ended or been given up.
const WRITES_SETTLE: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub(super) struct Withdrawals {
    pub(super) store: Arc<dyn AccountStore>,
    pub(super) commands: Arc<Commands>,
    pub(super) matchmaker: Option<Arc<Matchmaker>>,
    pub(super) director: Option<Arc<Director>>,
    pub(super) clock: Arc<dyn WallClock>,
}

impl Withdrawals {
    /// Gives up all that the player holds. It is harmless to repeat.
    pub(super) async fn withdraw(&self, player: PlayerId) -> Result<(), Error> {
        if let Some(matchmaker) = &self.matchmaker {
            matchmaker.cancel(player, None).await?;
        }
        if let Some(director) = &self.director {
            director.withdraw(player).await?;
        }
        self.commands.withdraw_everywhere(player).await
    }
}

#[async_trait]
impl Worker for Withdrawals {
    const NAME: &'static str = "withdrawals";
    type Id = PlayerId;

    fn due(&self, now: Timestamp) -> DuePages<'_, PlayerId> {
        all_pages(move |after| self.store.withdrawals(now, after))
    }

    async fn work(&self, player: PlayerId) -> Result<Tended, Error> {
        let Some(due) = self.store.withdrawal(player).await? else { return Ok(Tended::Done) };
        let (started, settled) = (Timestamp::from(self.clock.now()), due + WRITES_SETTLE);
        self.withdraw(player).await?;
        if started < settled {
            return Ok(Tended::NotBefore(settled));
        }
        self.store.close_withdrawal(player, due).await?;
        Ok(Tended::Done)
    }
}
