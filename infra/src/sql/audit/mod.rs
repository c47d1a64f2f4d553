//! Exports, signing keys, the ledger and repairs.

mod exports;
mod keys;
mod ledger;
mod repairs;
