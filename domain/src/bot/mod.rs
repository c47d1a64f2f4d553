//! Bots for every game, which see no more than their seat does.

mod simulation;

pub use simulation::{Share, Simulation, Tally};

pub use crate::strategy::{Knowledge, Level, Strategy, UnknownLevel};
