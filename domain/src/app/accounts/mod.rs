//! Players, their tokens and their blocks.

mod blocks;
mod directory;
mod players;
mod session;
mod store;
mod tokens;
mod withdrawals;

pub use blocks::*;
pub use directory::*;
pub use players::*;
pub use session::*;
pub use store::*;
pub use tokens::*;
pub(crate) use withdrawals::*;
