//! Seeks, rematches and deadlines to join.

mod arranger;
mod rematches;
mod seeks;

pub use arranger::*;
pub use rematches::*;
pub use seeks::*;
