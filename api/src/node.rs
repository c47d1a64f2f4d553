//! The one place where adapters are chosen for the ports.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use kharman_domain::app::{App, MorePorts, Ports};
use kharman_infra::{Meters, Opening, SqlStore, SteadyClock, SystemRandomness, ThinkerPool};
use tokio::sync::mpsc;
use tokio::task::JoinSet;

/// The use cases on a real store, with their background work running.
pub(crate) struct Node {
    pub(crate) app: Arc<App>,
    pub(crate) meters: Meters,
    store: Arc<SqlStore>,
    background: JoinSet<()>,
}

impl Node {
    pub(crate) async fn start(url: &str, operator_token: Option<&str>) -> anyhow::Result<Self> {
        let meters = Meters::default();
        let store = SqlStore::open(url, Opening::OrCreate, meters.clone()).await;
        let store = Arc::new(store.context("cannot open the database")?);
        let (chores, chores_to_do) = mpsc::channel(4096);
        let clock = Arc::new(SteadyClock::default());
        let ports = Ports {
            store: store.clone(),
            clock: clock.clone(),
            randomness: Arc::new(SystemRandomness),
            signer: Arc::new(store.signer().await.context("cannot load the signing key")?),
            thinkers: Arc::new(ThinkerPool::start()?),
            chores: chores.clone(),
        };
        let more = MorePorts {
            agenda: Some(store.clone()),
            finishing_order: Some(store.clone()),
            accounts: Some(store.clone()),
            arrangements: Some(store.clone()),
            changes: Some(store.clone()),
            seeks: Some(store.clone()),
            tournaments: Some(store.clone()),
            ledger: Some(store.clone()),
            export_index: Some(store.clone()),
            invitations: Some(store.clone()),
            ratings: Some(store.clone()),
            reviews: Some(store.clone()),
            review_threads: Some(Arc::new(ThinkerPool::named("reviewer", 1)?)),
        };
        let app = App::with(ports, more, operator_token);

        let mut background = JoinSet::new();
        background.spawn(kharman_infra::take_care(Arc::clone(&app), chores_to_do, meters.clone()));
        background.spawn(kharman_infra::perform(clock, meters.clone()));
        let listener = Arc::clone(&store);
        background.spawn(async move { listener.listen(chores).await });
        Ok(Self { app, meters, store, background })
    }

    pub(crate) async fn stop(mut self) {
        self.background.shutdown().await;
        // All that was acknowledged is durable, so a database that hangs need not be waited for.
        tokio::time::timeout(Duration::from_secs(5), self.store.close()).await.ok();
    }
}
