//! The versions of a match's log.

use serde::{Deserialize, Serialize};

use super::{AbortReason, EventData, ForfeitReason, Match, Occupant};
use crate::json::Invalid;

/// Which events a log may hold, and what they mean.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
pub enum LogVersion {
    /// `resigned` and `operator` also stand for what the server did, and no seat signs.
    #[default]
    First,
    Second,
}

impl LogVersion {
    /// A log of version 1 does not say so.
    #[expect(clippy::trivially_copy_pass_by_ref, reason = "serde passes a field by reference")]
    pub(super) fn is_implied(&self) -> bool {
        *self == Self::First
    }
}

impl From<LogVersion> for u32 {
    fn from(version: LogVersion) -> Self {
        version as Self + 1
    }
}

impl TryFrom<u32> for LogVersion {
    type Error = Invalid;

    fn try_from(number: u32) -> Result<Self, Invalid> {
        (number == 2).then_some(Self::Second).ok_or_else(|| Invalid::new("", "expected version 2"))
    }
}

impl Match {
    /// The oldest version that has `data` as this match's next event.
    pub(super) fn version_with(&self, data: &EventData) -> LogVersion {
        use AbortReason::{Declined, NoShow, Tournament, Withdrawn};
        use ForfeitReason::{Erased, Suspended};
        let is_new = match data {
            EventData::PlayerJoined { signing_key, .. } => signing_key.is_some(),
            EventData::SeatForfeited { reason: Suspended | Erased, .. }
            | EventData::MatchAborted { reason: NoShow | Withdrawn | Tournament } => true,
            // In version 1 only a private match was declined, and then nobody left their seat.
            EventData::MatchAborted { reason: Declined } => {
                self.seats().any(|seat| self.occupant(seat) == Occupant::Open {})
            }
            _ => false,
        };
        if is_new { LogVersion::Second } else { LogVersion::First }
    }
}
