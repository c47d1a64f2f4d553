//! `kharman rebuild`, `set-aside`, `backup` and `copy`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, ensure};
use clap::Args;
use kharman_domain::app;
use kharman_domain::app::RepairStore;
use kharman_domain::matches::MatchId;
use kharman_infra::{Meters, Opening, SqlStore};

use super::{Verdict, matches, progress, tournaments};
use crate::node::environment;

#[derive(Args)]
pub(super) struct DatabaseUrl {
    #[arg(long = "database-url", env = "KHARMAN_DATABASE_URL", hide_env_values = true)]
    #[arg(default_value = "sqlite://kharman.db", value_name = "URL")]
    #[arg(help = "sqlite://FILE, or postgres://USER:PASSWORD@HOST/DATABASE")]
    pub(super) url: String,
}

impl DatabaseUrl {
    pub(super) async fn open(&self) -> anyhow::Result<SqlStore> {
        let store = SqlStore::open(&self.url, Opening::Change, Meters::default()).await;
        store.context("cannot open the database")
    }

    pub(super) async fn open_read_only(&self) -> anyhow::Result<SqlStore> {
        let store = SqlStore::open(&self.url, Opening::Read, Meters::default()).await;
        store.context("cannot open the database")
    }
}

#[derive(Args)]
pub(super) struct Rebuild {
    #[command(flatten)]
    database: DatabaseUrl,
}

impl Rebuild {
    pub(super) async fn run(self, out: &mut impl Write) -> anyhow::Result<Verdict> {
        let store = Arc::new(self.database.open().await?);
        let (rebuild, total) =
            (app::Rebuild::new(store.clone(), environment()), store.count().await?);

        let ids = store.tournament_ids().await?;
        let (bar, mut unreadable) = (progress(Some(ids.len() as u64), "the tournaments"), 0);
        for &id in &ids {
            if let Err(why) = rebuild.tournament(id).await? {
                bar.suspend(|| writeln!(out, "skipped tournament {id}: {why}"))?;
                unreadable += 1;
            }
            bar.inc(1);
        }
        drop(bar);
        let bar = progress(Some(total), "the listings");
        rebuild.listings(|page| bar.inc(page as u64)).await?;
        drop(bar);
        let bar = progress(None, "matches counted");
        rebuild.statistics(|page| bar.inc(page as u64)).await?;
        drop(bar);
        let bar = progress(None, "matches indexed");
        rebuild.export_index(|page| bar.inc(page as u64)).await?;
        drop(bar);
        let bar = progress(None, "matches rated");
        rebuild.ratings(|page| bar.inc(page as u64)).await?;
        drop(bar);
        store.close().await;

        let skipped = rebuild.skipped();
        for (id, why) in &skipped {
            writeln!(out, "skipped match {id}: {why}")?;
        }
        let readable = total.saturating_sub(skipped.len() as u64);
        writeln!(out, "rebuilt the projections of {}", matches(readable))?;
        if !ids.is_empty() {
            writeln!(out, "rebuilt the projections of {}", tournaments(ids.len() - unreadable))?;
        }
        Ok(if skipped.is_empty() && unreadable == 0 { Verdict::Sound } else { Verdict::Flawed })
    }
}

#[derive(Args)]
pub(super) struct SetAside {
    /// The id of a match that cannot be read
    #[arg(value_name = "MATCH")]
    id: MatchId,
    #[command(flatten)]
    database: DatabaseUrl,
}

impl SetAside {
    pub(super) async fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let store = Arc::new(self.database.open().await?);
        let why = app::Rebuild::new(store.clone(), environment()).set_aside(self.id).await;
        store.close().await;
        Ok(writeln!(out, "set match {} aside: {}", self.id, why?)?)
    }
}

#[derive(Args)]
pub(super) struct Backup {
    /// The file to write, which must not exist. It holds secrets, so only its owner can read it
    file: PathBuf,
    #[command(flatten)]
    database: DatabaseUrl,
}

impl Backup {
    pub(super) async fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        check_is_no_url(&self.file)?;
        let store = self.database.open_read_only().await?;
        let bar = progress(None, "rows");
        let written = store.back_up(&self.file, move |page| bar.inc(page as u64)).await;
        store.close().await;
        written.context("cannot write the backup")?;
        Ok(writeln!(out, "backed up to {}", self.file.display())?)
    }
}

/// Messages quote a backup's name, and a URL that is given in its place may hold a password.
pub(super) fn check_is_no_url(backup: &Path) -> anyhow::Result<()> {
    ensure!(!backup.to_string_lossy().contains("://"), "a backup is named by a path, not by a URL");
    Ok(())
}

#[derive(Args)]
pub(super) struct Copy {
    /// The database to fill, which must hold no data
    #[arg(long, env = "KHARMAN_TO", hide_env_values = true, value_name = "URL")]
    to: String,
    #[command(flatten)]
    database: DatabaseUrl,
}

impl Copy {
    pub(super) async fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let store = self.database.open_read_only().await?;
        let bar = progress(None, "rows");
        let copied = store.copy_to(&self.to, |page| bar.inc(page as u64)).await;
        store.close().await;
        copied.context("cannot copy")?;
        bar.finish_and_clear();
        Ok(writeln!(out, "copied {} rows", bar.position())?)
    }
}
