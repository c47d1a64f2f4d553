//! One open connection of either driver, and where such connections come from.

use sqlx::{Connection as _, PgConnection};

use super::Result;
use super::file::SqliteFile;
use super::postgres::{Backend, Server};
use super::sqlite::SqliteThread;

#[derive(Clone)]
pub(crate) enum Source {
    Sqlite(SqliteFile),
    Postgres(Server),
}

impl Source {
    pub(crate) async fn connect(&self, is_writer: bool) -> Result<Link> {
        match self {
            Self::Sqlite(file) => {
                SqliteThread::start(file.clone(), is_writer).await.map(Link::Sqlite)
            }
            Self::Postgres(server) => server.connect(is_writer).await,
        }
    }
}

pub(crate) enum Link {
    Sqlite(SqliteThread),
    Postgres(PgConnection, Backend),
}

impl Link {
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
