//! The use cases on a store in memory and a clock that moves only when told to.
#![cfg(test)]

mod clocks;
mod commands;
mod followers;
mod memory;
mod world;
