//! The heart of Kharman: four tabletop games and everything that is true of a match of them.
//!
//! Nothing here touches a file, a socket, the wall clock or the system's randomness. From the
//! inside out:
//!
//! - [`game`] says what a game is, and [`registry`] puts all games behind one set of types.
//! - [`matches`](mod@matches) is the aggregate: commands, events, and who may see what.
//! - [`tournament`] is a second aggregate, whose tables are matches.
//! - [`proof`] exports and verifies their logs.
//! - [`bot`] plays, [`review`] judges play, [`decision`] tabulates it, and [`stats`] counts.
//! - [`app`] holds the use cases and the ports that they need. It alone is async.

pub mod app;
pub mod bot;
mod bytes;
pub mod decision;
pub mod game;
mod games;
pub mod json;
pub mod matches;
pub mod player;
pub mod proof;
pub mod registry;
pub mod review;
mod signature;
pub mod stats;
mod strategy;
pub mod time;
pub mod tournament;

pub use bytes::NotHex;
