//! Statistics, ratings and reviews.

mod archive;
mod rater;
mod ratings;
mod reviews;
mod statistics;

pub(crate) use archive::*;
pub use rater::*;
pub use ratings::*;
pub use reviews::*;
pub use statistics::*;
