//! `kharman download`.

mod file;
mod filters;
mod record;

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use clap::Args;
use kharman_domain::app::BulkCursor;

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
        // What has come is kept even if the rest fails.
        let fetched = fetch(&remote, &query, wanted, &mut file);
        let all = file.matches();
        let is_whole = fetched.is_ok() && all - before < wanted;
        file.close(is_whole).with_context(|| format!("cannot write {name}"))?;
        let verdict = fetched.with_context(|| format!("{name} stops at {}", matches(all)))?;
        writeln!(out, "{name} holds {}, {} new", matches(all), all - before)?;
        Ok(verdict)
    }
}

const DISOWNED: &str = "the server does not have the file's latest match, so it is another server \
                        or was restored from a backup; download into a new file";

fn fetch(
    remote: &Remote,
    query: &str,
    wanted: u64,
    file: &mut ExportFile,
) -> anyhow::Result<Verdict> {
    let after =
        |cursor: BulkCursor, count| BulkExport::new(remote, query, cursor.to_string(), count);
    let (mut last, count) = if file.may_have_gaps() {
        ensure!(!matches!(after(file.cursor(), 1).read()?, Some(Served::Disowned)), DISOWNED);
        (BulkCursor::default(), u64::MAX)
    } else {
        (file.cursor(), wanted)
    };
    let (mut bulk, goal) = (after(last, count), file.matches().saturating_add(wanted));
    let (bar, mut verdict) = (progress(None, "matches downloaded"), Verdict::Sound);
    while file.matches() < goal
        && let Some(served) = bulk.read()?
    {
        match served {
            Served::Line(line) => {
                let cursor =
                    cursor_of(&line).context("the server sent a line that is no export")?;
                ensure!(cursor > last, "the server sent a match out of order");
                file.add(&line, cursor)?;
                last = cursor;
                bar.inc(1);
            }
            Served::Damaged => {
                let (next, what) = (file.matches() + 1, "a match that the server cannot read");
                bar.suspend(|| writeln!(io::stderr(), "left out before match {next}: {what}"))?;
                verdict = Verdict::Flawed;
            }
            Served::Disowned => bail!(DISOWNED),
        }
    }
    Ok(verdict)
}
