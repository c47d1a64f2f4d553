//! One open connection of either driver, and where such connections come from.

use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt};
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection, PgConnection, SqliteConnection};

use super::error::Result;
use super::postgres::{Backend, Planning, Server};
use super::row::Row;
use super::statement::Statement;

pub(super) enum Source {
    Sqlite(Box<SqliteConnectOptions>),
    Postgres(Server, Planning),
}

impl Source {
    pub(super) async fn connect(&self) -> Result<Link> {
        match self {
            Self::Sqlite(options) => Ok(Link::Sqlite(options.connect().await?)),
            Self::Postgres(server, planning) => {
                let (connection, backend) = server.connect(*planning).await?;
                Ok(Link::Postgres(connection, backend))
            }
        }
    }
}

pub(super) enum Link {
    Sqlite(SqliteConnection),
    Postgres(PgConnection, Backend),
}

impl Link {
    pub(super) fn stream(&mut self, statement: Statement) -> BoxStream<'_, Result<Row>> {
        match self {
            Self::Sqlite(link) => {
                statement.for_sqlite().fetch(link).map_ok(Row::Sqlite).err_into().boxed()
            }
            Self::Postgres(link, _) => {
                statement.for_postgres().fetch(link).map_ok(Row::Postgres).err_into().boxed()
            }
        }
    }

    /// Waits for the end of any statement under way, and for one more answer.
    pub(super) async fn ping(&mut self) -> Result<()> {
        match self {
            Self::Sqlite(link) => Ok(link.ping().await?),
            Self::Postgres(link, _) => Ok(link.ping().await?),
        }
    }

    /// Ends a connection that answers, rolling back any transaction.
    pub(super) async fn close(self) {
        match self {
            Self::Sqlite(link) => link.close().await.ok(),
            Self::Postgres(link, _) => link.close().await.ok(),
        };
    }

    /// Ends a connection that does not answer, and waits until the database has let go of it.
    pub(super) async fn abandon(self) {
        match self {
            Self::Sqlite(_) => self.close().await,
            Self::Postgres(link, backend) => {
                drop(link);
                backend.terminate().await;
            }
        }
    }
}
