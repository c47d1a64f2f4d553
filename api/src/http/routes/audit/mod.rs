//! Exports, receipts and the ledger.

pub(crate) mod audit_log;
pub(super) mod bulk;
pub(crate) mod exports;
pub(crate) mod ledger;
