//! Sockets, connections and CORS.

pub(crate) mod chunked;
pub(crate) mod connection;
pub(crate) mod cors;
pub(crate) mod hangup;
pub(crate) mod server;
