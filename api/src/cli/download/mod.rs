//! `kharman download`.

mod file;
mod filters;

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use clap::Args;

use super::remote::{BulkExport, Remote, Served};
use super::{Verdict, matches, progress};
use file::{ExportFile, cursor_of};
use filters::Filters;

#[derive(Args)]
pub(super) struct Download {
    /// The server's address; it needs no token
    #[arg(long, value_name = "URL")]
    server: String,
    /// The file of exports to make or to bring up to date; a new one that ends in .gz is in gzip
    file: PathBuf,
    /// Add at most this many matches
    #[arg(long, value_name = "N")]
    limit: Option<u64>,
    /// Trust only the certificates in this PEM file, and not the public authorities
    #[arg(long, value_name = "FILE")]
    ca_file: Option<PathBuf>,
    #[command(flatten)]
    filters: Filters,
}

impl Download {
    pub(super) fn run(self, out: &mut impl Write) -> anyhow::Result<Verdict> {
        let (remote, query) =
            (Remote::new(&self.server, self.ca_file.as_deref())?, self.filters.query());
        let name = self.file.display();
        let mut file = ExportFile::open(&self.file, &query)
            .with_context(|| format!("cannot go on from {name}"))?;
        let before = file.matches();
        let wanted = self.limit.unwrap_or(u64::MAX);
        let mut bulk = BulkExport::new(&remote, &query, file.cursor().to_string(), wanted);
        // What has come is kept even if the rest fails.
        let fetched = fetch(&mut bulk, &mut file);
        let all = file.matches();
        file.close().with_context(|| format!("cannot write {name}"))?;
        let verdict = fetched.with_context(|| format!("{name} stops at {}", matches(all)))?;
        writeln!(out, "{name} holds {}, {} new", matches(all), all - before)?;
        Ok(verdict)
    }
}

fn fetch(bulk: &mut BulkExport<'_>, file: &mut ExportFile) -> anyhow::Result<Verdict> {
    let (bar, mut verdict) = (progress(None, "matches downloaded"), Verdict::Sound);
    while let Some(served) = bulk.read()? {
        match served {
            Served::Line(line) => {
                let cursor =
                    cursor_of(&line).context("the server sent a line that is no export")?;
                ensure!(cursor > file.cursor(), "the server sent a match out of order");
                file.append(&line, cursor)?;
                bar.inc(1);
            }
            Served::Damaged => {
                let (next, what) = (file.matches() + 1, "a match that the server cannot read");
                bar.suspend(|| writeln!(io::stderr(), "left out before match {next}: {what}"))?;
                verdict = Verdict::Flawed;
            }
            Served::Disowned => bail!(
                "the server does not have the file's latest match, so it is another server or was \
                 restored from a backup; download into a new file"
            ),
        }
    }
    Ok(verdict)
}
