//! Reading the log of commits: for a node's tail, and for a player's changes.

mod changes;
mod tail;
mod wakeups;
