//! Projectors, which read finished matches in order from a checkpoint of their own.
//!
//! A projector moves its checkpoint in the transaction that saves its result. If two nodes work on
//! the same page, only one of them saves it.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use parking_lot::Mutex;

use crate::app::{Error, Result, Runtime, Tail, Task};
use crate::matches::MatchId;
use crate::proof::{EventHash, Leaf};

/// How many finished matches are taken in one transaction.
pub(crate) const PROJECTOR_PAGE: u32 = 32;
/// A read first catches up with what has just finished, but never by more pages than this.
const PAGES_BEFORE_A_READ: usize = 32;
const PROJECT_EVERY: Duration = Duration::from_secs(1);

/// A place in the finishing order of public matches, from 1.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place(pub i64);

/// A match in the finishing order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Finish {
    pub place: Place,
    pub id: MatchId,
    /// The hash of its last stored event, unless that is missing or damaged.
    pub head: Option<EventHash>,
}

impl Finish {
    /// A match that has lost its last event's hash gets zeros in its place.
    pub(crate) fn leaf(&self) -> Leaf {
        Leaf { id: self.id, head: self.head.unwrap_or(EventHash::ORIGIN) }
    }
}

/// Names a projection and its checkpoint.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum ProjectionId {
    Statistics,
    Ratings,
    /// Ratings that are being counted again, beside those that everyone reads.
    Recount,
    ExportIndex,
    Ledger,
}

/// How far a projection has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Checkpoint {
    pub place: Place,
    /// Rises with every change, so that a checkpoint never comes back after a rebuild.
    pub revision: i64,
}

/// A move of a checkpoint. What is saved with it is dropped if the checkpoint has left `from`.
#[derive(Debug, Clone, Copy)]
pub struct Advance {
    pub projection: ProjectionId,
    pub from: Checkpoint,
    pub to: Place,
}

/// Public finished matches in the order of their commits, and the checkpoints in that order.
#[async_trait]
pub trait FinishingOrder: Send + Sync {
    /// The next matches after a place. No match ever appears before one already read.
    async fn finishes(&self, after: Place, limit: u32) -> Result<Vec<Finish>>;

    /// The last place that has been given out.
    async fn last_place(&self) -> Result<Place>;

    async fn checkpoint(&self, projection: ProjectionId) -> Result<Checkpoint>;
}

/// What a projector makes of finished matches.
#[async_trait]
pub(crate) trait Projection: Send + Sync {
    /// Saves what a page adds, together with the `advance` past it.
    async fn project(&self, page: &[Finish], advance: Advance) -> Result<()>;
}

/// Feeds one projection.
pub(crate) struct Projector {
    id: ProjectionId,
    projection: Arc<dyn Projection>,
    order: Arc<dyn FinishingOrder>,
    /// Spares this node from taking in the same page twice at once.
    alone: tokio::sync::Mutex<()>,
}

/// What came of one page.
pub(crate) enum Step {
    /// This many matches were taken in.
    Advanced(usize),
    /// Nothing has finished after this checkpoint.
    CaughtUp(Checkpoint),
}

impl Projector {
    pub(crate) fn new(
        id: ProjectionId,
        projection: Arc<dyn Projection>,
        order: Arc<dyn FinishingOrder>,
    ) -> Arc<Self> {
        Arc::new(Self { id, projection, order, alone: tokio::sync::Mutex::new(()) })
    }

    /// Takes in the next page.
    pub(crate) async fn step(&self) -> Result<Step> {
        let _alone = self.alone.lock().await;
        let from = self.order.checkpoint(self.id).await?;
        let page = self.order.finishes(from.place, PROJECTOR_PAGE).await?;
        let Some(last) = page.last() else { return Ok(Step::CaughtUp(from)) };
        let advance = Advance { projection: self.id, from, to: last.place };
        self.projection.project(&page, advance).await?;
        Ok(Step::Advanced(page.len()))
    }

    /// Takes in all that finished before the call, so that a client finds the match that they have
    /// just finished. It fails if that is too much for a request to wait for.
    pub(crate) async fn catch_up(&self) -> Result<()> {
        let last = self.order.last_place().await?;
        for _ in 0..PAGES_BEFORE_A_READ {
            let is_there = self.order.checkpoint(self.id).await?.place >= last;
            if is_there || matches!(self.step().await?, Step::CaughtUp(_)) {
                return Ok(());
            }
        }
        Err(Error::Behind)
    }

    /// How many finished matches it has yet to take in.
    pub(crate) async fn lag(&self) -> Result<u64> {
        let last = self.order.last_place().await?;
        Ok((last.0 - self.order.checkpoint(self.id).await?.place.0).try_into().unwrap_or(0))
    }
}

/// Runs a projector whenever the tail has seen a match finish.
pub(crate) struct ProjectorTask {
    pub(crate) projector: Arc<Projector>,
    pub(crate) tail: Arc<Tail>,
    pub(crate) runtime: Arc<dyn Runtime>,
    /// The last place that the tail knew when the projector last caught up.
    pub(crate) caught_up_at: Mutex<Option<Place>>,
}

#[async_trait]
impl Task for ProjectorTask {
    fn name(&self) -> &'static str {
        self.projector.id.into()
    }

    async fn round(self: Arc<Self>) -> Result<Duration> {
        let last_place = Some(self.tail.head().last_place);
        if *self.caught_up_at.lock() == last_place {
            return Ok(PROJECT_EVERY);
        }
        match self.projector.step().await {
            Ok(Step::Advanced(count)) if count < PROJECTOR_PAGE as usize => {}
            Ok(Step::CaughtUp(_)) => {}
            more => {
                self.runtime.set_backlog(self.name(), self.projector.lag().await?);
                return more.map(|_| Duration::ZERO);
            }
        }
        *self.caught_up_at.lock() = last_place;
        self.runtime.set_backlog(self.name(), 0);
        Ok(PROJECT_EVERY)
    }
}
