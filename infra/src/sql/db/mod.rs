//! Connections, statements, the schema and copies, for either database.

mod connection;
mod copy;
mod database;
mod error;
mod file;
mod link;
mod pool;
pub(crate) mod postgres;
mod rehearsal;
mod restoration;
mod row;
pub(crate) mod schema;
mod scrub;
pub(crate) mod sqlite;
mod statement;
mod tables;
pub(crate) mod timeouts;

pub(crate) use connection::Connection;
pub(crate) use database::Database;
pub use database::Opening;
pub(crate) use error::Result;
pub use error::StoreError;
pub use restoration::Restoration;
pub(crate) use row::{Row, damaged};
pub(crate) use statement::{Array, BYTES, Dialects, INT, Param, Statement, TEXT, params, sql};
