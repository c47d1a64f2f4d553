//! Fetching a tournament's export into a file, and judging it there. It may be too large to hold.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::{slice, thread};

use anyhow::{Context, bail, ensure};
use kharman_domain::matches::Status;
use kharman_domain::proof::{
    self, EventHash, Leaf, PublicKey, Scoresheets, TournamentLog, VerifyError,
};
use kharman_domain::tournament::TournamentId;
use rayon::prelude::*;

use crate::cli::exports::{Document, Documents};
use crate::cli::printable;
use crate::cli::remote::{PAUSES, Remote};
use crate::cli::verify::next_batch;
use crate::text::unpacked;

/// More than any tournament has. It bounds what is held of one export.
const MAX_TABLES: usize = 1 << 15;

/// The export of a finished tournament, valid by itself.
pub(super) struct Valid {
    pub(super) head: EventHash,
    pub(super) tables: Vec<Table>,
}

/// How a table's match ended.
pub(super) struct Table {
    pub(super) leaf: Leaf,
    /// A table is public, so one with a result belongs in the ledger.
    pub(super) has_result: bool,
}

/// Writes the export to `file` and returns its size, or stops a byte past `limit`.
pub(super) fn download(
    remote: &Remote,
    id: TournamentId,
    file: &Path,
    limit: u64,
) -> anyhow::Result<u64> {
    let (path, mut pauses) = (format!("/v1/tournaments/{id}/export"), PAUSES.into_iter());
    loop {
        let body = remote.open(&path)?;
        let write = || {
            let mut file = File::create(file)?;
            let size = io::copy(&mut unpacked(body.into_reader())?.take(limit + 1), &mut file)?;
            file.sync_data().map(|()| size)
        };
        match (write(), pauses.next()) {
            (Ok(size), _) => return Ok(size),
            (Err(_), Some(pause)) => thread::sleep(pause),
            (Err(error), None) => bail!("GET {path}: cannot save the answer: {error}"),
        }
    }
}

/// Judges a file as `kharman verify` does. The inner error is a flaw; the outer gives no verdict.
pub(super) fn judge(
    file: &PathBuf,
    id: TournamentId,
    key: PublicKey,
) -> anyhow::Result<Result<Valid, String>> {
    let mut documents = Documents::of(slice::from_ref(file));
    let (mut sheets, mut tables, mut log) = (Scoresheets::default(), Vec::new(), None);
    while let batch @ [_, ..] = &*next_batch(&mut documents)? {
        for part in batch.par_iter().map(|it| judge_part(it, key)).collect::<Vec<_>>() {
            ensure!(log.is_none(), "something follows the export");
            ensure!(tables.len() <= MAX_TABLES, "it has more than {MAX_TABLES} matches");
            match part {
                Ok(Part::Table(table, sheet)) => {
                    tables.push(table);
                    sheets.merge(sheet);
                }
                Ok(Part::Log(whole)) => log = Some(whole),
                Err(VerifyError::Invalid(flaw)) => return Ok(Err(flaw.to_string())),
                Err(VerifyError::Unreadable(cause)) => bail!(printable(cause)),
            }
        }
    }
    let log = log.context("the export is cut short")?;
    let summary = log.view().summary;
    Ok(match log.check_tables(&sheets) {
        Err(flaw) => Err(flaw.to_string()),
        Ok(()) if summary.id != id => Err(format!("it is that of tournament {}", summary.id)),
        Ok(()) if summary.status != Status::Finished => Err("it has no result".to_owned()),
        Ok(()) => Ok(Valid { head: summary.head, tables }),
    })
}

enum Part {
    Table(Table, Scoresheets),
    Log(Box<TournamentLog>),
}

fn judge_part(document: &Document<'_>, key: PublicKey) -> Result<Part, VerifyError> {
    let export = document.parse()?;
    if !document.source.is_table() {
        return Ok(Part::Log(TournamentLog::verify(&export, Some(key))?.into()));
    }
    let verified = proof::verify(&export, Some(key)).map_err(|mut error| {
        if let VerifyError::Invalid(flaw) = &mut error {
            let id = export["id"].as_str().unwrap_or_default();
            (flaw.reason, flaw.seq) = (format!("match {id}: {flaw}"), None);
        }
        error
    })?;
    let last = export["events"].as_array().and_then(|events| events.last());
    let has_result = last.is_some_and(|event| event["data"]["type"] == "match_finished");
    Ok(Part::Table(Table { leaf: Leaf::of(&verified.log), has_result }, Scoresheets::of(&verified)))
}
