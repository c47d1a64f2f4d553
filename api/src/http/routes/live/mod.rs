//! Following a match, or all of a player's.

pub(crate) mod changes;
pub(crate) mod stream;
