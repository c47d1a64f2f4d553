//! What is counted over finished matches. All of it can be counted again from the logs.

mod figures;
mod rating;
mod report;

pub use figures::{Cohort, Figures};
pub use rating::Rating;
pub(crate) use rating::RatingTable;
pub use report::{Bucket, CardStats, SeatStats, SourceStats, Stats};
