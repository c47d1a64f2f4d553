//! Runs a node's background work. What that is, and when, is the domain's to say.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::future::BoxFuture;
use kharman_domain::app::{Error, ErrorKind, Runtime, Task, catch_panic};
use parking_lot::Mutex;
use tokio::runtime::Handle;
use tokio::time::timeout;

use crate::Meters;

/// A failure that goes on is logged again after this long.
const REMIND_AFTER: Duration = Duration::from_mins(1);
const RETRY_AFTER: Duration = Duration::from_millis(250);

/// Keeps tasks running whatever becomes of a round, and logs and counts their failures.
#[derive(Debug)]
pub struct Supervisor {
    runtime: Handle,
    meters: Meters,
    logged: Mutex<HashMap<(&'static str, ErrorKind), Instant>>,
}

impl Supervisor {
    /// A supervisor whose jobs run on the caller's runtime.
    pub fn new(meters: Meters) -> Arc<Self> {
        Arc::new(Self { runtime: Handle::current(), meters, logged: Mutex::default() })
    }

    /// Does a task's rounds for as long as it is polled. After a failure or a panic it soon tries again.
    pub async fn supervise(self: Arc<Self>, task: Arc<dyn Task>) {
        loop {
            let pause = catch_panic(Arc::clone(&task).round()).await.unwrap_or_else(|error| {
                self.report(task.name(), &error);
                RETRY_AFTER
            });
            if pause.is_zero() {
                tokio::task::yield_now().await;
            } else {
                timeout(pause, task.woken()).await.ok();
            }
        }
    }
}

impl Runtime for Supervisor {
    fn spawn(&self, job: BoxFuture<'static, ()>) {
        self.runtime.spawn(job);
    }

    fn sleep(&self, duration: Duration) -> BoxFuture<'static, ()> {
        Box::pin(tokio::time::sleep(duration))
    }

    fn report(&self, source: &'static str, error: &Error) {
        let cause = error.kind();
        self.meters.count_failure(source, cause);
        let mut logged = self.logged.lock();
        let is_new = logged.get(&(source, cause)).is_none_or(|at| at.elapsed() > REMIND_AFTER);
        // Each damaged match is named. Any other failure comes in bursts.
        if is_new || matches!(error, Error::Damaged(..)) {
            logged.insert((source, cause), Instant::now());
            tracing::warn!(duty = source, cause = cause.as_str(), %error, "background work failed");
        }
    }

    fn set_backlog(&self, source: &'static str, count: u64) {
        self.meters.set_backlog(source, count);
    }
}
