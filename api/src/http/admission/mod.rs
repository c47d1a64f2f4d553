//! Sharing a node among its callers: rates, slots and fair queues.

pub(crate) mod allowance;
pub(crate) mod client;
pub(crate) mod download;
pub(crate) mod gate;
pub(crate) mod limits;
pub(crate) mod queue;
pub(crate) mod shedding;
pub(crate) mod slots;
pub(crate) mod streams;
pub(crate) mod visit;
pub(crate) mod workers;
