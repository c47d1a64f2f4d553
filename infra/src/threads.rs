//! Threads for calculations and bulk work, which yield to those that serve moves.

use kharman_domain::app::{Result, ThreadPool};
use rayon::{ThreadPoolBuildError, ThreadPoolBuilder};

/// Threads at a low priority where the system allows one for a thread.
/// Its queue has no bound of its own, so its users hand over little more than it has threads.
#[derive(Debug)]
pub struct LowPriorityThreads(rayon::ThreadPool);

impl LowPriorityThreads {
    /// Starts the threads.
    pub fn start(name: &'static str, threads: usize) -> Result<Self, ThreadPoolBuildError> {
        let pool = ThreadPoolBuilder::new()
            .num_threads(threads)
            .thread_name(move |number| format!("{name}-{number}"))
            .start_handler(|_| yield_to_requests())
            .panic_handler(move |_| tracing::error!(thread = name, "a job panicked"));
        pool.build().map(Self)
    }
}

impl ThreadPool for LowPriorityThreads {
    fn spawn(&self, work: Box<dyn FnOnce() + Send>) {
        self.0.spawn_fifo(work);
    }

    fn threads(&self) -> usize {
        self.0.current_num_threads()
    }
}

/// Only on Linux is niceness a property of the thread and not of the whole process.
fn yield_to_requests() {
    #[cfg(target_os = "linux")]
    if let Err(error) = rustix::process::nice(5) {
        tracing::debug!(%error, "background work runs at normal priority");
    }
}
