//! The operating system's randomness.

use kharman_domain::app::{Error, Randomness, Result};

/// The system's cryptographic randomness.
#[derive(Debug, Clone, Copy)]
pub struct SystemRandomness;

impl Randomness for SystemRandomness {
    fn fill(&self, bytes: &mut [u8]) -> Result<()> {
        getrandom::fill(bytes).map_err(|error| Error::Internal(format!("no randomness: {error}")))
    }
}
