//! The background work of a node: bots, deadlines, wake-ups and counting.
//!
//! Chores are only hints that make things prompt. All that is due is also in the store, where
//! every node sweeps for it, so a dropped chore or a dead node strands nothing.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use kharman_domain::app::{App, Chore, Error, Tended};
use kharman_domain::matches::MatchId;
use kharman_domain::time::Timestamp;
use parking_lot::Mutex;
use tokio::sync::{Semaphore, mpsc};
use tokio::time::sleep;

use crate::Meters;

const SWEEP_EVERY: Duration = Duration::from_millis(250);
const COUNT_EVERY: Duration = Duration::from_secs(1);
const RECHECK_EVERY: Duration = Duration::from_secs(2);

/// The most matches that are tended at once.
const MOST_TENDED: usize = 1024;
/// The most matches that are read at once on behalf of subscribers.
const MOST_NOTICED: usize = 256;

/// Does the node's background work for as long as it is polled.
pub async fn take_care(app: Arc<App>, chores: mpsc::Receiver<Chore>, meters: Meters) {
    let caretaker = Arc::new(Caretaker {
        serving_since: Mutex::new(app.now()),
        tending: Mutex::default(),
        resting: Mutex::default(),
        noticing: Arc::new(Semaphore::new(MOST_NOTICED)),
        app,
    });
    tokio::join!(
        caretaker.do_chores(chores),
        caretaker.keep_sweeping(&meters),
        caretaker.keep_rechecking(),
        caretaker.keep_counting(),
    );
}

struct Caretaker {
    app: Arc<App>,
    /// The node's start, or the end of the last outage of its store.
    serving_since: Mutex<Timestamp>,
    /// The matches being tended, and whether each was asked for again meanwhile.
    tending: Mutex<HashMap<MatchId, bool>>,
    /// Due matches that sweeps pass over for now.
    resting: Mutex<HashMap<MatchId, Timestamp>>,
    noticing: Arc<Semaphore>,
}

impl Caretaker {
    async fn do_chores(self: &Arc<Self>, mut chores: mpsc::Receiver<Chore>) {
        while let Some(chore) = chores.recv().await {
            self.start(chore).await;
        }
    }

    async fn start(self: &Arc<Self>, chore: Chore) {
        match chore {
            Chore::Tend(id) => {
                let mut tending = self.tending.lock();
                if let Some(again) = tending.get_mut(&id) {
                    *again = true;
                } else if tending.len() < MOST_TENDED {
                    tending.insert(id, false);
                    tokio::spawn(Arc::clone(self).tend(id));
                }
            }
            Chore::Notice(id, seq) if self.app.awaits(id, seq) => {
                let permit = Arc::clone(&self.noticing).acquire_owned().await;
                let app = Arc::clone(&self.app);
                tokio::spawn(async move {
                    if let Err(error) = app.notice(id).await {
                        tracing::debug!(%id, %error, "subscribers will be woken later");
                    }
                    drop(permit);
                });
            }
            _ => {}
        }
    }

    async fn tend(self: Arc<Self>, id: MatchId) {
        loop {
            let since = *self.serving_since.lock();
            let tended = self.app.tend(id, since).await.unwrap_or_else(|error| {
                tracing::warn!(%id, %error, "could not tend a match");
                let passing = matches!(error, Error::Unavailable(_));
                Tended::NotBefore(
                    self.app.now() + Duration::from_secs(if passing { 1 } else { 60 }),
                )
            });
            if let Tended::NotBefore(time) = tended {
                self.resting.lock().insert(id, time);
            }
            let mut tending = self.tending.lock();
            if tending.insert(id, false) != Some(true) {
                tending.remove(&id);
                return;
            }
        }
    }

    async fn keep_sweeping(self: &Arc<Self>, meters: &Meters) {
        let mut was_down = false;
        loop {
            let swept = self.sweep(was_down).await;
            match &swept {
                Ok(due) => drop(meters.due.set(*due)),
                Err(error) if !was_down => tracing::error!(%error, "the database is unavailable"),
                Err(_) => {}
            }
            was_down = swept.is_err();
            sleep(SWEEP_EVERY).await;
        }
    }

    /// Starts on every match that is due, and returns how many there are.
    async fn sweep(self: &Arc<Self>, after_an_outage: bool) -> Result<i64, Error> {
        let now = self.app.now();
        self.resting.lock().retain(|_, until| *until > now);
        let mut page = self.app.due(None).await?;
        if after_an_outage {
            tracing::info!("the database is available again");
            *self.serving_since.lock() = self.app.now();
        }
        let mut due = 0;
        while let Some(&last) = page.last() {
            for (_, id) in page {
                due += 1;
                if !self.resting.lock().contains_key(&id) {
                    self.start(Chore::Tend(id)).await;
                }
            }
            page = self.app.due(Some(last)).await?;
        }
        Ok(due)
    }

    /// Wake-ups can be lost, with a connection or with the node that was about to send them.
    async fn keep_rechecking(self: &Arc<Self>) {
        loop {
            sleep(RECHECK_EVERY).await;
            for (id, seq) in self.app.unnoticed().await.unwrap_or_default() {
                self.start(Chore::Notice(id, seq)).await;
            }
        }
    }

    async fn keep_counting(&self) {
        loop {
            match self.app.count_finished().await {
                Ok(true) => tokio::task::yield_now().await,
                Ok(false) | Err(Error::Unavailable(_)) => sleep(COUNT_EVERY).await,
                Err(error) => {
                    tracing::error!(%error, "statistics are stuck; upgrade, or run `kharman rebuild`");
                    sleep(60 * COUNT_EVERY).await;
                }
            }
        }
    }
}
