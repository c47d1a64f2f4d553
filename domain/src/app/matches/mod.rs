//! Matches: moves, other commands, reads, clocks and bots.

mod admission;
mod bots;
mod clocks;
mod commands;
mod histories;
mod journal;
mod lanes;
mod moves;
mod presenter;
mod queries;
mod store;
mod update;
mod uptime;

pub(crate) use admission::*;
pub(crate) use bots::*;
pub(crate) use clocks::*;
pub use commands::*;
pub(crate) use histories::*;
pub(crate) use journal::*;
pub(crate) use lanes::*;
pub use moves::*;
pub use presenter::*;
pub use queries::*;
pub use store::*;
pub(crate) use update::*;
pub use uptime::*;
