//! A SQLite file: who may open it, and how, so that no opening harms it.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use rusqlite::config::DbConfig;
use rusqlite::{ErrorCode, OpenFlags};

use super::timeouts::CONNECTION_WAIT;
use super::{Opening, Result, StoreError};

/// The `application_id` of a backup.
pub(super) const BACKUP_MARK: [u8; 4] = *b"KhBk";

/// Rarer checkpoints write a busy page back once instead of many times. What is deleted is
/// overwritten, because it may be an erased player's.
const WRITER_SETTINGS: &str =
    "PRAGMA wal_autocheckpoint = 8192; PRAGMA journal_size_limit = 67108864;
    PRAGMA cache_size = -4096; PRAGMA temp_store = MEMORY; PRAGMA secure_delete = ON";

/// A file, and how it is opened.
#[derive(Clone)]
pub(crate) struct SqliteFile {
    pub(crate) path: PathBuf,
    pub(super) is_backup: bool,
    access: Access,
    /// A node's lock, which is held for as long as any clone of this lives.
    lock: Option<Arc<File>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Write,
    /// A temporary file, which need not survive a crash.
    Scratch,
    Read,
    /// For a file without a WAL, where SQLite may not make one.
    Immutable,
    /// For a file with a WAL, where SQLite may not make that WAL's shared index.
    PrivateIndex,
}

impl SqliteFile {
    /// Finds the file that follows `sqlite:` in a URL.
    pub(super) fn from_url(rest: &str, opening: Opening) -> Result<Self> {
        let rest = rest.strip_prefix("//").unwrap_or(rest);
        let (path, query) = rest.split_once('?').unwrap_or((rest, ""));
        if path.contains(":memory:") || query.contains("mode=memory") {
            return Err(StoreError::InMemory);
        } else if !matches!(query, "" | "mode=ro" | "mode=rw" | "mode=rwc") {
            return Err(StoreError::Url("the only parameter of a SQLite URL is `mode`".to_owned()));
        }
        let path = percent_decode_str(path)
            .decode_utf8()
            .map_err(|why| StoreError::Url(why.to_string()))?;
        let mut file = Self::at(Path::new(&*path), opening)?;
        if query == "mode=ro" && file.access == Access::Write {
            file.access = Access::Read;
        }
        Ok(file)
    }

    /// For a node, the file is made if it is missing, locked, and made private.
    pub(super) fn at(given: &Path, opening: Opening) -> Result<Self> {
        let at_fault = |cause| StoreError::File { path: given.to_owned(), cause };
        if opening == Opening::Serve && !given.exists() {
            create_private(given).and_then(|file| file.sync_all()).map_err(at_fault)?;
        }
        let path = given.canonicalize().map_err(at_fault)?;
        let is_backup = is_backup(&path).map_err(at_fault)?;
        let mut file = Self { path, is_backup, access: Access::Write, lock: None };
        match opening {
            Opening::Read => file.choose_reading(),
            _ if is_backup => return Err(StoreError::Backup),
            Opening::Change => {}
            Opening::Serve => {
                file.lock = Some(lock(&file.path)?.into());
                #[cfg(unix)]
                for suffix in ["", "-wal", "-shm"] {
                    let path = beside(&file.path, suffix);
                    keep_private(&path).map_err(|cause| StoreError::Exposed { path, cause })?;
                }
            }
        }
        Ok(file)
    }

    pub(super) const fn scratch(path: PathBuf) -> Self {
        Self { path, is_backup: false, access: Access::Scratch, lock: None }
    }

    /// Chooses the access that leaves the files as they are. A read-write connection merges an
    /// existing WAL into the file when it closes, and a read-only one leaves a new WAL behind.
    fn choose_reading(&mut self) {
        let is_protected = self.path.metadata().is_ok_and(|file| file.permissions().readonly());
        let (usual, in_a_closed_folder) = match beside(&self.path, "-wal").exists() {
            true => (Access::Read, Access::PrivateIndex),
            false if is_protected => (Access::Immutable, Access::Immutable),
            false => (Access::Write, Access::Immutable),
        };
        self.access = usual;
        let failure = self.open(false).err().and_then(|error| error.sqlite_error_code());
        if matches!(failure, Some(ErrorCode::CannotOpen | ErrorCode::ReadOnly)) {
            self.access = in_a_closed_folder;
        }
    }

    pub(super) fn open(&self, is_writer: bool) -> rusqlite::Result<rusqlite::Connection> {
        let parameters = match self.access {
            Access::Write | Access::Scratch => "mode=rw",
            Access::Read => "mode=ro",
            Access::Immutable => "mode=ro&immutable=1",
            Access::PrivateIndex => "mode=ro&vfs=unix-none",
        };
        let path = percent_encode(self.path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
        let connection = rusqlite::Connection::open_with_flags(
            format!("file:{path}?{parameters}"),
            OpenFlags::SQLITE_OPEN_READ_WRITE
                | OpenFlags::SQLITE_OPEN_URI
                | OpenFlags::SQLITE_OPEN_NO_MUTEX,
        )?;
        connection.busy_timeout(CONNECTION_WAIT)?;
        connection.set_prepared_statement_cache_capacity(128);
        if self.access == Access::PrivateIndex {
            connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
            connection.pragma_update(None, "locking_mode", "EXCLUSIVE")?;
        }
        // Only a node changes the journal mode.
        if is_writer && self.lock.is_some() {
            connection.pragma_update(None, "journal_mode", "WAL")?;
        }
        let syncing = if self.access == Access::Scratch { "OFF" } else { "FULL" };
        connection.pragma_update(None, "synchronous", syncing)?;
        if is_writer {
            connection.execute_batch(WRITER_SETTINGS)?;
        }
        Ok(connection)
    }
}

/// The name of one of a database's side files.
pub(super) fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Reads the header itself, since SQLite would first apply any stale WAL of the same name. The
/// layout is at <https://www.sqlite.org/fileformat.html#the_database_header>.
fn is_backup(path: &Path) -> io::Result<bool> {
    let mut header = Vec::new();
    File::open(path)?.take(72).read_to_end(&mut header)?;
    if !header.is_empty() && !header.starts_with(b"SQLite format 3\0") {
        return Err(io::Error::other("this file is not a database"));
    }
    Ok(header.get(68..) == Some(&BACKUP_MARK))
}

/// Keeps other nodes off a database. The lock has its own file, because on some systems a lock on
/// the database would shut out SQLite itself. It ends with its process, even in a crash.
fn lock(database: &Path) -> Result<File> {
    let path = beside(database, "-lock");
    let at_fault = |cause| StoreError::File { path: path.clone(), cause };
    let file = create_private(&path).map_err(at_fault)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(StoreError::InUse),
        Err(TryLockError::Error(cause)) => Err(at_fault(cause)),
    }
}

fn create_private(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create(true).truncate(false).open(path)
}

/// Takes a file's permissions from all but its owner. SQLite gives new side files the same mode.
#[cfg(unix)]
fn keep_private(path: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;

    let mode = path.metadata().map_or(0, |file| file.permissions().mode() & 0o777);
    if mode & 0o077 != 0 {
        std::fs::set_permissions(path, PermissionsExt::from_mode(mode & 0o700))?;
        let (file, mode) = (path.display(), format!("{mode:o}"));
        tracing::warn!(%file, mode, "this file was open to other users, and is now private");
    }
    Ok(())
}
