//! The one place where adapters are chosen for the ports.

use std::num::NonZero;
use std::sync::Arc;
use std::thread::available_parallelism;
use std::time::Duration;

use anyhow::Context;
use kharman_domain::app::{App, Environment, Ports, Task};
use kharman_infra::{
    HttpCourier, LowPriorityThreads, Meters, Opening, Reach, SqlStore, SteadyClock, Supervisor,
    SystemRandomness,
};
use tokio::task::JoinSet;

/// The use cases on a real store, with their background work running.
pub(crate) struct Node {
    pub(crate) app: Arc<App>,
    pub(crate) meters: Meters,
    store: Arc<SqlStore>,
    background: JoinSet<()>,
}

impl Node {
    pub(crate) async fn start(
        url: &str,
        operator_token: Option<&str>,
        reach: Reach,
    ) -> anyhow::Result<Self> {
        let meters = Meters::default();
        let store = SqlStore::open(url, Opening::Serve, meters.clone()).await;
        let store = Arc::new(store.context("cannot open the database")?);
        let (clock, supervisor) =
            (Arc::new(SteadyClock::default()), Supervisor::new(meters.clone()));
        let ports = Ports {
            environment: Environment {
                clock: clock.clone(),
                randomness: Arc::new(SystemRandomness),
            },
            signer: Arc::new(store.signer().await.context("cannot load the signing key")?),
            runtime: supervisor.clone(),
            courier: Arc::new(HttpCourier::new(reach)?),
            bot_threads: Arc::new(LowPriorityThreads::start("thinker", half_the_cores())?),
            review_threads: Arc::new(LowPriorityThreads::start("reviewer", 1)?),
        };
        let app = App::start(&store, ports, operator_token).await;
        let app = Arc::new(app.context("cannot open the database")?);
        let mut background = JoinSet::new();
        for duty in app.duties().chain([clock.name()]) {
            meters.expect_failures(duty);
        }
        for task in app.tasks.iter().cloned().chain([clock as Arc<dyn Task>]) {
            background.spawn(Arc::clone(&supervisor).supervise(task));
        }
        let shared = Arc::clone(&store);
        background.spawn(async move { shared.exchange_wakeups().await });
        Ok(Self { app, meters, store, background })
    }

    pub(crate) async fn stop(mut self) {
        self.background.shutdown().await;
        if let Err(error) = self.store.scrub().await {
            tracing::warn!(%error, "traces of erased players may stay in the file until the next stop");
        }
        // All that was acknowledged is durable, so a database that hangs need not be waited for.
        tokio::time::timeout(Duration::from_secs(5), self.store.close()).await.ok();
    }
}

/// The clock and the randomness for a command that works on a database without a node.
pub(crate) fn environment() -> Environment {
    Environment { clock: Arc::new(SteadyClock::default()), randomness: Arc::new(SystemRandomness) }
}

pub(crate) fn half_the_cores() -> usize {
    available_parallelism().map_or(1, NonZero::get).div_ceil(2)
}
