//! Where a reader of the bulk export stands, and in which history.

use std::fmt;

use crate::app::Place;
use crate::proof::Leaf;

/// A cursor is `place * CHECKS + check`, where the check comes from the match's hash. A number
/// below `CHECKS` is a bare place, as version 0.1 gives them.
const CHECKS: u32 = 1_000_000_000;

/// A place in the finishing order, tied to the match that was there. After a restore the place may
/// hold another match, or none, and reading on from it would skip matches in silence.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BulkCursor {
    pub(crate) place: Place,
    /// Absent from a cursor that is a bare place.
    check: Option<u32>,
}

impl BulkCursor {
    pub(crate) fn new(place: Place, leaf: &Leaf) -> Self {
        let [a, b, c, d, ..] = *leaf.hash().as_bytes();
        Self { place, check: Some(u32::from_be_bytes([a, b, c, d]) % CHECKS) }
    }

    /// The cursor that release 0.1 gave for the same match.
    pub const fn bare(self) -> Self {
        Self { check: None, ..self }
    }

    pub(crate) const fn is_tied(self) -> bool {
        self.check.is_some()
    }
}

impl From<u64> for BulkCursor {
    fn from(number: u64) -> Self {
        let rest = number % u64::from(CHECKS);
        match number / u64::from(CHECKS) {
            0 => Self { place: Place(rest.cast_signed()), check: None },
            place => Self { place: Place(place.cast_signed()), check: rest.try_into().ok() },
        }
    }
}

impl fmt::Display for BulkCursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.place.0)?;
        self.check.map_or(Ok(()), |check| write!(f, "{check:09}"))
    }
}
