//! Backups, and copies between databases. Both are of one moment, and may be taken while serving.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

use tempfile::NamedTempFile;

use super::file::{BACKUP_MARK, SqliteFile, beside};
use super::link::Source;
use super::tables::{Table, check_empty};
use super::{Database, Opening, Result, Statement, StoreError, params, schema, sql};
use crate::sql::SqlStore;

impl SqlStore {
    /// Copies all data into the empty database at `url`, telling `advance` of each page of rows.
    /// The target gets all of it or nothing.
    pub async fn copy_to(&self, url: &str, advance: impl FnMut(usize)) -> Result<()> {
        if self.database.file.as_ref().is_some_and(|file| file.is_backup) {
            return Err(StoreError::Backup);
        }
        let target = connect_to_target(url).await?;
        let copied = async {
            copy(&self.database, &target, advance).await?;
            schema::migrate(&target, schema::LATEST).await
        };
        let copied = copied.await;
        target.close().await;
        copied
    }

    /// Writes all data to a new SQLite file that is marked as a backup and that only its owner can
    /// read. The file has the schema's version that this database has, and gets its name only once
    /// it is whole and checked.
    pub async fn back_up(&self, path: &Path, advance: impl FnMut(usize)) -> Result<()> {
        // SQLite would apply an old journal of this name to the new file.
        for path in ["", "-wal", "-journal"].map(|suffix| beside(path, suffix)) {
            if path.symlink_metadata().is_ok() {
                let cause = io::Error::other("this file exists; give a new name");
                return Err(StoreError::File { path, cause });
            }
        }
        let at_fault = |cause| StoreError::File { path: path.to_owned(), cause };
        let path = std::path::absolute(path).map_err(at_fault)?;
        let folder = path.parent().unwrap_or(&path);
        let partial = NamedTempFile::with_prefix_in("partial-backup-", folder).map_err(at_fault)?;

        let backup = self.duplicate(partial.path(), advance).await?;
        let sealed = mark_and_check(&backup).await;
        backup.close().await;
        sealed?;
        partial.as_file().sync_all().map_err(at_fault)?;
        partial.persist_noclobber(&path).map_err(|error| at_fault(error.error))?;
        // Not every system can sync a folder.
        File::open(folder).and_then(|folder| folder.sync_all()).ok();
        Ok(())
    }

    /// Writes all data to an empty file. The file gets no WAL, so no commit can be left outside it.
    pub(super) async fn duplicate(
        &self,
        file: &Path,
        advance: impl FnMut(usize),
    ) -> Result<Database> {
        let target = Database::new(Source::Sqlite(SqliteFile::scratch(file.into())));
        if self.database.is_postgres() {
            copy(&self.database, &target, advance).await?;
        } else {
            let cause = ErrorKind::InvalidFilename.into();
            let name = file.to_str().ok_or(StoreError::File { path: file.into(), cause })?;
            let vacuum = sql("VACUUM INTO $1", params![name]);
            self.database.bulk().await?.fetch_patiently(vec![vacuum]).await?;
        }
        Ok(target)
    }
}

async fn mark_and_check(backup: &Database) -> Result<()> {
    let mark = format!("PRAGMA application_id = {}", i32::from_be_bytes(BACKUP_MARK));
    let statements = vec![Statement::script(mark), sql("PRAGMA integrity_check(1)", [])];
    for row in backup.writer().await?.fetch_patiently(statements).await? {
        match row.text("integrity_check")? {
            "ok" => {}
            flaw => return Err(StoreError::Malformed(flaw.to_owned())),
        }
    }
    Ok(())
}

pub(super) async fn connect_to_target(url: &str) -> Result<Database> {
    match Database::connect(url, Opening::Serve).await {
        Err(StoreError::Backup) => Err(StoreError::NotEmpty),
        connected => connected,
    }
}

/// Fails unless `target` can take the data of this version of the schema. It writes nothing.
pub(super) async fn check_target(target: &Database, version: i64) -> Result<()> {
    let mut connection = target.write().await?;
    let target_version = schema::version(&mut connection).await?;
    if target_version > version {
        return Err(StoreError::NotEmpty);
    }
    check_empty(&mut connection, &Table::all(target_version)?).await
}

/// Gives `target` the source's version of the schema, and then its rows. Later migrations thus meet
/// the data as they would in the source.
pub(super) async fn copy(
    source: &Database,
    target: &Database,
    mut advance: impl FnMut(usize),
) -> Result<()> {
    let version = schema::version(&mut source.read().await?).await?;
    check_target(target, version).await?;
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
