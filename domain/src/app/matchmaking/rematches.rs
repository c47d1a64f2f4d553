//! Playing again with the same table.

use std::sync::Arc;

use crate::app::{
    Admission, Arrangement, ArrangementStore, Arranger, Author, Commands, Directory, Error,
    Matches, Result, RetryKeys,
};
use crate::matches::{Joining, MatchId, Snapshot, bots_charged_to};
use crate::player::PlayerId;

/// The one rematch that each match may have.
pub struct Rematches {
    pub(crate) store: Arc<dyn ArrangementStore>,
    pub(crate) matches: Arc<Matches>,
    pub(crate) arranger: Arc<Arranger>,
    pub(crate) commands: Arc<Commands>,
    pub(crate) admission: Arc<Admission>,
    pub(crate) directory: Arc<Directory>,
    pub(crate) retry_keys: Arc<RetryKeys>,
}

impl Rematches {
    /// Joins the rematch of a match that is over, which the first player to ask creates. That
    /// player's `entropy` is left out, since the server saw it before it committed to a secret.
    pub async fn join(&self, author: Author<'_>, id: MatchId, with: Joining) -> Result<Snapshot> {
        let player = author.session.player()?;
        let joined = async {
            self.retry_keys.check_unused(author).await?;
            let (rematch, is_new) =
                self.arranger.get_or_create(self.arrange(id, player).await?).await?;
            let with = Joining { entropy: with.entropy.filter(|_| !is_new), ..with };
            self.matches.change(author, rematch.id(), |state, _| state.accept(player, with)).await
        };
        self.commands.answer(author, joined.await).await
    }

    async fn arrange(&self, id: MatchId, caller: PlayerId) -> Result<MatchId> {
        let old = self.matches.current(id).await?;
        let (plan, within) = old.rematch(caller)?;
        let others: Vec<_> = plan.players().filter(|&player| player != caller).collect();
        if let Some(&(absent, _)) = self.directory.absent(&others).await?.first() {
            return Err(Error::Absent(absent));
        }
        self.directory.check_unblocked(caller, &others).await?;
        if let Some(rematch) = self.store.rematch(id).await? {
            return Ok(rematch);
        }
        let has_bots = old.creation().has_bots();
        let player = bots_charged_to(PlayerId::SERVER, plan.players());
        let _guard = if has_bots { Some(self.admission.reserve_bots(player).await?) } else { None };
        let arrangement =
            Arrangement { rematch_of: Some(id), ..self.arranger.draw_up(plan, within)? };
        self.store.arrange_rematch(&arrangement, &old).await?;
        self.store.rematch(id).await?.ok_or(Error::Contended)
    }
}
