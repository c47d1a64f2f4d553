//! Making the projections again from the logs, on a store that is being served.
//!
//! Nothing is emptied. Each part is built beside the old one and then takes its place in one
//! transaction, so a rebuild may stop at any point and be run again.

use std::collections::BTreeMap;
use std::sync::Arc;

use async_trait::async_trait;
use parking_lot::Mutex;

use crate::app::{
    Archive, Environment, ExportStore, Finish, FinishingOrder, Indexer, MatchStore, PROJECTOR_PAGE,
    Place, ProjectionId, Projector, Rater, RatingStore, Result, StatisticsStore, Step, StoredMatch,
    StoredTournament, Totals, TournamentListing,
};
use crate::json::Invalid;
use crate::matches::{Log, MatchId, Outline, Progress, Rejection, Seq, Unreadable};
use crate::stats::Cohort;
use crate::time::Timestamp;
use crate::tournament::{Tournament, TournamentId};

/// Reads every match and tournament, and replaces listings while appends go on.
#[async_trait]
pub trait RepairStore: Send + Sync {
    /// The next few matches by id, with every trace of them, however damaged.
    async fn stored_matches(&self, after: Option<MatchId>) -> Result<Vec<StoredMatch>>;

    /// The number of matches.
    async fn count(&self) -> Result<u64>;

    /// How many places in the finishing order were given out and are now gone.
    async fn lost_places(&self) -> Result<i64>;

    /// Replaces the listings of these matches, and returns those whose logs have grown meanwhile.
    ///
    /// A match that was not listed as it is comes among its players' changes. If it is live, its
    /// seats could not move until `now`, which is recorded as an outage.
    async fn replace_listings(
        &self,
        listings: Vec<(Outline, Progress)>,
        now: Timestamp,
    ) -> Result<Vec<MatchId>>;

    /// Takes a match out of the listings and the due work. Its log stays.
    async fn unlist(&self, id: MatchId) -> Result<()>;

    /// Every tournament of which there is any trace, the oldest first.
    async fn tournament_ids(&self) -> Result<Vec<TournamentId>>;

    /// All that is stored about a tournament, however damaged.
    async fn stored_tournament(&self, id: TournamentId) -> Result<StoredTournament>;

    /// Replaces a tournament's listing, unless its log has grown meanwhile. Says which.
    async fn replace_tournament(&self, listing: &TournamentListing) -> Result<bool>;
}

/// An operator's repairs. Each tells `progress` how many matches every page held.
pub struct Rebuild<S> {
    store: Arc<S>,
    environment: Environment,
    archive: Arc<Archive>,
    skipped: Arc<Mutex<BTreeMap<MatchId, Unreadable>>>,
}

impl<S> Rebuild<S>
where
    S: MatchStore + RepairStore + FinishingOrder + 'static,
    S: StatisticsStore + RatingStore + ExportStore,
{
    pub fn new(store: Arc<S>, environment: Environment) -> Self {
        let skipped = Arc::<Mutex<BTreeMap<_, _>>>::default();
        let damaged = Arc::clone(&skipped);
        let archive =
            Archive::new(store.clone(), move |id, why| _ = damaged.lock().insert(id, why));
        Self { store, environment, archive, skipped }
    }

    /// Lists a tournament again, unless it cannot be read. [`Self::listings`] has to follow: it
    /// tells the tournament of a table that ended just as this began to follow it.
    pub async fn tournament(&self, id: TournamentId) -> Result<Result<(), Unreadable>> {
        loop {
            let listing = match Tournament::fold(&self.store.stored_tournament(id).await?.records) {
                Ok(state) if state.id == id => TournamentListing::of(&state),
                other => return Ok(Err(other.err().unwrap_or(Unreadable(Seq::FIRST)))),
            };
            if self.store.replace_tournament(&listing).await? {
                return Ok(Ok(()));
            }
        }
    }

    /// Lists every match again, and sets aside those that cannot be read.
    pub async fn listings(&self, mut progress: impl FnMut(usize)) -> Result<()> {
        let mut after = None;
        loop {
            let page = self.store.stored_matches(after).await?;
            let Some(last) = page.last() else { return Ok(()) };
            after = Some(last.log.id);
            let count = page.len();
            self.relist(page.into_iter().map(|it| it.log).collect()).await?;
            progress(count);
        }
    }

    /// Counts the statistics again.
    pub async fn statistics(&self, progress: impl FnMut(usize)) -> Result<()> {
        let mut totals = Totals::new();
        let count = async |page: &[Finish]| {
            for (_, replayed) in self.archive.replay(page).await? {
                for cohort in Cohort::of(&replayed.state) {
                    totals.entry(cohort).or_default().add(replayed.figures.clone());
                }
            }
            Ok(())
        };
        let end = self.read_finishes(count, progress).await?;
        self.store.replace_totals(&totals, end).await
    }

    /// Counts the ratings again.
    pub async fn ratings(&self, mut progress: impl FnMut(usize)) -> Result<()> {
        let rater = Rater { store: self.store.clone(), archive: Arc::clone(&self.archive) };
        let draft = Projector::new(ProjectionId::Recount, Arc::new(rater), self.store.clone());
        self.store.clear_draft().await?;
        loop {
            match draft.step().await? {
                Step::Advanced(count) => progress(count),
                Step::CaughtUp(end) if self.store.publish_draft(end).await? => return Ok(()),
                Step::CaughtUp(_) => {}
            }
        }
    }

    /// Adds to the index of the bulk export whatever it lacks.
    pub async fn export_index(&self, progress: impl FnMut(usize)) -> Result<()> {
        let indexer = Indexer { store: self.store.clone(), archive: Arc::clone(&self.archive) };
        self.read_finishes(async |page| indexer.index(page).await, progress).await.map(drop)
    }

    /// The matches that have been left out so far, because they cannot be read.
    pub fn skipped(&self) -> BTreeMap<MatchId, Unreadable> {
        self.skipped.lock().clone()
    }

    /// Takes a match that cannot be read out of the listings and the due work, and says what is
    /// wrong with it. A rebuild lists it again once it can be read.
    pub async fn set_aside(&self, id: MatchId) -> Result<Unreadable> {
        let log = self.store.log(id).await?.ok_or(Rejection::NotFound)?;
        let Err(why) = log.fold(None) else {
            return Err(Invalid::new("", "this match can be read; abort it instead").into());
        };
        self.store.unlist(id).await.map(|()| why)
    }

    async fn relist(&self, mut logs: Vec<Log>) -> Result<()> {
        while !logs.is_empty() {
            let mut listings = Vec::new();
            for log in logs.drain(..) {
                match log.fold(None) {
                    Ok(state) => listings.push((state.outline(), state.progress())),
                    Err(why) => {
                        self.store.unlist(log.id).await?;
                        self.skipped.lock().insert(log.id, why);
                    }
                }
            }
            for id in self.store.replace_listings(listings, self.environment.now()).await? {
                logs.extend(self.store.log(id).await?);
            }
        }
        Ok(())
    }

    /// Gives `take` the whole finishing order, a page at a time, and returns its last place.
    async fn read_finishes(
        &self,
        mut take: impl AsyncFnMut(&[Finish]) -> Result<()>,
        mut progress: impl FnMut(usize),
    ) -> Result<Place> {
        let mut end = Place::default();
        while let page @ [.., last] = &*self.store.finishes(end, PROJECTOR_PAGE).await? {
            take(page).await?;
            progress(page.len());
            end = last.place;
        }
        Ok(end)
    }
}
