//! Making the projections again from the logs, on a store that is being served.
//!
//! Nothing is emptied. Each part is built beside the old one and then takes its place in one
//! transaction, so a rebuild may stop at any point and be run again.

use std::sync::Arc;

use async_trait::async_trait;
use parking_lot::Mutex;

use super::archive::{Archive, OnNewer};
use super::export_index::Indexer;
use super::follower::{Follower, PAGE, Projection};
use super::rating_follower::Rater;
use super::statistics::Totals;
use super::store::{Bookmark, Count, EventStore, Place, Stored};
use super::{Error, ExportIndex, Finish, FinishingOrder, Generation, RatingStore};
use crate::json::Invalid;
use crate::matches::{Log, MatchId, Outline, Progress, Rejection, Unreadable};

/// Replaces projections while appends go on.
#[async_trait]
pub trait RepairStore: Send + Sync {
    /// Replaces the listings of these matches, but for those whose logs have grown since, which
    /// it returns.
    async fn replace_listings(&self, listings: Vec<(Outline, Progress)>) -> Stored<Vec<MatchId>>;

    /// Takes a match out of the listings and the due work. Its log stays.
    async fn unlist(&self, id: MatchId) -> Stored<()>;

    /// Makes `count` all that a [`FigureStore`](super::store::FigureStore) holds.
    async fn replace_figures(&self, count: Count) -> Stored<()>;
}

/// An operator's repairs. Each tells `advance` how many matches every page held.
pub struct Rebuild {
    events: Arc<dyn EventStore>,
    order: Arc<dyn FinishingOrder>,
    repairs: Arc<dyn RepairStore>,
    ratings: Arc<dyn RatingStore>,
    archive: Arc<Archive>,
}

impl Rebuild {
    pub fn new<S>(store: &Arc<S>) -> Self
    where
        S: EventStore + FinishingOrder + RepairStore + RatingStore + 'static,
    {
        Self {
            events: store.clone(),
            order: store.clone(),
            repairs: store.clone(),
            ratings: store.clone(),
            archive: Archive::new(store.clone(), OnNewer::Skip),
        }
    }

    /// Lists every match again. One that cannot be read is set aside and given to `skip`.
    pub async fn listings(
        &self,
        advance: impl FnMut(usize),
        skip: impl FnMut(MatchId, Unreadable),
    ) -> Result<(), Error> {
        relist(&*self.events, &&*self.repairs, advance, skip).await
    }

    /// Counts the statistics again.
    pub async fn statistics(&self, advance: impl FnMut(usize)) -> Result<(), Error> {
        let draft = Draft { archive: Arc::clone(&self.archive), totals: Mutex::default() };
        let follower = Follower::new(draft, Arc::clone(&self.order));
        let end = follower.finish(advance).await?;
        let (_, totals) = std::mem::take(&mut *follower.projection.totals.lock());
        Ok(self.repairs.replace_figures(totals.into_count(end, end.place)).await?)
    }

    /// Counts the ratings again.
    pub async fn ratings(&self, mut advance: impl FnMut(usize)) -> Result<(), Error> {
        let (store, archive) = (Arc::clone(&self.ratings), Arc::clone(&self.archive));
        let rater = Rater { store, generation: Generation::Draft, archive };
        let follower = Follower::new(rater, Arc::clone(&self.order));
        self.ratings.clear_draft().await?;
        while !self.ratings.publish_draft(follower.finish(&mut advance).await?).await? {}
        Ok(())
    }

    /// Adds to the index of the bulk export whatever it lacks.
    pub async fn export_index(
        &self,
        index: Arc<dyn ExportIndex>,
        mut advance: impl FnMut(usize),
    ) -> Result<(), Error> {
        let indexer = Indexer { index, archive: Arc::clone(&self.archive) };
        let mut from = Bookmark { place: Place::default(), revision: 0 };
        while let page @ [.., last] = &*self.order.finishes(from.place, PAGE).await? {
            indexer.project(page, from, last.place).await?;
            advance(page.len());
            from.place = last.place;
        }
        Ok(())
    }

    /// The finished matches that the counts have left out, up to 1,024 of them.
    pub fn uncounted(&self) -> Vec<(MatchId, Unreadable)> {
        self.archive.take_skipped()
    }

    /// Takes a match that cannot be read out of the listings and the due work, and says what is
    /// wrong with it. A rebuild lists it again once it can be read.
    pub async fn set_aside(&self, id: MatchId) -> Result<Unreadable, Error> {
        let log = self.events.log(id).await?.ok_or(Rejection::NotFound)?;
        let Err(why) = log.fold(None) else {
            return Err(Invalid::new("", "this match can be read; abort it instead").into());
        };
        self.repairs.unlist(id).await?;
        Ok(why)
    }
}

/// Statistics that are counted in memory.
struct Draft {
    archive: Arc<Archive>,
    totals: Mutex<(Place, Totals)>,
}

#[async_trait]
impl Projection for Draft {
    const NAME: &'static str = "statistics";

    async fn bookmark(&self) -> Stored<Bookmark> {
        Ok(Bookmark { place: self.totals.lock().0, revision: 0 })
    }

    async fn project(&self, page: &[Finish], _: Bookmark, to: Place) -> Result<(), Error> {
        let page = self.archive.replay(page).await?;
        let (place, totals) = &mut *self.totals.lock();
        for (_, replayed) in &page {
            totals.add(replayed);
        }
        *place = to;
        Ok(())
    }
}

/// Where [`relist`] puts what it finds.
pub(super) trait Relisting {
    /// Returns the matches that have to be read again.
    async fn replace(&self, listings: Vec<(Outline, Progress)>) -> Stored<Vec<MatchId>>;
    async fn remove(&self, id: MatchId) -> Stored<()>;
}

impl Relisting for &dyn RepairStore {
    async fn replace(&self, listings: Vec<(Outline, Progress)>) -> Stored<Vec<MatchId>> {
        self.replace_listings(listings).await
    }

    async fn remove(&self, id: MatchId) -> Stored<()> {
        self.unlist(id).await
    }
}

pub(super) async fn relist(
    events: &dyn EventStore,
    target: &impl Relisting,
    mut advance: impl FnMut(usize),
    mut skip: impl FnMut(MatchId, Unreadable),
) -> Result<(), Error> {
    let mut after = None;
    loop {
        let mut logs: Vec<Log> =
            events.dossiers(after).await?.into_iter().map(|it| it.log).collect();
        let Some(last) = logs.last() else { return Ok(()) };
        after = Some(last.id);
        let count = logs.len();
        while !logs.is_empty() {
            let mut listings = Vec::new();
            for log in logs.drain(..) {
                match log.fold(None) {
                    Ok(state) => listings.push((state.outline(), state.progress())),
                    Err(why) => target.remove(log.id).await.map(|()| skip(log.id, why))?,
                }
            }
            for id in target.replace(listings).await? {
                logs.extend(events.log(id).await?);
            }
        }
        advance(count);
    }
}
