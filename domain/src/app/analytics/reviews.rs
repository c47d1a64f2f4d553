//! Reviews, each made once as due work and then kept.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use tokio::sync::oneshot;

use super::journal::Matches;
use super::scheduler::{DuePages, Worker, all_pages};
use super::store::{Due, EventStore, Stored};
use super::{Agenda, Error, Session, Tended, Thinkers, WallClock};
use crate::matches::{MatchId, Rejection, Status};
use crate::review::Review;
use crate::time::Timestamp;

/// The most reviews that may be waiting for one asker, and for all askers of one group. The queue
/// is first come, first served, so these bound how long anyone can make another wait.
const MOST_FOR_ASKER: usize = 4;
const MOST_FOR_GROUP: usize = 16;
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

impl Asker {
    pub const fn new(group: String, member: String) -> Self {
        Self { group, member }
    }
}

/// Keeps reviews, and the queue of those that have been asked for.
#[async_trait]
pub trait ReviewStore: Send + Sync {
    async fn review(&self, id: MatchId) -> Stored<Option<Review>>;

    /// Stores a review, unless the match has one, and forgets its failures.
    async fn save_review(&self, review: &Review) -> Stored<()>;

    /// When an attempt at the review of a match last failed.
    async fn last_failure(&self, id: MatchId) -> Stored<Option<Timestamp>>;

    async fn note_failure(&self, id: MatchId, at: Timestamp) -> Stored<()>;

    /// Each match that is waiting on behalf of a group, with the member who asked.
    async fn waiting_for(&self, group: &str) -> Stored<Vec<(MatchId, String)>>;

    /// Puts a match in the queue, unless it is there.
    async fn enqueue(&self, id: MatchId, asker: &Asker, now: Timestamp) -> Stored<()>;

    async fn dequeue(&self, id: MatchId) -> Stored<()>;

    /// A page of the queue, the longest waiting first.
    async fn queue(&self, after: Option<Due>) -> Stored<Vec<Due>>;
}

/// Reviews of finished matches.
pub struct Reviews {
    pub(super) matches: Arc<Matches>,
    pub(super) store: Arc<dyn ReviewStore>,
    pub(super) clock: Arc<dyn WallClock>,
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
    ) -> Result<Option<Review>, Error> {
        let state = self.matches.current(id).await?;
        state.admit(session.caller())?;
        if state.status() != Status::Finished {
            return Err(Error::NothingToReview);
        }
        if let Some(review) = self.store.review(id).await? {
            return Ok(Some(review));
        }
        let (now, failure) = (self.clock.now().into(), self.store.last_failure(id).await?);
        if failure.is_none_or(|at| at + PAUSE <= now)
            && may_join(id, asker, &self.store.waiting_for(&asker.group).await?)
        {
            self.store.enqueue(id, asker, now).await?;
        }
        if failure.is_some() { Err(Error::ReviewFailed(PAUSE)) } else { Ok(None) }
    }
}

fn may_join(id: MatchId, asker: &Asker, waiting: &[(MatchId, String)]) -> bool {
    let own = waiting.iter().filter(|(_, member)| *member == asker.member).count();
    own < MOST_FOR_ASKER
        && waiting.len() < MOST_FOR_GROUP
        && waiting.iter().all(|&(other, _)| other != id)
}

/// Works through the queue.
pub(super) struct Reviewer {
    pub(super) store: Arc<dyn ReviewStore>,
    pub(super) events: Arc<dyn EventStore>,
    pub(super) agenda: Arc<dyn Agenda>,
    pub(super) threads: Arc<dyn Thinkers>,
    pub(super) clock: Arc<dyn WallClock>,
}

impl Reviewer {
    async fn make(&self, id: MatchId) -> Result<(), Error> {
        if self.store.review(id).await?.is_some() {
            return Ok(());
        }
        let log = self.events.log(id).await?.ok_or(Rejection::NotFound)?;
        let (sender, made) = oneshot::channel();
        self.threads.spawn(Box::new(move || _ = sender.send(Review::of(&log))));
        let made = made.await.map_err(|_| Error::Internal(format!("the review of {id} failed")))?;
        Ok(self.store.save_review(&made.map_err(Error::in_match(id))?).await?)
    }
}

#[async_trait]
impl Worker for Reviewer {
    const NAME: &'static str = "reviews";
    /// So that a node leases only what it can start on.
    const AT_ONCE: usize = 1;
    type Id = MatchId;

    fn due(&self, _: Timestamp) -> DuePages<'_, MatchId> {
        all_pages(move |after| self.store.queue(after))
    }

    async fn work(&self, id: MatchId) -> Result<Tended, Error> {
        let now = self.clock.now().into();
        if !self.agenda.lease(&format!("review {id}"), now, now + LEASE).await? {
            return Ok(Tended::NotBefore(now + REST));
        }
        // A review that fails leaves the queue too, and is tried again only if it is asked for.
        let made = self.make(id).await;
        if made.is_err() {
            self.store.note_failure(id, self.clock.now().into()).await?;
        }
        self.store.dequeue(id).await?;
        made.map(|()| Tended::Done)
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
            may_join([0; 16].into(), &Asker::new("home".into(), member.into()), &waiting)
        };
        assert_eq!([may("a", "aaa"), may("a", "aaaa"), may("b", "aaaa")], [true, false, true]);
        assert_eq!([may("e", "aaaabbbbccccddd"), may("e", "aaaabbbbccccdddd")], [true, false]);
    }
}
