//! Followers: named readers of the finishing order, each with a place of its own.
//!
//! A follower saves its place in the transaction that saves its result. If two nodes work on the
//! same page, only one of them saves it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use async_trait::async_trait;
use tokio::sync::Mutex;

use super::Error;
use super::duty::{Duty, Round};
use super::store::{Bookmark, Place, Stored};
use crate::matches::{Log, MatchId};
use crate::proof::{EventHash, Leaf};

/// How many finished matches are taken in one transaction.
pub(super) const PAGE: u32 = 32;
/// A read first catches up with what has just finished, but never by more pages than this.
const PAGES_BEFORE_A_READ: usize = 32;
const FOLLOW_EVERY: Duration = Duration::from_secs(1);
const RETRY_WHEN_STALLED: Duration = Duration::from_mins(1);

/// Public finished matches, in the order in which they finished.
#[async_trait]
pub trait FinishingOrder: Send + Sync {
    /// The next matches after a place. No match ever appears before one already read.
    async fn finishes(&self, after: Place, limit: u32) -> Stored<Vec<Finish>>;

    /// The last place that has been given out, if the store can tell.
    async fn last_place(&self) -> Stored<Option<Place>>;
}

/// A match in the finishing order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Finish {
    pub(crate) place: Place,
    pub(crate) id: MatchId,
    /// The hash of its last stored event, unless that is missing or damaged.
    pub(crate) head: Option<EventHash>,
}

impl Finish {
    pub const fn new(place: Place, id: MatchId, head: Option<EventHash>) -> Self {
        Self { place, id, head }
    }

    /// A match that has lost its last event's hash gets zeros in its place.
    pub(super) fn leaf(&self) -> Leaf {
        Leaf { id: self.id, head: self.head.unwrap_or(EventHash::ORIGIN) }
    }

    pub(super) fn of(place: Place, log: &Log) -> Self {
        Self { place, id: log.id, head: log.records.last().map(|last| last.hash) }
    }
}

/// What a follower makes of the finishing order.
#[async_trait]
pub(super) trait Projection: Send + Sync + 'static {
    const NAME: &'static str;

    /// How far it has come.
    async fn bookmark(&self) -> Stored<Bookmark>;

    /// Takes in a page and moves on `to` its last place, unless the bookmark has left `from`.
    async fn project(&self, page: &[Finish], from: Bookmark, to: Place) -> Result<(), Error>;
}

pub(super) struct Follower<P> {
    pub(super) projection: P,
    order: Arc<dyn FinishingOrder>,
    /// Spares this node from taking in the same page twice at once.
    alone: Mutex<()>,
    /// Whether it has met a match that it must leave to a newer node.
    is_stalled: AtomicBool,
}

/// What one page came to.
pub(super) enum Step {
    /// So many matches were taken in.
    Advanced(usize),
    /// Nothing has finished after this bookmark.
    CaughtUp(Bookmark),
}

impl<P: Projection> Follower<P> {
    pub(super) fn new(projection: P, order: Arc<dyn FinishingOrder>) -> Arc<Self> {
        Arc::new(Self { projection, order, alone: Mutex::new(()), is_stalled: false.into() })
    }

    /// Takes in the next page.
    pub(super) async fn step(&self) -> Result<Step, Error> {
        let _alone = self.alone.lock().await;
        let from = self.projection.bookmark().await?;
        let page = self.order.finishes(from.place, PAGE).await?;
        let step = match page.last() {
            None => Ok(Step::CaughtUp(from)),
            Some(last) => {
                let projected = self.projection.project(&page, from, last.place).await;
                projected.map(|()| Step::Advanced(page.len()))
            }
        };
        self.is_stalled.store(step.as_ref().is_err_and(|error| !error.is_transient()), Relaxed);
        step
    }

    /// The projection for a read, so that a client who has just finished a match finds it there.
    /// If catching up fails, what has been taken in so far is still worth reading.
    pub(super) async fn caught_up(&self) -> &P {
        for _ in 0..PAGES_BEFORE_A_READ {
            let is_stalled = self.is_stalled.load(Relaxed);
            if is_stalled || !matches!(self.step().await, Ok(Step::Advanced(_))) {
                break;
            }
        }
        &self.projection
    }

    /// Like [`Follower::caught_up`], for a read that must cover all that finished before it.
    pub(super) async fn complete(&self) -> Result<&P, Error> {
        let last = self.order.last_place().await?;
        for _ in 0..PAGES_BEFORE_A_READ {
            let place = self.projection.bookmark().await?.place;
            let is_there = last.is_some_and(|last| place >= last);
            if is_there || matches!(self.step().await?, Step::CaughtUp(_)) {
                return Ok(&self.projection);
            }
        }
        Err(Error::Behind)
    }

    /// Takes in everything, telling `advance` of each page, and returns where that ends.
    pub(super) async fn finish(&self, mut advance: impl FnMut(usize)) -> Result<Bookmark, Error> {
        loop {
            match self.step().await? {
                Step::Advanced(count) => advance(count),
                Step::CaughtUp(bookmark) => return Ok(bookmark),
            }
        }
    }

    /// How many finished matches it has yet to take in.
    pub(super) async fn lag(&self) -> Option<u64> {
        let last = self.order.last_place().await.ok()??;
        Some((last.0 - self.projection.bookmark().await.ok()?.place.0).try_into().unwrap_or(0))
    }
}

#[async_trait]
impl<P: Projection> Duty for Follower<P> {
    fn name(&self) -> &'static str {
        P::NAME
    }

    async fn round(self: Arc<Self>) -> Round {
        let round = match self.step().await {
            Ok(Step::Advanced(count)) if count == PAGE as usize => Round::resting(Duration::ZERO),
            Ok(_) => return Round { backlog: Some(0), ..Round::resting(FOLLOW_EVERY) },
            Err(error) if error.is_transient() => return Round::failed(error, FOLLOW_EVERY),
            Err(error) => Round::failed(error, RETRY_WHEN_STALLED),
        };
        Round { backlog: self.lag().await, ..round }
    }
}
