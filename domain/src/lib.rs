//! The heart of Kharman: four tabletop games and everything that is true of a match of them.
//!
//! Nothing here touches a file, a socket, the wall clock or the system's randomness.

pub mod bot;
mod bytes;
pub mod game;
mod games;
pub mod json;
pub mod registry;

pub use bytes::NotHex;
