//! The tail of the log of commits, and the feeds that follow it.

mod change_cursor;
mod change_feed;
mod match_feed;
mod recent;
mod tail;

pub use change_cursor::*;
pub use change_feed::*;
pub use match_feed::*;
pub(crate) use recent::*;
pub use tail::*;
