//! Exports, the ledger, the audit log, and checking and rebuilding a database.

mod audit_log;
mod bulk_cursor;
mod export_index;
mod exports;
mod ledger;
mod rebuild;
mod salvage;
mod stored_match;
mod stored_tournament;

pub use audit_log::*;
pub use bulk_cursor::*;
pub use export_index::*;
pub use exports::*;
pub use ledger::*;
pub use rebuild::*;
pub use salvage::*;
pub use stored_match::*;
pub use stored_tournament::*;
