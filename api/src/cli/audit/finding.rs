//! What a server has done wrong, and the files that show it.

use std::path::{Path, PathBuf};
use std::{fmt, fs};

use anyhow::Context;
use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::cli::printable;

/// An audit gives up after this many bad matches or tournaments.
pub(super) const MAX_FAULTS: usize = 20;

#[derive(Debug, Default)]
pub(super) struct Finding {
    faults: Vec<String>,
    files: Vec<(String, Vec<u8>)>,
    copies: Vec<(String, PathBuf)>,
}

impl Finding {
    pub(super) fn of(fault: impl fmt::Display) -> Self {
        Self { faults: vec![printable(fault)], ..Self::default() }
    }

    /// A fault of the match at `index` in the ledger. People count places from 1.
    pub(super) fn at(index: u64, fault: impl fmt::Display) -> Self {
        Self::of(format_args!("place {}: {fault}", index + 1))
    }

    pub(super) fn with(
        mut self,
        name: impl Into<String>,
        bytes: Option<impl Into<Vec<u8>>>,
    ) -> Self {
        self.files.extend(bytes.map(|bytes| (name.into(), bytes.into())));
        self
    }

    /// Adds a file that may be too large to hold, if it is there.
    pub(super) fn with_copy(mut self, name: String, file: PathBuf) -> Self {
        self.copies.extend(file.exists().then_some((name, file)));
        self
    }

    pub(super) fn with_json(self, name: &str, value: &impl Serialize) -> anyhow::Result<Self> {
        Ok(self.with(format!("{name}.json"), Some(serde_json::to_string_pretty(value)? + "\n")))
    }

    pub(super) fn add(&mut self, other: Self) {
        self.faults.extend(other.faults);
        self.files.extend(other.files);
        self.copies.extend(other.copies);
    }

    pub(super) const fn faults(&self) -> usize {
        self.faults.len()
    }

    /// Writes the files to a folder named after the faults, so that no other finding replaces them.
    pub(super) fn save(&self, mirror: &Path) -> anyhow::Result<PathBuf> {
        let text = self.to_string();
        let folder = mirror.join("evidence").join(hex::encode(&Sha256::digest(&text)[..6]));
        let write = || {
            fs::create_dir_all(&folder)?;
            fs::write(folder.join("finding.txt"), &text)?;
            for (name, file) in &self.copies {
                fs::copy(file, folder.join(name))?;
            }
            self.files.iter().try_for_each(|(name, bytes)| fs::write(folder.join(name), bytes))
        };
        write().with_context(|| format!("cannot write the evidence to {}", folder.display()))?;
        Ok(folder)
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.faults.iter().try_for_each(|fault| writeln!(f, "invalid: {fault}"))
    }
}

impl std::error::Error for Finding {}
