//! Statistics, ratings and reviews.

mod ratings;
mod reviews;
mod statistics;
