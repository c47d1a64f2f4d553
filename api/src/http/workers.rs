//! Threads of low priority, which keep costly work off those that serve moves.

use kharman_domain::app::Thinkers;
use kharman_infra::ThinkerPool;
use tokio::runtime::Handle;
use tokio::sync::oneshot;

use super::problem::{Code, Problem};
use super::queue::{Permit, Queue};
use super::shedding::Shedder;

pub(super) struct Workers {
    /// It has one permit for each thread.
    pub(super) queue: Queue,
    threads: ThinkerPool,
    /// Drives the work's sockets and timers. A database connection that the work opens will serve
    /// moves too, and must not depend on a thread of low priority.
    runtime: Handle,
}

impl Workers {
    pub(super) fn start(
        name: &'static str,
        threads: usize,
        shedder: Shedder,
    ) -> anyhow::Result<Self> {
        Ok(Self {
            queue: Queue::new(threads, shedder),
            threads: ThinkerPool::named(name, threads)?,
            runtime: Handle::current(),
        })
    }

    /// Runs `work` to its end, even if nobody waits for it any more.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        permit: Permit,
        work: impl AsyncFnOnce() -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let ((sender, outcome), runtime) = (oneshot::channel(), self.runtime.clone());
        self.threads.spawn(Box::new(move || {
            sender.send(runtime.block_on(work())).ok();
            drop(permit);
        }));
        outcome.await.map_err(|_| Problem::new(Code::Unavailable, "the work failed; retry"))?
    }
}
