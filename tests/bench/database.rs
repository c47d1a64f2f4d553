//! A database of either kind, which goes when it is dropped.

use std::fmt;
use std::fs::{self, File};
use std::path::Path;

use anyhow::Result;
use clap::ValueEnum;
use sqlx::{Connection, PgConnection};

use crate::command::scratch;
use crate::postgres::Cluster;
use crate::sample::float;
use crate::server::sqlite_in;
use crate::usage::Process;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Engine {
    Sqlite,
    Postgres,
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Sqlite { "SQLite" } else { "PostgreSQL" })
    }
}

pub(crate) enum Database {
    /// In a folder of its own.
    Sqlite(Box<dyn AsRef<Path>>),
    Postgres(Box<Cluster>),
}

impl Database {
    pub(crate) async fn empty(engine: Engine) -> Result<Self> {
        Ok(match engine {
            Engine::Sqlite => Self::Sqlite(Box::new(scratch()?)),
            Engine::Postgres => Self::Postgres(Cluster::start().await?.into()),
        })
    }

    /// A SQLite database in a folder that stays.
    pub(crate) fn kept_in(folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder)?;
        Ok(Self::Sqlite(Box::new(fs::canonicalize(folder)?)))
    }

    pub(crate) fn url(&self) -> String {
        match self {
            Self::Sqlite(folder) => sqlite_in((**folder).as_ref()),
            Self::Postgres(cluster) => cluster.url.clone(),
        }
    }

    pub(crate) fn postmaster(&self) -> Option<Process> {
        if let Self::Postgres(cluster) = self { Some(cluster.postmaster) } else { None }
    }

    /// Does now what a long fill leaves for later, so that it disturbs no measurement.
    pub(crate) async fn rest(&self) -> Result<()> {
        match self {
            Self::Sqlite(folder) => {
                for entry in fs::read_dir(&**folder)? {
                    File::open(entry?.path())?.sync_all()?;
                }
            }
            Self::Postgres(cluster) => {
                let mut connection = PgConnection::connect(&cluster.url).await?;
                for chore in ["VACUUM ANALYZE", "CHECKPOINT"] {
                    sqlx::query(chore).execute(&mut connection).await?;
                }
            }
        }
        Ok(())
    }

    /// The size of a SQLite database's files.
    pub(crate) fn bytes(&self) -> Result<Option<f64>> {
        let Self::Sqlite(folder) = self else { return Ok(None) };
        let sizes = fs::read_dir(&**folder)?.map(|entry| Ok(entry?.metadata()?.len()));
        Ok(Some(float(sizes.sum::<Result<u64>>()?.try_into()?)))
    }

    /// Waits until the database is gone.
    pub(crate) async fn remove(self) -> Result<()> {
        if let Self::Postgres(cluster) = self { cluster.stop().await } else { Ok(()) }
    }
}
