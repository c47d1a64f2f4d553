//! Background work. The domain says what to do and when, and a runtime with timers runs it.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;

use crate::app::{Error, Result};

/// Work that a node repeats for as long as it serves.
#[async_trait]
pub trait Task: Send + Sync {
    /// What logs and metrics call it.
    fn name(&self) -> &'static str;

    /// Does one round, and returns how long to pause before the next.
    async fn round(self: Arc<Self>) -> Result<Duration>;

    /// Resolves when the pause should end early.
    async fn woken(&self) {
        std::future::pending::<()>().await;
    }
}

/// Runs a node's jobs, and tells the operator how background work fares.
pub trait Runtime: Send + Sync {
    fn spawn(&self, job: BoxFuture<'static, ()>);

    fn sleep(&self, duration: Duration) -> BoxFuture<'static, ()>;

    /// Logs and counts a failure of the task or the kind of job named `source`.
    fn report(&self, source: &'static str, error: &Error);

    /// Says how many things are waiting for `source`.
    fn set_backlog(&self, source: &'static str, count: u64);
}

/// Turns a panic into an error, so that it ends this piece of work and no other.
pub async fn catch_panic<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let outcome = AssertUnwindSafe(work).catch_unwind().await;
    outcome.unwrap_or_else(|_| Err(Error::Internal("background work panicked".to_owned())))
}
