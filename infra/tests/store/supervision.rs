//! A panic in background work ends that piece of work and no other.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use async_trait::async_trait;
use kharman_domain::app::{Error, Result, Task, ThreadPool};
use kharman_domain::bot::Level;
use kharman_domain::game::Seat;
use kharman_domain::matches::SeatRequest;
use kharman_infra::{Meters, Supervisor};
use prometheus_client::encoding::text::encode;
use prometheus_client::registry::Registry;
use tokio::sync::Notify;

use crate::rig::{ME, Rig, terms};

/// Panics the first time that it is used.
#[derive(Default)]
struct Flaky {
    uses: AtomicU32,
    has_worked: Notify,
}

impl Flaky {
    fn work(&self) {
        assert!(self.uses.fetch_add(1, Relaxed) > 0, "this panic is part of the test");
        self.has_worked.notify_one();
    }
}

#[async_trait]
impl Task for Flaky {
    fn name(&self) -> &'static str {
        "flaky"
    }

    async fn round(self: Arc<Self>) -> Result<Duration> {
        self.work();
        Ok(Duration::from_mins(1))
    }
}

impl ThreadPool for Flaky {
    fn spawn(&self, work: Box<dyn FnOnce() + Send>) {
        self.work();
        work();
    }

    fn threads(&self) -> usize {
        1
    }
}

#[tokio::test]
async fn a_task_that_panics_is_counted_and_runs_again() {
    let (task, meters, mut registry) =
        (Arc::<Flaky>::default(), Meters::default(), Registry::default());
    meters.register(&mut registry);
    tokio::spawn(Supervisor::new(meters).supervise(task.clone()));
    task.has_worked.notified().await;
    let mut page = String::new();
    encode(&mut page, &registry).unwrap();
    assert!(page.contains(r#"failures_total{source="flaky",cause="internal"} 1"#), "{page}");
}

#[tokio::test]
async fn a_job_that_panics_is_reported_and_runs_again() {
    let rig = Rig::sqlite().await;
    let node = rig.node_thinking_on(Arc::<Flaky>::default()).await;
    let seats = [SeatRequest::Bot { level: Level::Hard }, ME];
    let game = node.create(node.player().await, terms(seats)).await;
    let failures = rig.run(2, &[&node]).await;
    assert_eq!(failures, [Error::Internal("background work panicked".to_owned())]);
    assert!(!node.look(&game).await.to_move.contains(Seat::FIRST));
}
