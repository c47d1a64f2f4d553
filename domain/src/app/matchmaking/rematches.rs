//! Playing again with the same table.

use std::sync::Arc;

use crate::app::{
    Admission, Answer, Arrangement, ArrangementStore, Arranger, Author, Changed, Commands,
    Directory, Error, Matches, Result, RetryKeys,
};
use crate::matches::{Joining, MatchId, Snapshot, Status};

/// The one rematch that each match may have at a time.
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
    /// Joins the rematch of a match that is over, or offers one if it has none or that was aborted.
    pub async fn join(&self, author: Author<'_>, id: MatchId, with: Joining) -> Result<Snapshot> {
        self.commands.answer(author, self.join_or_offer(author, id, with).await).await
    }

    async fn join_or_offer(&self, author: Author<'_>, id: MatchId, with: Joining) -> Changed {
        let caller = author.session.player()?;
        self.retry_keys.check_unused(author).await?;
        let old = self.matches.current(id).await?;
        let (plan, within) = old.rematch(caller, with)?;
        let others: Vec<_> = plan.players().filter(|&player| player != caller).collect();
        if let Some(&(absent, _)) = self.directory.absent(&others).await?.first() {
            return Err(Error::Absent(absent));
        }
        self.directory.check_unblocked(caller, &others).await?;

        let earlier = self.store.rematch(id).await?;
        if let Some(rematch) = earlier {
            let (_, is_new) = self.arranger.get_or_create(rematch).await?;
            if self.matches.current(rematch).await?.status() != Status::Aborted {
                return self.accept(author, rematch, with, is_new).await;
            }
        }
        let _guard = self.admission.reserve(caller, old.creation().has_bots(), &others).await?;
        let offer = Arrangement { rematch_of: Some(id), ..self.arranger.draw_up(plan, within)? };
        self.store.arrange_rematch(&offer, &old, earlier).await?;
        let rematch = self.store.rematch(id).await?.ok_or(Error::Contended)?;
        let (_, is_new) = self.arranger.get_or_create(rematch).await?;
        let joined = self.accept(author, rematch, with, is_new).await;
        if joined.is_err() && rematch == offer.id {
            // It counts against whoever joins it first, so it must not stand with nobody in it.
            self.arranger.decline(rematch, caller).await.ok();
        }
        joined
    }

    /// A request that has just created the match gives no `entropy`, since the server saw that
    /// before it committed to a secret.
    async fn accept(
        &self,
        author: Author<'_>,
        id: MatchId,
        with: Joining,
        is_new: bool,
    ) -> Changed {
        let player = author.session.player()?;
        let with = Joining { entropy: with.entropy.filter(|_| !is_new), ..with };
        let (state, update) =
            self.matches.change(author, id, |state, _| state.accept(player, with)).await?;
        if update.is_none() {
            let answer = Answer { seq: state.seq(), ..Answer::about(id.as_bytes()) };
            self.retry_keys.claim(author, answer).await?;
        }
        Ok((state, update))
    }
}
