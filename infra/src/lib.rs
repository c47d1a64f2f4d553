//! Adapters for the ports of [`kharman_domain::app`]: storage in SQLite or PostgreSQL, the clock,
//! randomness, signing, webhooks, threads for calculations, and the supervisor of background work.

mod courier;
mod meters;
mod signer;
mod sql;
mod steady_clock;
mod supervisor;
mod system;
mod threads;

pub use courier::{HttpCourier, Reach};
pub use meters::Meters;
pub use signer::Ed25519Signer;
pub use sql::{Opening, Restoration, SqlStore, StoreError};
pub use steady_clock::SteadyClock;
pub use supervisor::Supervisor;
pub use system::SystemRandomness;
pub use threads::LowPriorityThreads;
