//! Exports, the ledger, and checking and rebuilding a database.

mod bulk_cursor;
mod export_index;
mod exports;
mod ledger;
mod rebuild;
mod stored_match;

pub use bulk_cursor::*;
pub use export_index::*;
pub use exports::*;
pub use ledger::*;
pub use rebuild::*;
pub use stored_match::*;
