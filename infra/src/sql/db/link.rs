//! One open connection of either driver, and where such connections come from.

use futures_util::stream::{self, BoxStream};
use futures_util::{StreamExt, TryStreamExt};
use sqlx::{Connection as _, PgConnection};
use tokio::sync::mpsc;

use super::postgres::{Backend, Planning, Server};
use super::sqlite::{self, SqliteFile, SqliteThread};
use super::{Result, Row, Statement, StoreError};

pub(crate) enum Source {
    Sqlite { file: SqliteFile, is_writer: bool },
    Postgres(Server, Planning),
}

impl Source {
    pub(crate) async fn connect(&self) -> Result<Link> {
        match self {
            Self::Sqlite { file, is_writer } => {
                SqliteThread::start(file.clone(), *is_writer).await.map(Link::Sqlite)
            }
            Self::Postgres(server, planning) => {
                let (connection, backend) = server.connect(*planning).await?;
                Ok(Link::Postgres(connection, backend))
            }
        }
    }
}

pub(crate) enum Link {
    Sqlite(SqliteThread),
    Postgres(PgConnection, Backend),
}

impl Link {
    /// Runs statements in turn and returns all their rows.
    pub(crate) async fn fetch(&mut self, statements: Vec<Statement>) -> Result<Vec<Row>> {
        if let Self::Sqlite(thread) = self {
            return thread.call(|connection| sqlite::fetch(connection, statements)).await;
        }
        let mut rows = Vec::new();
        for statement in statements {
            rows.append(&mut self.stream(statement).try_collect().await?);
        }
        Ok(rows)
    }

    /// Runs a statement, and holds only a few of its rows at a time.
    pub(crate) fn stream(&mut self, statement: Statement) -> BoxStream<'_, Result<Row>> {
        match self {
            Self::Sqlite(thread) => {
                let (sender, mut rows) = mpsc::channel(1024);
                let end = thread.call(move |connection| {
                    let send = |row| sender.blocking_send(Ok(row)).map_err(|_| StoreError::Closed);
                    sqlite::for_each_row(connection, &statement, send)
                });
                let failure = stream::once(end).filter_map(async |end| end.err().map(Err));
                stream::poll_fn(move |context| rows.poll_recv(context)).chain(failure).boxed()
            }
            Self::Postgres(link, _) => {
                statement.run_on_postgres(link).map_ok(Row::Postgres).err_into().boxed()
            }
        }
    }

    /// Waits for the end of any statement under way, and for one more answer.
    pub(crate) async fn ping(&mut self) -> Result<()> {
        match self {
            Self::Sqlite(thread) => thread.call(|_| Ok(())).await,
            Self::Postgres(link, _) => Ok(link.ping().await?),
        }
    }

    /// Ends a connection that answers, rolling back any transaction.
    pub(crate) async fn close(self) {
        match self {
            Self::Sqlite(thread) => thread.close().await,
            Self::Postgres(link, _) => _ = link.close().await,
        }
    }

    /// Ends a connection that does not answer, and waits until the database has let go of it.
    pub(crate) async fn abandon(self) {
        match self {
            Self::Sqlite(_) => self.close().await,
            Self::Postgres(link, backend) => {
                drop(link);
                backend.terminate().await;
            }
        }
    }
}
