//! A SQLite file, and the settings of its connections.

use std::fs::OpenOptions;
use std::io;
use std::path::Path;

use sqlx::ConnectOptions;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqliteSynchronous};

use super::error::{Result, StoreError};
use super::timeouts::CONNECTION_WAIT;

pub(super) fn for_reading(options: SqliteConnectOptions) -> SqliteConnectOptions {
    options
        .synchronous(SqliteSynchronous::Full)
        .busy_timeout(CONNECTION_WAIT)
        .row_buffer_size(512)
        .disable_statement_logging()
}

/// Only a process that `may_create` the file changes its journal mode.
pub(super) fn for_writing(options: SqliteConnectOptions, may_create: bool) -> SqliteConnectOptions {
    let options = for_reading(options)
        // Rarer checkpoints write a busy page back once instead of many times.
        .pragma("wal_autocheckpoint", "8192")
        .pragma("journal_size_limit", "67108864")
        .pragma("cache_size", "-4096")
        .pragma("temp_store", "MEMORY");
    if may_create { options.journal_mode(SqliteJournalMode::Wal) } else { options }
}

pub(super) fn find_file(path: &Path, may_create: bool) -> Result<()> {
    let found = if may_create { prepare_private(path) } else { path.metadata().map(drop) };
    found.map_err(|cause| StoreError::File { path: path.to_owned(), cause })
}

/// Makes a file that is missing or empty readable by its owner alone. SQLite gives its side files
/// the same mode.
fn prepare_private(path: &Path) -> io::Result<()> {
    if path.metadata().is_ok_and(|file| file.len() > 0) {
        return Ok(());
    }
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let file = options.write(true).create(true).truncate(false).open(path)?;
    #[cfg(unix)]
    file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
    file.sync_all()
}
