//! A mirror's tournaments: a file for each, which is a draft until it has been found sound.

use std::path::PathBuf;
use std::{fs, io};

use kharman_domain::tournament::TournamentId;

const KEPT: &str = "json";
const DRAFT: &str = "draft";

pub(super) struct TournamentFolder {
    path: PathBuf,
    /// What its files take.
    pub(super) bytes: u64,
}

impl TournamentFolder {
    /// Makes the folder if need be, and clears away the drafts of the last audit.
    pub(super) fn open(path: PathBuf) -> io::Result<Self> {
        fs::create_dir_all(&path)?;
        let mut folder = Self { path, bytes: 0 };
        for id in folder.list(DRAFT)? {
            fs::remove_file(folder.draft(id))?;
        }
        for id in folder.ids()? {
            folder.bytes += fs::metadata(folder.kept(id))?.len();
        }
        Ok(folder)
    }

    /// The tournaments that are kept.
    pub(super) fn ids(&self) -> io::Result<Vec<TournamentId>> {
        self.list(KEPT)
    }

    pub(super) fn kept(&self, id: TournamentId) -> PathBuf {
        self.path.join(format!("{id}.{KEPT}"))
    }

    pub(super) fn draft(&self, id: TournamentId) -> PathBuf {
        self.path.join(format!("{id}.{DRAFT}"))
    }

    pub(super) fn keep(&self, id: TournamentId) -> io::Result<()> {
        fs::rename(self.draft(id), self.kept(id))
    }

    fn list(&self, extension: &str) -> io::Result<Vec<TournamentId>> {
        let id = |name: &str| name.strip_suffix(extension)?.strip_suffix('.')?.parse().ok();
        let ids = fs::read_dir(&self.path)?.map(|file| Ok(file?.file_name().to_str().and_then(id)));
        ids.filter_map(Result::transpose).collect()
    }
}
