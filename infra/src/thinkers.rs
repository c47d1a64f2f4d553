//! The threads on which bots think.

use std::num::NonZero;
use std::thread::available_parallelism;

use kharman_domain::app::Thinkers;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

/// Half of the machine's cores, at a low priority where the system allows one for a thread.
/// Its queue has no bound of its own, so its users hand over little more than it has threads.
#[derive(Debug)]
pub struct ThinkerPool(ThreadPool);

impl ThinkerPool {
    /// Starts the threads.
    pub fn start() -> Result<Self, ThreadPoolBuildError> {
        Self::named("thinker", available_parallelism().map_or(1, NonZero::get).div_ceil(2))
    }

    /// Starts as many threads as asked, for other work that should yield to requests.
    pub fn named(name: &'static str, threads: usize) -> Result<Self, ThreadPoolBuildError> {
        let pool = ThreadPoolBuilder::new()
            .num_threads(threads)
            .thread_name(move |number| format!("{name}-{number}"))
            .start_handler(|_| yield_to_requests())
            .panic_handler(move |_| tracing::error!(thread = name, "a job panicked"));
        pool.build().map(Self)
    }
}

impl Thinkers for ThinkerPool {
    fn spawn(&self, thought: Box<dyn FnOnce() + Send>) {
        self.0.spawn_fifo(thought);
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
