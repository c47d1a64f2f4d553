//! Playing again with the same table.

use std::sync::Arc;

use super::arranger::Arranger;
use super::retry::Author;
use super::store::Freshness;
use super::{Commands, Error, Retry, Session};
use crate::matches::{Match, MatchId, Plan, Snapshot, bots_charged_to};
use crate::player::{PlayerId, name_of};
use crate::proof::Entropy;

/// The one rematch that each match may have.
pub struct Rematches {
    pub(super) arranger: Arc<Arranger>,
    pub(super) commands: Arc<Commands>,
}

impl Rematches {
    /// Joins the rematch of a match that is over, which the first player to ask creates. That
    /// player's `entropy` is left out, since the server saw it before it committed to a secret.
    pub async fn join(
        &self,
        session: Session,
        id: MatchId,
        entropy: Option<Entropy>,
        retry: Option<&Retry>,
    ) -> Result<Snapshot, Error> {
        let (author, player) = (Author { session, retry }, session.player()?);
        let joined = async {
            author.check_key_is_free(&*self.arranger.matches.journal.events).await?;
            let (rematch, is_new) =
                self.arranger.get_or_create(self.arrange(id, player).await?).await?;
            let entropy = entropy.filter(|_| !is_new);
            let accept = |state: &Match, _| state.accept(player, entropy);
            self.arranger.matches.change(author, rematch.id(), accept).await
        };
        self.commands.conclude(author, None, joined.await).await
    }

    async fn arrange(&self, id: MatchId, caller: PlayerId) -> Result<MatchId, Error> {
        let Arranger { store, matches, .. } = &*self.arranger;
        let old = matches.current(id).await?;
        let (plan, within) = old.rematch(caller)?;
        self.check_others(&plan, caller).await?;
        if let Some(rematch) = store.rematch(id).await? {
            return Ok(rematch);
        }
        let has_bots = old.creation().has_bots();
        let player = bots_charged_to(PlayerId::SERVER, plan.players());
        let _guard = if has_bots { Some(self.commands.reserve_bots(player).await?) } else { None };
        store.arrange(&self.arranger.draw_up(plan, within)?, Some(id)).await?;
        store.rematch(id).await?.ok_or(Error::Contended)
    }

    async fn check_others(&self, plan: &Plan, caller: PlayerId) -> Result<(), Error> {
        let others: Vec<_> = plan.players().filter(|&player| player != caller).collect();
        let journal = &self.arranger.matches.journal;
        let players = journal.players.players(&others, Freshness::Current).await?;
        let suspended = self.commands.permissions.suspended(&others).await?;
        let is_absent =
            |it: &&PlayerId| name_of(&players, **it).is_none() || suspended.contains(it);
        match others.iter().find(is_absent) {
            Some(&absent) => Err(Error::Absent(absent)),
            None => self.commands.check_unblocked(caller, &others).await,
        }
    }
}
