//! The folder in which an auditor keeps a server's word.
//!
//! Leaves are on disk before the checkpoint that signs them, and exports before the progress that
//! counts them, so an audit can be cut off at any moment.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, anyhow, bail, ensure};
use kharman_domain::proof::{Checkpoint, EventHash, Frontier, PublicKey};
use kharman_domain::stats::Recount;
use kharman_domain::tournament::TournamentId;
use serde::{Deserialize, Serialize};

use super::leaves::Leaves;
use super::tournament_folder::TournamentFolder;

const KEY: &str = "key";
const CHECKPOINT: &str = "checkpoint";
const LEAVES: &str = "leaves";
pub(super) const EXPORTS: &str = "matches.ndjson";
const TOURNAMENTS: &str = "tournaments";
const PROGRESS: &str = "progress.json";

/// No export is smaller, so the length of a list says whether it can fit in the mirror.
pub(super) const SMALLEST_EXPORT: u64 = 1 << 10;

/// Another build may count in another way.
const BUILD: &str = env!("CARGO_PKG_VERSION");

pub(super) struct Mirror {
    folder: PathBuf,
    /// The key that must sign, once it is known.
    pub(super) key: Option<PublicKey>,
    /// The last checkpoint that was found to extend the one before.
    pub(super) kept: Option<Checkpoint>,
    pub(super) leaves: Leaves,
    exports: File,
    pub(super) tournaments: TournamentFolder,
    pub(super) most_bytes: u64,
    pub(super) progress: Progress,
    _lock: File,
}

/// How far the audit has come. It follows from the other files, and only saves reading them again.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Progress {
    build: String,
    /// The tree of the kept checkpoint.
    pub(super) tree: Frontier,
    /// The exports that were judged, their bytes, and the last one's cursor.
    pub(super) matches: u64,
    pub(super) bytes: u64,
    pub(super) cursor: String,
    pub(super) recount: Recount,
    /// The tournaments of which those matches are tables.
    pub(super) named_tournaments: BTreeSet<TournamentId>,
    /// The hash with which each mirrored tournament ended.
    pub(super) tournaments: BTreeMap<TournamentId, EventHash>,
}

impl Mirror {
    pub(super) fn open(
        folder: &Path,
        key: Option<PublicKey>,
        most_bytes: u64,
    ) -> anyhow::Result<Self> {
        let mirror = Self::load(folder, most_bytes).and_then(|mut it| it.check().map(|()| it));
        let mirror =
            mirror.with_context(|| format!("cannot use the mirror {}", folder.display()))?;
        if let (Some(pinned), Some(given)) = (mirror.key, key) {
            ensure!(pinned == given, "--key: this mirror is of the server with the key {pinned}");
        }
        Ok(Self { key: key.or(mirror.key), ..mirror })
    }

    fn load(folder: &Path, most_bytes: u64) -> anyhow::Result<Self> {
        fs::create_dir_all(folder)?;
        let is_mirror = folder.join("lock").exists() || folder.join(KEY).exists();
        let has = |name: &&str| folder.join(name).exists();
        if !is_mirror
            && let Some(name) = [LEAVES, EXPORTS, CHECKPOINT, TOURNAMENTS].into_iter().find(has)
        {
            bail!("it holds a file {name} that no audit wrote; give an empty folder");
        }
        let open = |name| {
            File::options()
                .read(true)
                .write(true)
                .create(true)
                .truncate(false)
                .open(folder.join(name))
        };
        let lock = open("lock")?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => anyhow!("another audit is using it"),
            TryLockError::Error(error) => error.into(),
        })?;
        let progress = fs::read(folder.join(PROGRESS)).ok();
        let progress = progress.and_then(|json| serde_json::from_slice::<Progress>(&json).ok());
        Ok(Self {
            folder: folder.to_owned(),
            key: read(folder, KEY, str::trim)?,
            kept: read(folder, CHECKPOINT, |note| note)?,
            leaves: Leaves(open(LEAVES)?),
            exports: open(EXPORTS)?,
            tournaments: TournamentFolder::open(folder.join(TOURNAMENTS))?,
            most_bytes,
            progress: progress.filter(|it| it.build == BUILD).unwrap_or_default(),
            _lock: lock,
        })
    }

    /// Makes sure that the files go together, so that damage here is never blamed on the server.
    fn check(&mut self) -> anyhow::Result<()> {
        let Some(kept) = &self.kept else {
            ensure!(self.exports.metadata()?.len() == 0, "its {CHECKPOINT} is gone");
            self.progress = Progress::default();
            return Ok(self.leaves.truncate(0)?);
        };
        ensure!(self.key == Some(kept.key()), "its {KEY} did not sign its {CHECKPOINT}");
        ensure!(self.leaves.count()? >= kept.size(), "its {LEAVES} are cut short");
        if self.progress.bytes > self.exports.metadata()?.len()
            || self.progress.matches > kept.size()
        {
            self.progress = Progress::default();
        }
        if !kept.is_of(&self.progress.tree) {
            self.progress.tree = self.leaves.tree(0..kept.size())?;
            ensure!(
                kept.is_of(&self.progress.tree),
                "its {LEAVES} are not those of its {CHECKPOINT}"
            );
        }
        Ok(self.leaves.truncate(kept.size())?)
    }

    pub(super) fn checkpoint(&self) -> anyhow::Result<Checkpoint> {
        self.kept.clone().context("the mirror has no checkpoint")
    }

    pub(super) fn pin(&mut self, key: PublicKey) -> anyhow::Result<()> {
        self.key = Some(key);
        self.replace(KEY, format!("{key}\n").as_bytes())
    }

    /// Moves on to a checkpoint whose leaves have been appended.
    pub(super) fn keep(&mut self, checkpoint: Checkpoint, tree: Frontier) -> anyhow::Result<()> {
        self.leaves.0.sync_data()?;
        self.replace(CHECKPOINT, checkpoint.to_string().as_bytes())?;
        (self.kept, self.progress.tree) = (Some(checkpoint), tree);
        Ok(())
    }

    /// A file for other leaves than the mirror's, which goes when it is dropped.
    pub(super) fn scratch(&self) -> io::Result<Leaves> {
        tempfile::tempfile_in(&self.folder).map(Leaves)
    }

    /// How many more bytes of exports it may hold.
    pub(super) const fn room(&self) -> u64 {
        self.most_bytes.saturating_sub(self.progress.bytes + self.tournaments.bytes)
    }

    pub(super) fn check_room(&self, bytes: u64) -> anyhow::Result<()> {
        let mebibytes = self.most_bytes >> 20;
        ensure!(bytes <= self.room(), "the mirror would pass {mebibytes} MiB; raise --max-mib");
        Ok(())
    }

    /// Writes an export's line after those that were judged.
    pub(super) fn append(&mut self, line: &[u8]) -> anyhow::Result<()> {
        self.check_room(line.len() as u64)?;
        self.exports.seek(SeekFrom::Start(self.progress.bytes))?;
        self.exports.write_all(line).with_context(|| format!("cannot write the mirror's {EXPORTS}"))
    }

    /// Reads the exports from this byte on.
    pub(super) fn exports_from(&self, byte: u64) -> io::Result<BufReader<File>> {
        let mut file = File::open(self.folder.join(EXPORTS))?;
        file.seek(SeekFrom::Start(byte)).map(|_| BufReader::new(file))
    }

    /// The export of the match at `index` in the ledger, if the audit has come that far.
    pub(super) fn export(&self, index: u64) -> anyhow::Result<Option<Vec<u8>>> {
        Ok(self.exports_from(0)?.split(b'\n').nth(index.try_into()?).transpose()?)
    }

    /// Drops what follows the exports that were judged.
    pub(super) fn drop_rest(&mut self) -> io::Result<()> {
        self.exports.set_len(self.progress.bytes)
    }

    pub(super) fn save(&mut self) -> anyhow::Result<()> {
        self.exports.sync_data()?;
        BUILD.clone_into(&mut self.progress.build);
        self.replace(PROGRESS, &serde_json::to_vec(&self.progress)?)
    }

    /// Leaves the old file or the new one, never a part.
    fn replace(&self, name: &str, content: &[u8]) -> anyhow::Result<()> {
        let (draft, path) = (self.folder.join("draft"), self.folder.join(name));
        let write = || {
            let mut file = File::create(&draft)?;
            file.write_all(content)?;
            file.sync_data()?;
            fs::rename(&draft, &path)
        };
        write().with_context(|| format!("cannot write {}", path.display()))
    }
}

/// Reads a small file, if it is there.
fn read<T>(folder: &Path, name: &str, tidy: fn(&str) -> &str) -> anyhow::Result<Option<T>>
where
    T: FromStr<Err: std::error::Error + Send + Sync + 'static>,
{
    let damaged = || format!("its {name} is damaged");
    match fs::read_to_string(folder.join(name)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        text => tidy(&text.with_context(damaged)?).parse().map(Some).with_context(damaged),
    }
}
