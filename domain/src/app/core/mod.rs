//! The mechanisms on which every feature stands.

mod commit;
mod environment;
mod error;
mod fair_queue;
mod idempotency;
mod locks;
mod projector;
mod runner;
mod scheduler;
mod task;
mod topics;

pub use commit::*;
pub use environment::*;
pub use error::*;
pub use fair_queue::*;
pub use idempotency::*;
pub(crate) use locks::*;
pub use projector::*;
pub(crate) use runner::*;
pub use scheduler::*;
pub use task::*;
pub use topics::*;
