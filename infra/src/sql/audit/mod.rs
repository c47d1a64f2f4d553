//! Exports, signing keys, the ledger and repairs.

pub(crate) mod audit_log;
mod exports;
mod keys;
mod ledger;
mod repairs;
mod tournament_repairs;
