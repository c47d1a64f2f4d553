//! Threads of low priority, which keep costly work off those that serve moves.

use kharman_domain::app::ThreadPool;
use kharman_infra::LowPriorityThreads;
use tokio::runtime::Handle;

use super::queue::{Permit, Queue};
use super::shedding::Shedder;
use crate::http::problem::Problem;

pub(crate) struct Workers {
    /// It has one permit for each thread.
    pub(crate) queue: Queue,
    threads: Box<dyn ThreadPool>,
    /// Drives the work's sockets and timers. A database connection that the work opens will serve
    /// moves too, and must not depend on a thread of low priority.
    runtime: Handle,
}

impl Workers {
    pub(crate) fn start(
        name: &'static str,
        threads: usize,
        shedder: Shedder,
    ) -> anyhow::Result<Self> {
        Ok(Self {
            queue: Queue::new(threads, shedder),
            threads: Box::new(LowPriorityThreads::start(name, threads)?),
            runtime: Handle::current(),
        })
    }

    /// Runs `work` to its end, even if nobody waits for it any more.
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        permit: Permit,
        work: impl AsyncFnOnce() -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let runtime = self.runtime.clone();
        let work = move || {
            let _permit = permit;
            runtime.block_on(work())
        };
        self.threads.run(work).await?
    }
}
