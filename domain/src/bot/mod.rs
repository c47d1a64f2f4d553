//! Bots for every game, which see no more than their seat does.

mod guest;
mod series;
mod simulation;

pub use guest::Guest;
pub use series::{Entrant, Fault, Series};
pub use simulation::{Share, Tally};

pub use crate::strategy::{Knowledge, Level, Strategy, UnknownLevel};
