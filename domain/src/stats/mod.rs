//! What is counted over finished matches. All of it can be counted again from the logs.

mod figures;
mod rating;
mod record;
mod recount;
mod report;

pub use figures::{Cohort, Figures, LeftOut};
pub use rating::{Rating, RatingPoint};
pub(crate) use rating::{RatingTable, ranks};
pub use record::{Opponent, Records, Tally};
pub use recount::{Contribution, Recount};
pub use report::{Bucket, CardStats, EditionStats, PlayedStats, SeatStats, SourceStats, Stats};
