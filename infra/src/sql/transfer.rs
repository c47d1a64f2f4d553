//! Backups, and copies between databases. Both are of one moment, and may be taken while serving.

use std::fs::File;
use std::io::ErrorKind;
use std::path::Path;

use futures_util::TryStreamExt;
use sqlx::sqlite::SqliteConnectOptions;
use tempfile::NamedTempFile;

use super::database::Database;
use super::error::{Result, StoreError};
use super::row::Row;
use super::statement::{Param, Statement, params, sql};
use super::{Opening, SqlStore};

#[derive(Clone, Copy)]
enum Column {
    Int,
    Real,
    Text,
    Bytes,
}

struct Table {
    select: &'static str,
    insert: &'static str,
    columns: &'static [(&'static str, Column)],
}

macro_rules! tables {
    ($($name:ident($first:ident: $first_type:ident $(, $column:ident: $type:ident)*),)+) => {
        [$(Table {
            select: concat!(
                "SELECT ", stringify!($first $(, $column)*), " FROM ", stringify!($name)
            ),
            insert: concat!(
                "INSERT INTO ", stringify!($name ($first $(, $column)*)), " VALUES"
            ),
            columns: &[(stringify!($first), Column::$first_type) $(, (stringify!($column), Column::$type))*],
        }),+]
    };
}

const TABLES: [Table; 12] = tables! {
    counters(name: Text, value: Int),
    events(match_id: Text, seq: Int, at: Int, data: Text, hash: Bytes),
    secrets(match_id: Text, secret: Bytes),
    players(id: Text, name: Text, token_hash: Bytes),
    signing_keys(number: Int, seed: Bytes),
    retry_keys(owner: Text, name: Text, fingerprint: Bytes, match_id: Text, seq: Int, seat: Int),
    finishes(place: Int, match_id: Text, game: Text),
    listings(match_id: Text, game: Text, status: Text, is_public: Int, bots_for: Text, outline: Text),
    members(
        match_id: Text, player: Text, game: Text, status: Text, is_public: Int, is_seated: Int,
        plays: Int
    ),
    progress(match_id: Text, seq: Int, to_move: Int, updated_at: Int, due_at: Int),
    figures(game: Text, rules_version: Int, players: Int, has_bots: Int, totals: Text),
    ratings(player: Text, game: Text, rating: Real, mu: Real, sigma: Real, matches: Int, wins: Int),
};

impl SqlStore {
    /// Copies all data into the empty database at `url`, telling `advance` of each page of rows.
    /// The target gets all of it or nothing.
    pub async fn copy_to(&self, url: &str, advance: impl FnMut(usize)) -> Result<()> {
        self.copy_into(Database::open(url, Opening::OrCreate).await?, advance).await
    }

    /// Writes all data to a new SQLite file that only its owner can read. The file gets its name
    /// only once it is whole.
    pub async fn back_up(&self, path: &Path, advance: impl FnMut(usize)) -> Result<()> {
        let at_fault = |cause| StoreError::File { path: path.to_owned(), cause };
        if path.symlink_metadata().is_ok() {
            return Err(at_fault(ErrorKind::AlreadyExists.into()));
        }
        let path = std::path::absolute(path).map_err(at_fault)?;
        let folder = path.parent().unwrap_or(&path);
        let partial = NamedTempFile::with_prefix_in("partial-backup-", folder).map_err(at_fault)?;
        if matches!(self.database, Database::Sqlite { .. }) {
            let name = partial.path().to_str();
            let name = name.ok_or_else(|| at_fault(ErrorKind::InvalidFilename.into()))?;
            let vacuum = sql("VACUUM INTO $1", params![name]);
            self.database.read().await?.fetch_patiently(vacuum).await?;
        } else {
            let options = SqliteConnectOptions::new().filename(&partial);
            let target = Database::open_sqlite(options, Opening::OrCreate).await?;
            // A commit could stay behind in a WAL file, since a failed checkpoint is not reported.
            target.writer().await?.fetch(sql("PRAGMA journal_mode = MEMORY", [])).await?;
            self.copy_into(target, advance).await?;
        }
        partial.as_file().sync_all().map_err(at_fault)?;
        partial.persist_noclobber(&path).map_err(|error| at_fault(error.error))?;
        // Not every system can sync a folder.
        File::open(folder).and_then(|folder| folder.sync_all()).ok();
        Ok(())
    }

    async fn copy_into(&self, target: Database, advance: impl FnMut(usize)) -> Result<()> {
        let copied = copy(&self.database, &target, advance).await;
        target.close().await;
        copied
    }
}

async fn copy(source: &Database, target: &Database, mut advance: impl FnMut(usize)) -> Result<()> {
    let mut to = target.begin().await?;
    for table in &TABLES[1..] {
        if !to.fetch(sql(table.select, []).then(" LIMIT 1", [])).await?.is_empty() {
            return Err(StoreError::NotEmpty);
        }
    }
    to.fetch(sql("DELETE FROM counters", [])).await?;

    let mut from = source.read().await?.snapshot().await?;
    for table in &TABLES {
        let mut pages = from.stream(sql(table.select, [])).try_chunks(1024);
        while let Some(page) = pages.try_next().await.map_err(|error| error.1)? {
            let rows = page.iter().map(|row| values(row, table)).collect::<Result<Vec<_>>>()?;
            to.fetch_each(Statement::for_rows(table.insert, rows, "")).await?;
            advance(page.len());
        }
    }
    from.commit().await?;
    to.commit_patiently().await
}

fn values(row: &Row, table: &Table) -> Result<Vec<Param>> {
    let value = |&(name, column): &(&str, Column)| match column {
        Column::Int => row.get(name).map(Param::Int),
        Column::Real => row.get(name).map(Param::Real),
        Column::Text => row.get(name).map(Param::Text),
        Column::Bytes => row.get(name).map(Param::Bytes),
    };
    table.columns.iter().map(value).collect()
}
