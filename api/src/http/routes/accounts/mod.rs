//! Players, their tokens and their blocks.

pub(crate) mod blocks;
pub(crate) mod players;
pub(crate) mod tokens;
