//! What can go wrong with a database.

use std::io;
use std::path::PathBuf;

use rusqlite::ErrorCode;
use sqlx::error::ErrorKind;

/// A failure of the store. No message holds the URL, which may hold a password.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("a database URL is sqlite://FILE or postgres://USER@HOST/DATABASE")]
    UnknownScheme,
    #[error("an in-memory database would lose every match; name a file")]
    InMemory,
    /// The database was never set up by a server.
    #[error("this is not a Kharman database")]
    Foreign,
    /// The schema has a migration that this build does not.
    #[error("this database was written by a newer version of Kharman; upgrade")]
    Newer,
    /// The schema lacks a migration of this build, and only a node may apply it.
    #[error(
        "this database is of an earlier release; stop its nodes, and `kharman serve` will \
        upgrade it"
    )]
    Older,
    #[error("the target already holds data, and nothing is ever overwritten")]
    NotEmpty,
    /// A node on a backup would end its live matches, and sign that with the server's key.
    #[error(
        "this file is a backup. To make it the server, run `kharman restore BACKUP --to URL`; for \
        a drill or for staging, add `--rehearsal`"
    )]
    Backup,
    #[error("the backup failed its check, so the database may be damaged: {0}")]
    Malformed(String),
    #[error("it has another signing key than the backup, so it is not the same server's")]
    Unrelated,
    #[error("it is older than the backup")]
    Earlier,
    #[error("a node is serving this file; SQLite takes one node, and PostgreSQL any number")]
    InUse,
    #[error("{}: other users can open it, and `chmod 600` failed: {cause}", path.display())]
    Exposed { path: PathBuf, cause: io::Error },
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: io::Error },
    /// A stored value is not what this build writes.
    #[error("the stored column `{0}` is damaged; run `kharman audit` and `kharman rebuild`")]
    Damaged(String),
    #[error("the database did not answer in time")]
    TimedOut,
    /// A write would have broken a constraint of the schema.
    #[error("{0}")]
    Constraint(String),
    /// The database or the system refused.
    #[error("{0}")]
    Refused(String),
    /// The URL is malformed, or asks for something that cannot be given.
    #[error("the database URL is refused: {0}")]
    Url(String),
    #[error("the variable {0} asks for what Kharman cannot give; unset it, and use `sslmode`")]
    Variable(&'static str),
    /// A PostgreSQL database cannot hold all of Unicode.
    #[error(
        "the database's encoding is {0}; create one in UTF8, and `kharman copy` any data to it"
    )]
    Encoding(String),
    #[error("the database is unreachable: {0}")]
    Unreachable(String),
    #[error("no connection to the database came free in time")]
    Busy,
    /// Another session held a lock for too long.
    #[error("the database is locked: {0}")]
    Locked(String),
    /// The database has no room for a write, or takes none.
    #[error("the database takes no writes: {0}")]
    Unwritable(String),
    #[error("the store is closed")]
    Closed,
}

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        match error {
            sqlx::Error::PoolTimedOut => Self::TimedOut,
            sqlx::Error::Database(error) => {
                let message = error.message().to_owned();
                // The codes at https://www.postgresql.org/docs/current/errcodes-appendix.html.
                match &*error.code().unwrap_or_default() {
                    _ if error.kind() != ErrorKind::Other => Self::Constraint(message),
                    "55P03" | "40P01" => Self::Locked(message),
                    "25006" | "53100" => Self::Unwritable(message),
                    "57P01" | "57P02" | "57P03" => Self::Unreachable(message),
                    _ => Self::Refused(message),
                }
            }
            sqlx::Error::Io(cause) => Self::Unreachable(cause.to_string()),
            other => Self::Refused(other.to_string()),
        }
    }
}

impl From<io::Error> for StoreError {
    fn from(error: io::Error) -> Self {
        Self::Refused(error.to_string())
    }
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        let message = error.to_string();
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Self::Locked(message),
            Some(ErrorCode::ReadOnly | ErrorCode::DiskFull) => Self::Unwritable(message),
            _ => Self::Refused(message),
        }
    }
}

impl From<StoreError> for kharman_domain::app::Error {
    fn from(error: StoreError) -> Self {
        Self::Unavailable(error.to_string())
    }
}

pub(crate) type Result<T, E = StoreError> = std::result::Result<T, E>;
