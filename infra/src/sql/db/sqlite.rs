//! A connection to a SQLite file, on a thread of its own because every call may wait for the disk.

use std::sync::{Arc, mpsc};
use std::thread;

use rusqlite::types::{ToSqlOutput, Value, ValueRef};
use tokio::sync::oneshot;

use super::file::SqliteFile;
use super::{Param, Result, Row, Statement, StoreError};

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
                Err(error) => _ = tell_opened.send(Err(StoreError::from(error))),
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
    statements: impl AsRef<[Statement]>,
) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for_each_row(connection, statements.as_ref(), |row| {
        rows.push(row);
        Ok(())
    })?;
    Ok(rows)
}

pub(crate) fn for_each_row(
    connection: &rusqlite::Connection,
    statements: &[Statement],
    mut take: impl FnMut(Row) -> Result<()>,
) -> Result<()> {
    // Finding a prepared statement costs as much as running a small one, so neighbours share it.
    for alike in statements.chunk_by(|one, next| one.text == next.text && !one.is_script) {
        let Statement { text, is_script, .. } = &alike[0];
        if *is_script {
            connection.execute_batch(text)?;
            continue;
        }
        // If SQLite's planner has looked at a parameter, as it does at a limit, every run parses the
        // statement again. A unary plus hides the parameter from it, and changes no value.
        let mut prepared = connection.prepare_cached(&text.replace('$', "+?"))?;
        let names: Arc<[String]> = prepared.column_names().map(str::to_owned).collect();
        for statement in alike {
            bind(&mut prepared, &statement.params)?;
            let mut rows = prepared.raw_query();
            while let Some(row) = rows.next()? {
                // Text that is not UTF-8 reads as nothing, and so as a damaged column.
                let cells = (0..names.len()).map(|index| row.get(index).unwrap_or(Value::Null));
                take(Row::Sqlite(Arc::clone(&names), cells.collect()))?;
            }
        }
    }
    Ok(())
}

fn bind(prepared: &mut rusqlite::Statement<'_>, params: &[Param]) -> rusqlite::Result<()> {
    (1..=prepared.parameter_count()).zip(params).try_for_each(|(index, param)| {
        let value = match param {
            Param::Int(Some(number)) => ValueRef::Integer(*number),
            Param::Real(Some(number)) => ValueRef::Real(*number),
            Param::Text(Some(text)) => ValueRef::Text(text.as_bytes()),
            Param::Bytes(Some(bytes)) => ValueRef::Blob(bytes),
            _ => ValueRef::Null,
        };
        prepared.raw_bind_parameter(index, ToSqlOutput::Borrowed(value))
    })
}
