//! Checking all that a database holds about a match.

use crate::app::Result;
use crate::matches::{Log, Seq};
use crate::proof;
use crate::proof::Flaw;

/// All that the store holds about one match id, read at one moment.
#[derive(Debug, Clone)]
pub struct StoredMatch {
    /// A missing or malformed secret or hash reads as zeros, and so fails an audit.
    pub log: Log,
    /// The `seq` that its listing has reached.
    pub listed_seq: Option<Seq>,
    /// The game under which it has a place in the finishing order, as stored.
    pub published_as: Option<String>,
}

impl StoredMatch {
    /// Checks the log, and that the rest of the store agrees with it.
    pub fn audit(&self) -> Result<(), Flaw> {
        let state = proof::audit(&self.log)?;
        if let Some(listed) = self.listed_seq.filter(|&listed| listed > state.seq()) {
            let reason = format!("events are missing: the listing has reached seq {listed}");
            return Err(Flaw::at(state.seq().next(), reason));
        }
        let game = state.is_published().then(|| state.creation().game.as_str());
        let reason = match (game, self.published_as.as_deref()) {
            (None, Some(_)) => "it is in the finishing order, and must not be",
            (Some(_), None) => "it is not in the finishing order",
            (own, listed) if own != listed => "it is in the finishing order under another game",
            _ if self.listed_seq != Some(state.seq()) => {
                "its listing is missing or behind; run `kharman rebuild`"
            }
            _ => return Ok(()),
        };
        Err(Flaw::at(state.seq(), reason))
    }
}
