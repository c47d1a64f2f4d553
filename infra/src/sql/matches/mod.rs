//! Matches: the writer that appends to their logs, and reading and finding them.

mod batch;
mod known_keys;
pub(crate) mod listings;
pub(crate) mod logs;
mod queues;
mod rows;
mod writer;

pub(crate) use rows::Rows;
pub(crate) use writer::Writer;
