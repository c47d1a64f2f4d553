//! The operating system's clock and randomness.

use chrono::{DateTime, Utc};
use kharman_domain::app::store::Unavailable;
use kharman_domain::app::{Randomness, WallClock};

/// The system's wall clock.
#[derive(Debug, Clone, Copy)]
pub struct SystemClock;

impl WallClock for SystemClock {
    fn now(&self) -> DateTime<Utc> {
        Utc::now()
    }
}

/// The system's cryptographic randomness.
#[derive(Debug, Clone, Copy)]
pub struct SystemRandomness;

impl Randomness for SystemRandomness {
    fn fill(&self, bytes: &mut [u8]) -> Result<(), Unavailable> {
        getrandom::fill(bytes).map_err(|error| Unavailable(format!("no randomness: {error}")))
    }
}
