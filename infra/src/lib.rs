//! Adapters for the ports of [`kharman_domain::app`]: storage in SQLite or PostgreSQL, the clock,
//! randomness, signing, the bots' threads, and the caretaker that does what is due.

mod caretaker;
mod meters;
mod signer;
mod sql;
mod steady_clock;
mod system;
mod thinkers;

pub use caretaker::{perform, take_care};
pub use meters::Meters;
pub use signer::Ed25519Signer;
pub use sql::{Opening, SqlStore, StoreError};
pub use steady_clock::SteadyClock;
pub use system::{SystemClock, SystemRandomness};
pub use thinkers::ThinkerPool;
