//! A connection to a SQLite file, on a thread of its own because every call may wait for the disk.

use std::fs::OpenOptions;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::{io, thread};

use percent_encoding::percent_decode_str;
use rusqlite::OpenFlags;
use rusqlite::types::{ToSqlOutput, Value, ValueRef};
use tokio::sync::oneshot;

use super::timeouts::CONNECTION_WAIT;
use super::{Param, Result, Row, Statement, StoreError};

/// Rarer checkpoints write a busy page back once instead of many times.
const WRITER_SETTINGS: &str =
    "PRAGMA wal_autocheckpoint = 8192; PRAGMA journal_size_limit = 67108864;
    PRAGMA cache_size = -4096; PRAGMA temp_store = MEMORY";

/// A file, and how it is opened.
#[derive(Clone)]
pub(crate) struct SqliteFile {
    path: PathBuf,
    is_read_only: bool,
    /// Only a node changes the journal mode.
    is_for_a_node: bool,
}

impl SqliteFile {
    /// Finds the file that follows `sqlite:` in a URL. For a node it is made if it is missing.
    pub(crate) fn from_url(rest: &str, is_for_a_node: bool) -> Result<Self> {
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
        let path = PathBuf::from(&*path);
        let found = if is_for_a_node { prepare_private(&path) } else { path.metadata().map(drop) };
        found.map_err(|cause| StoreError::File { path: path.clone(), cause })?;
        Ok(Self { path, is_read_only: query == "mode=ro", is_for_a_node })
    }

    pub(crate) const fn existing(path: PathBuf) -> Self {
        Self { path, is_read_only: false, is_for_a_node: false }
    }

    fn open(&self, is_writer: bool) -> Result<rusqlite::Connection> {
        let access = if self.is_read_only {
            OpenFlags::SQLITE_OPEN_READ_ONLY
        } else {
            OpenFlags::SQLITE_OPEN_READ_WRITE
        };
        let connection = rusqlite::Connection::open_with_flags(
            &self.path,
            access | OpenFlags::SQLITE_OPEN_NO_MUTEX,
        )?;
        connection.busy_timeout(CONNECTION_WAIT)?;
        connection.set_prepared_statement_cache_capacity(128);
        if is_writer && self.is_for_a_node {
            connection.pragma_update(None, "journal_mode", "WAL")?;
        }
        connection.pragma_update(None, "synchronous", "FULL")?;
        if is_writer {
            connection.execute_batch(WRITER_SETTINGS)?;
        }
        Ok(connection)
    }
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

type Call = Box<dyn FnOnce(&rusqlite::Connection) + Send>;

/// The thread that owns a connection. It ends when this is dropped.
pub(crate) struct SqliteThread {
    calls: mpsc::Sender<Call>,
    ended: oneshot::Receiver<()>,
}

impl SqliteThread {
    pub(crate) async fn start(file: SqliteFile, is_writer: bool) -> Result<Self> {
        let (calls, queue) = mpsc::channel::<Call>();
        let ((tell_opened, opened), (tell_ended, ended)) = (oneshot::channel(), oneshot::channel());
        thread::Builder::new().name("sqlite".to_owned()).spawn(move || {
            match file.open(is_writer) {
                Ok(connection) => {
                    tell_opened.send(Ok(())).ok();
                    for call in queue {
                        call(&connection);
                    }
                }
                Err(error) => _ = tell_opened.send(Err(error)),
            }
            drop(tell_ended);
        })?;
        opened.await.map_err(|_| StoreError::Closed)?.map(|()| Self { calls, ended })
    }

    /// Starts `work` at once. It runs to its end even if nobody waits for it.
    pub(crate) fn call<T, Work>(&self, work: Work) -> impl Future<Output = Result<T>> + use<T, Work>
    where
        T: Send + 'static,
        Work: FnOnce(&rusqlite::Connection) -> Result<T> + Send + 'static,
    {
        let (sender, outcome) = oneshot::channel();
        self.calls.send(Box::new(move |connection| _ = sender.send(work(connection)))).ok();
        async { outcome.await.map_err(|_| StoreError::Closed)? }
    }

    pub(crate) async fn close(self) {
        drop(self.calls);
        self.ended.await.ok();
    }
}

/// Runs statements in turn and returns all their rows.
pub(crate) fn fetch(
    connection: &rusqlite::Connection,
    statements: impl IntoIterator<Item = Statement>,
) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for statement in statements {
        for_each_row(connection, &statement, |row| {
            rows.push(row);
            Ok(())
        })?;
    }
    Ok(rows)
}

pub(crate) fn for_each_row(
    connection: &rusqlite::Connection,
    statement: &Statement,
    mut take: impl FnMut(Row) -> Result<()>,
) -> Result<()> {
    if statement.is_script {
        return Ok(connection.execute_batch(&statement.text)?);
    }
    // If SQLite's planner has looked at a parameter, as it does at a limit, every run parses the
    // statement again. A unary plus hides the parameter from it, and changes no value.
    let mut prepared = connection.prepare_cached(&statement.text.replace('$', "+?"))?;
    for (index, param) in (1..=prepared.parameter_count()).zip(&statement.params) {
        let value = match param {
            Param::Int(Some(number)) => ValueRef::Integer(*number),
            Param::Real(Some(number)) => ValueRef::Real(*number),
            Param::Text(Some(text)) => ValueRef::Text(text.as_bytes()),
            Param::Bytes(Some(bytes)) => ValueRef::Blob(bytes),
            _ => ValueRef::Null,
        };
        prepared.raw_bind_parameter(index, ToSqlOutput::Borrowed(value))?;
    }
    let names: Arc<[String]> = prepared.column_names().map(str::to_owned).collect();
    let mut rows = prepared.raw_query();
    while let Some(row) = rows.next()? {
        // Text that is not UTF-8 reads as nothing, and so as a damaged column.
        let cells = (0..names.len()).map(|index| row.get(index).unwrap_or(Value::Null)).collect();
        take(Row::Sqlite(Arc::clone(&names), cells))?;
    }
    Ok(())
}
