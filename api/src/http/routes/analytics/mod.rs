//! Statistics, ratings and reviews.

pub(crate) mod careers;
pub(crate) mod reviews;
pub(crate) mod statistics;
