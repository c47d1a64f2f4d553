//! From scores to ranks.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// The points that came from one source.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct SourcePoints {
    /// One of the game's `sources`.
    pub source: String,
    /// The points of each seat.
    pub points: Vec<i32>,
}

/// Ranks standings from 1, the greatest first. Equals share a rank and the next is skipped.
pub fn ranks<T: Ord>(standings: &[T]) -> Vec<u8> {
    let rank = |own| standings.iter().fold(1, |rank, other| rank + u8::from(other > own));
    standings.iter().map(rank).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn equals_share_a_rank_and_the_next_is_skipped() {
        assert_eq!(super::ranks(&[7, 3, 7, 1]), [1, 3, 1, 4]);
    }
}
