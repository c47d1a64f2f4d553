//! `FILE.filters`. It promises that `FILE` has every match that passes them, up to its latest.

use std::fs::{File, TryLockError};
use std::io::{self, Seek, Write};
use std::path::Path;

use anyhow::anyhow;

pub(super) struct Record {
    file: File,
    /// The filters of this download.
    filters: String,
}

impl Record {
    /// Opens the record beside `path`, and keeps a second download out.
    pub(super) fn lock(path: &Path, filters: &str) -> anyhow::Result<Self> {
        let mut options = File::options();
        options.read(true).write(true).create(true).truncate(false);
        let file = options.open(path.with_added_extension("filters"))?;
        file.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => anyhow!("another download is writing it"),
            TryLockError::Error(error) => error.into(),
        })?;
        Ok(Self { file, filters: filters.to_owned() })
    }

    /// The filters of earlier downloads; empty if they are not known.
    pub(super) fn kept(&self) -> io::Result<String> {
        io::read_to_string(&self.file).map(|text| text.trim().to_owned())
    }

    pub(super) fn write(&mut self) -> io::Result<()> {
        self.file.set_len(0)?;
        self.file.rewind()?;
        writeln!(self.file, "{}", self.filters)
    }
}
