//! Seeks, rematches and deadlines to join.

pub(crate) mod arrangements;
mod seeks;
