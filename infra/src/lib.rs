//! Adapters for the ports of [`kharman_domain::app`]: storage in SQLite or PostgreSQL, the clock,
//! randomness, signing, threads for calculations, and the supervisor of background work.

mod meters;
mod signer;
mod sql;
mod steady_clock;
mod supervisor;
mod system;
mod threads;

pub use meters::Meters;
pub use signer::Ed25519Signer;
pub use sql::{Opening, Restoration, SqlStore, StoreError};
pub use steady_clock::SteadyClock;
pub use supervisor::Supervisor;
pub use system::SystemRandomness;
pub use threads::LowPriorityThreads;
