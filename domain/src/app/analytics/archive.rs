//! Finished matches as projections read them, replayed once for all the projections of a node.

use std::sync::Arc;

use quick_cache::sync::Cache;

use crate::app::{Finish, MatchStore, Result};
use crate::matches::{Log, Match, MatchId, Seq, Unreadable};
use crate::proof::EventHash;
use crate::stats::Figures;

/// Enough for what finishes between the rounds of two projectors.
const CAPACITY: usize = 1024;

/// A finished match, and the figures of it alone.
pub(crate) struct Replayed {
    pub(crate) state: Match,
    pub(crate) figures: Figures,
}

pub(crate) struct Archive {
    store: Arc<dyn MatchStore>,
    recent: Cache<(MatchId, Option<EventHash>), Option<Arc<Replayed>>>,
    on_damage: Box<dyn Fn(MatchId, Unreadable) + Send + Sync>,
}

impl Archive {
    /// An archive that tells `on_damage` of each match that it leaves out.
    pub(crate) fn new(
        store: Arc<dyn MatchStore>,
        on_damage: impl Fn(MatchId, Unreadable) + Send + Sync + 'static,
    ) -> Arc<Self> {
        Arc::new(Self { store, recent: Cache::new(CAPACITY), on_damage: Box::new(on_damage) })
    }

    /// The matches of a page, without those that are damaged.
    pub(crate) async fn replay(&self, page: &[Finish]) -> Result<Vec<(Finish, Arc<Replayed>)>> {
        let mut replayed = Vec::with_capacity(page.len());
        for &finish in page {
            let key = (finish.id, finish.head);
            let readable = self.recent.get_or_insert_async(&key, self.read(finish.id)).await?;
            replayed.extend(readable.map(|it| (finish, it)));
        }
        Ok(replayed)
    }

    async fn read(&self, id: MatchId) -> Result<Option<Arc<Replayed>>> {
        let replayed =
            self.store.log(id).await?.as_ref().map_or(Err(Unreadable(Seq::FIRST)), replay);
        Ok(replayed.map(Arc::new).map_err(|why| (self.on_damage)(id, why)).ok())
    }
}

fn replay(log: &Log) -> Result<Replayed, Unreadable> {
    log.check_chain()?;
    let (state, figures) = Figures::of(log)?;
    if state.is_published() {
        Ok(Replayed { state, figures })
    } else {
        Err(Unreadable(state.seq().next()))
    }
}
