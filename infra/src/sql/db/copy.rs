//! Backups, and copies between databases. Both are of one moment, and may be taken while serving.

use std::fs::File;
use std::io::ErrorKind;
use std::path::Path;

use tempfile::NamedTempFile;

use super::link::Source;
use super::sqlite::SqliteFile;
use super::tables::{Table, check_empty};
use super::{Database, Opening, Result, StoreError, params, schema, sql};
use crate::sql::SqlStore;

impl SqlStore {
    /// Copies all data into the empty database at `url`, telling `advance` of each page of rows.
    /// The target gets all of it or nothing.
    pub async fn copy_to(&self, url: &str, advance: impl FnMut(usize)) -> Result<()> {
        let target = Database::connect(url, Opening::Serve).await?;
        let copied = async {
            copy(&self.database, &target, advance).await?;
            schema::migrate(&target, schema::LATEST).await
        };
        let copied = copied.await;
        target.close().await;
        copied
    }

    /// Writes all data to a new SQLite file that only its owner can read. The file has the
    /// schema's version that this database has, and gets its name only once it is whole.
    pub async fn back_up(&self, path: &Path, advance: impl FnMut(usize)) -> Result<()> {
        let at_fault = |cause| StoreError::File { path: path.to_owned(), cause };
        if path.symlink_metadata().is_ok() {
            return Err(at_fault(ErrorKind::AlreadyExists.into()));
        }
        let path = std::path::absolute(path).map_err(at_fault)?;
        let folder = path.parent().unwrap_or(&path);
        let partial = NamedTempFile::with_prefix_in("partial-backup-", folder).map_err(at_fault)?;

        // Opened as it is, it gets no WAL file, in which a commit could stay behind.
        let target = Database::new(Source::Sqlite(SqliteFile::existing(partial.path().into())));
        let written = if self.database.is_postgres() {
            copy(&self.database, &target, advance).await
        } else {
            let name = partial.path().to_str();
            let name = name.ok_or_else(|| at_fault(ErrorKind::InvalidFilename.into()))?;
            let vacuum = sql("VACUUM INTO $1", params![name]);
            self.database.bulk().await?.fetch_patiently(vec![vacuum]).await.map(drop)
        };
        target.close().await;
        written?;
        partial.as_file().sync_all().map_err(at_fault)?;
        partial.persist_noclobber(&path).map_err(|error| at_fault(error.error))?;
        // Not every system can sync a folder.
        File::open(folder).and_then(|folder| folder.sync_all()).ok();
        Ok(())
    }
}

/// Gives `target` the source's version of the schema, and then its rows. Later migrations thus meet
/// the data as they would in the source.
async fn copy(source: &Database, target: &Database, mut advance: impl FnMut(usize)) -> Result<()> {
    let version = schema::version(&mut source.read().await?).await?;
    {
        // A target that is refused must not have been migrated.
        let mut connection = target.write().await?;
        let target_version = schema::version(&mut connection).await?;
        if target_version > version {
            return Err(StoreError::NotEmpty);
        }
        check_empty(&mut connection, &Table::all(target_version)?).await?;
    }
    schema::migrate(target, version).await?;

    let tables = Table::all(version)?;
    let mut to = target.begin().await?;
    if target.is_postgres() {
        to.fetch(sql("SET LOCAL idle_in_transaction_session_timeout = 0", [])).await?;
    }
    check_empty(&mut to, &tables).await?;
    let mut from = source.bulk().await?.snapshot().await?;
    if schema::version(&mut from).await? != version {
        return Err(StoreError::Refused("the source was upgraded meanwhile".to_owned()));
    }
    for table in &tables {
        table.copy(&mut from, &mut to, &mut advance).await?;
    }
    from.commit().await?;
    to.fetch_patiently(vec![sql("COMMIT", [])]).await.map(drop)
}
