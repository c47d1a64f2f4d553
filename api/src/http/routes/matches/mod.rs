//! Creating, playing and reading matches.

pub(crate) mod commands;
pub(crate) mod reads;
pub(crate) mod turns;
