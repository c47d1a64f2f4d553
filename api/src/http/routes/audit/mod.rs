//! Exports, receipts and the ledger.

pub(crate) mod bulk;
pub(crate) mod exports;
pub(crate) mod ledger;
