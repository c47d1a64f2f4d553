//! What can go wrong with a database.

use std::io;
use std::path::PathBuf;

use kharman_domain::app::store::Unavailable;
use sqlx::error::ErrorKind;
use sqlx::migrate::MigrateError;

/// A failure of the store. No message holds the URL, which may hold a password.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StoreError {
    /// The URL is of no supported kind.
    #[error("a database URL is sqlite://FILE or postgres://USER@HOST/DATABASE")]
    UnknownScheme,
    /// The URL names a database that would vanish with the process.
    #[error("an in-memory database would lose every match; name a file")]
    InMemory,
    /// The database was never set up by a server.
    #[error("this is not a Kharman database")]
    Foreign,
    /// The schema has a migration that this build does not.
    #[error("this database was written by a newer version of Kharman; upgrade")]
    Newer,
    /// A copy would have mixed with or replaced something.
    #[error("the target already holds data, and nothing is ever overwritten")]
    NotEmpty,
    /// A database file could not be opened or made.
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: io::Error },
    /// A stored value is not what this build writes.
    #[error("the stored column `{0}` is damaged; run `kharman audit` and `kharman rebuild`")]
    Damaged(String),
    /// The database did not answer in time.
    #[error("the database did not answer in time")]
    TimedOut,
    /// A write would have broken a constraint of the schema.
    #[error("{0}")]
    Constraint(String),
    /// The database or the system refused.
    #[error("{0}")]
    Refused(String),
}

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        match error {
            sqlx::Error::PoolTimedOut => Self::TimedOut,
            sqlx::Error::Database(error) if error.kind() != ErrorKind::Other => {
                Self::Constraint(error.to_string())
            }
            other => Self::Refused(other.to_string()),
        }
    }
}

impl From<io::Error> for StoreError {
    fn from(error: io::Error) -> Self {
        Self::Refused(error.to_string())
    }
}

impl From<MigrateError> for StoreError {
    fn from(error: MigrateError) -> Self {
        match error {
            MigrateError::VersionMissing(_) => Self::Newer,
            MigrateError::VersionMismatch(_) => Self::Foreign,
            other => Self::Refused(other.to_string()),
        }
    }
}

impl From<StoreError> for Unavailable {
    fn from(error: StoreError) -> Self {
        Self(error.to_string())
    }
}

pub(super) type Result<T, E = StoreError> = std::result::Result<T, E>;
