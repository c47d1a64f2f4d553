//! Reviews, each made once as due work and then kept.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;

use crate::app::{
    AuditLog, Environment, Error, Job, JobStore, Matches, Outcome, Result, Scheduler, Session,
    ThreadPool, Trigger,
};
use crate::matches::{MatchId, Status};
use crate::review::Review;
use crate::time::Timestamp;

/// The most reviews that may be waiting for one asker, and for all askers of one group. The queue
/// is first come, first served, so these bound how long anyone can make another wait.
const MAX_FOR_ASKER: usize = 4;
const MAX_FOR_GROUP: usize = 16;
/// Longer than a review takes on a busy node.
const LEASE: Duration = Duration::from_secs(30);
/// How long a review is passed over while another node has it.
const REST: Duration = Duration::from_secs(2);
/// How long a review that failed is left alone.
const PAUSE: Duration = Duration::from_secs(10);

/// Whose share of the queue a review takes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Asker {
    /// What is costly to have many of, such as an address.
    pub group: String,
    /// Who it is within the group, such as a player.
    pub member: String,
}

/// Keeps reviews, and the queue of those that have been asked for.
#[async_trait]
pub trait ReviewStore: Send + Sync {
    async fn review(&self, id: MatchId) -> Result<Option<Review>>;

    /// Stores a review, unless the match has one, and forgets its failures.
    async fn save_review(&self, review: &Review) -> Result<()>;

    /// When an attempt at the review of a match last failed.
    async fn last_failure(&self, id: MatchId) -> Result<Option<Timestamp>>;

    async fn note_failure(&self, id: MatchId, at: Timestamp) -> Result<()>;

    /// Each match that is waiting on behalf of a group, with the member who asked.
    async fn waiting_for(&self, group: &str) -> Result<Vec<(MatchId, String)>>;

    /// Puts a match in the queue, unless it is there.
    async fn enqueue(&self, id: MatchId, asker: &Asker, now: Timestamp) -> Result<()>;

    async fn dequeue(&self, id: MatchId) -> Result<()>;
}

/// Reviews of finished matches.
pub struct Reviews {
    pub(crate) matches: Arc<Matches>,
    pub(crate) store: Arc<dyn ReviewStore>,
    pub(crate) scheduler: Arc<Scheduler>,
    pub(crate) audit_log: Arc<AuditLog>,
    pub(crate) environment: Environment,
}

impl Reviews {
    /// The review of a match, if it has been made. If not, the match joins the queue as soon as
    /// the asker has room there, so they should keep asking. Once an attempt has failed, that is
    /// the answer until another succeeds.
    pub async fn ask(
        &self,
        session: Session,
        id: MatchId,
        asker: &Asker,
    ) -> Result<Option<Review>> {
        let state = self.matches.current(id).await?;
        state.admit(session.caller())?;
        if state.status() != Status::Finished {
            return Err(Error::NothingToReview);
        }
        if let Some(review) = self.store.review(id).await? {
            if state.needs_privilege(session.caller()) {
                self.audit_log.note_hands_read(id).await?;
            }
            return Ok(Some(review));
        }
        // Read in this order, a review that fails meanwhile is seen as waiting or as failed.
        let waiting = self.store.waiting_for(&asker.group).await?;
        let (now, failure) = (self.environment.now(), self.store.last_failure(id).await?);
        if failure.is_none_or(|at| at + PAUSE <= now) && may_join(id, asker, &waiting) {
            self.store.enqueue(id, asker, now).await?;
            self.scheduler.start(Job::Review(id), Trigger::Change);
        }
        if failure.is_some() { Err(Error::ReviewFailed(PAUSE)) } else { Ok(None) }
    }
}

fn may_join(id: MatchId, asker: &Asker, waiting: &[(MatchId, String)]) -> bool {
    let own = waiting.iter().filter(|(_, member)| *member == asker.member).count();
    own < MAX_FOR_ASKER
        && waiting.len() < MAX_FOR_GROUP
        && waiting.iter().all(|&(other, _)| other != id)
}

/// Works through the queue.
pub(crate) struct Reviewer {
    pub(crate) store: Arc<dyn ReviewStore>,
    pub(crate) matches: Arc<Matches>,
    pub(crate) leases: Arc<dyn JobStore>,
    pub(crate) threads: Arc<dyn ThreadPool>,
    pub(crate) environment: Environment,
}

impl Reviewer {
    async fn make(&self, id: MatchId) -> Result<()> {
        if self.store.review(id).await?.is_some() {
            return Ok(());
        }
        let log = self.matches.log(id).await?;
        let review = self.threads.run(move || Review::of(&log)).await?;
        self.store.save_review(&review.map_err(Error::in_match(id))?).await
    }

    pub(crate) async fn work(&self, id: MatchId) -> Result<Outcome> {
        let now = self.environment.now();
        if !self.leases.lease(Job::Review(id), now, now + LEASE).await? {
            return Ok(Outcome::NotBefore(now + REST));
        }
        // A review that fails leaves the queue too, and is tried again only if it is asked for.
        let made = self.make(id).await;
        if made.is_err() {
            self.store.note_failure(id, self.environment.now()).await?;
        }
        self.store.dequeue(id).await?;
        made.map(|()| Outcome::Done)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_asker_and_their_group_each_have_a_share_of_the_queue() {
        let may = |member: &str, members: &str| {
            let waiting = (1..).zip(members.chars());
            let waiting: Vec<_> = waiting.map(|(id, it)| ([id; 16].into(), it.into())).collect();
            may_join(
                [0; 16].into(),
                &Asker { group: "home".into(), member: member.into() },
                &waiting,
            )
        };
        assert_eq!([may("a", "aaa"), may("a", "aaaa"), may("b", "aaaa")], [true, false, true]);
        assert_eq!([may("e", "aaaabbbbccccddd"), may("e", "aaaabbbbccccdddd")], [true, false]);
    }
}
