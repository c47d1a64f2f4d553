//! Restoring a backup.
//!
//! The backup is first copied to a temporary file, the draft, and all changes are made there. The
//! target then gets the draft in one transaction. So a restore that is cut short never leaves a
//! server with a revoked token, and the target of a rehearsal never holds a secret, even for a moment.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kharman_domain::app::{Actor, AuditAction, AuditEntry, Signer};
use kharman_domain::matches::MatchId;
use kharman_domain::player::PlayerId;
use kharman_domain::time::Timestamp;
use tempfile::NamedTempFile;

use super::copy::{check_target, connect_to_target, copy};
use super::file::SqliteFile;
use super::link::Source;
use super::{Database, Opening, Result, Row, StoreError, rehearsal, schema, sql};
use crate::sql::SqlStore;
use crate::{Ed25519Signer, Meters};

/// A restore under way. Its target stays empty until it is finished.
pub struct Restoration {
    draft: Arc<SqlStore>,
    target: Database,
    folder: PathBuf,
    /// Dropping these deletes them.
    files: Vec<NamedTempFile>,
}

impl Restoration {
    /// Makes a draft of `backup` for the empty database at `url`.
    pub async fn begin(backup: &Path, url: &str) -> Result<Self> {
        let backup = Database::new(Source::Sqlite(SqliteFile::at(backup, Opening::Read)?));
        let backup = SqlStore::on(backup, Opening::Read, Meters::default()).await?;
        let target = connect_to_target(url).await?;
        check_target(&target, schema::LATEST).await?;
        let folder = target.file.as_ref().and_then(|file| file.path.parent());
        let folder = folder.map_or_else(env::temp_dir, Path::to_owned);
        let (draft, file) = upgraded_copy(backup, &folder).await?;
        Ok(Self { draft: draft.into(), target, folder, files: vec![file] })
    }

    /// What the target will hold.
    pub const fn draft(&self) -> &Arc<SqlStore> {
        &self.draft
    }

    /// Opens the database that the backup was taken from, for reading.
    pub async fn open_original(&mut self, url: &str) -> Result<SqlStore> {
        let mut original = SqlStore::open(url, Opening::Read, Meters::default()).await?;
        if original.schema_version < schema::LATEST {
            let (upgraded, file) = upgraded_copy(original, &self.folder).await?;
            original = upgraded;
            self.files.push(file);
        }
        // The original may be damaged, so a check that cannot read it passes.
        let first_key = |signers: Vec<Ed25519Signer>| signers.first().map(Ed25519Signer::key);
        let (key, position) = (first_key(self.draft.signers().await?), head(&self.draft).await?);
        if original.signers().await.is_ok_and(|signers| first_key(signers) != key) {
            return Err(StoreError::Unrelated);
        }
        if head(&original).await.is_ok_and(|reached| reached < position) {
            return Err(StoreError::Earlier);
        }
        Ok(original)
    }

    /// When a match of the draft last changed, if it has one.
    pub async fn last_change(&self) -> Result<Option<Timestamp>> {
        let rows = self.scan("SELECT max(updated_at) AS at FROM progress").await?;
        Ok(rows.first().and_then(|row| row.time("at").ok()))
    }

    /// The draft's players, apart from those who are erased.
    pub async fn players(&self) -> Result<Vec<PlayerId>> {
        let rows = self.scan("SELECT id FROM players WHERE name IS NOT NULL ORDER BY id").await?;
        rows.iter().map(|row| row.parse("id")).collect()
    }

    /// The draft's matches that are not over.
    pub async fn live_matches(&self) -> Result<Vec<MatchId>> {
        let rows = self.scan("SELECT match_id FROM listings WHERE status IN ('open', 'playing')");
        rows.await?.iter().map(|row| row.parse("match_id")).collect()
    }

    /// Removes the draft's keys, tokens and unfinished matches, and gives it a new signing key.
    pub async fn make_rehearsal(&self) -> Result<()> {
        let statements = rehearsal::statements()?;
        self.draft.database.writer().await?.fetch_patiently(statements).await?;
        self.draft.signer().await.map(drop)
    }

    /// Records the restore as of `now` and fills the target, telling `advance` of each page of rows.
    pub async fn finish(self, now: Timestamp, advance: impl FnMut(usize)) -> Result<()> {
        let entry = AuditEntry::new(now, AuditAction::Restored, Actor::Server);
        self.draft.database.write().await?.fetch(self.draft.record(&entry)).await?;
        let copied = copy(&self.draft.database, &self.target, advance).await;
        self.draft.close().await;
        self.target.close().await;
        copied
    }

    async fn scan(&self, query: &'static str) -> Result<Vec<Row>> {
        self.draft.database.bulk().await?.fetch_patiently(vec![sql(query, [])]).await
    }
}

impl std::fmt::Debug for Restoration {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "a restore to {}", self.target.location())
    }
}

/// Closes `source`, and gives a temporary copy of it that has this release's schema.
async fn upgraded_copy(source: SqlStore, folder: &Path) -> Result<(SqlStore, NamedTempFile)> {
    let file = NamedTempFile::with_prefix_in("partial-restore-", folder)
        .map_err(|cause| StoreError::File { path: folder.to_owned(), cause })?;
    let copy = source.duplicate(file.path(), drop).await;
    source.close().await;
    Ok((SqlStore::on(copy?, Opening::Serve, Meters::default()).await?, file))
}

async fn head(store: &SqlStore) -> Result<i64> {
    store.database.read().await?.integer(sql("SELECT position AS value FROM head", [])).await
}
