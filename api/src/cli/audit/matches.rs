//! Judging the export of every match in the ledger, and mirroring it.

use std::io::ErrorKind;
use std::ops::ControlFlow;
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{iter, thread};

use anyhow::{Context, bail};
use kharman_domain::json;
use kharman_domain::proof::{self, Leaf, PublicKey, VerifyError};
use kharman_domain::stats::{Contribution, Recount};
use kharman_domain::tournament::TournamentId;
use rayon::prelude::*;

use super::finding::{Finding, MAX_FAULTS};
use super::mirror::{EXPORTS, Mirror};
use crate::cli::remote::{BulkExport, Remote, Served, read_line};
use crate::cli::verify::BYTES_PER_CORE;
use crate::cli::{printable, progress};

const SAVE_EVERY: Duration = Duration::from_secs(10);

/// An export that is valid by itself.
struct Valid {
    leaf: Leaf,
    cursor: String,
    contribution: Contribution,
    tournament: Option<TournamentId>,
}

/// Takes in the exports that an earlier audit mirrored, but did not live to count.
pub(super) fn recover(mirror: &mut Mirror) -> anyhow::Result<()> {
    let Some(kept) = mirror.kept.clone() else { return Ok(()) };
    let mut file = mirror.exports_from(mirror.progress.bytes)?;
    let lines = iter::from_fn(|| match read_line(&mut file) {
        Err(error) if error.kind() == ErrorKind::UnexpectedEof => None,
        line => line.map(|line| (!line.is_empty()).then_some(line)).transpose(),
    });
    let bar = progress(None, "mirrored matches counted");
    for batch in batches(lines, |line| line.as_ref().ok().map(Vec::len)) {
        let batch = batch.into_iter().collect::<Result<Vec<_>, _>>()?;
        let verdicts: Vec<_> = batch.par_iter().map(|line| judge(line, kept.key())).collect();
        for (line, verdict) in batch.iter().zip(verdicts) {
            let (index, leaf) =
                (mirror.progress.matches, mirror.leaves.get(mirror.progress.matches));
            let valid = verdict.ok().filter(|it| leaf.is_ok_and(|leaf| leaf == it.leaf));
            let advice = "cut the file short before that line, and the rest is fetched again";
            let damaged =
                || format!("line {} of the mirror's {EXPORTS} is damaged; {advice}", index + 1);
            count(mirror, valid.with_context(damaged)?, line);
        }
        bar.inc(batch.len() as u64);
    }
    Ok(mirror.drop_rest()?)
}

/// Fetches and judges the matches up to the kept checkpoint. Those after a bad one are judged but
/// not mirrored, so the next audit begins at the bad one and finds it mended or not.
pub(super) fn follow(
    remote: &Remote,
    mirror: &mut Mirror,
    observe: impl FnMut(&Recount),
) -> anyhow::Result<()> {
    let (checkpoint, next) = (mirror.checkpoint()?, mirror.progress.matches);
    let (cursor, wanted) = (mirror.progress.cursor.clone(), checkpoint.size() - next);
    let mut intake = Intake { mirror, observe, next, finding: Finding::default() };
    let outcome = thread::scope(|scope| {
        // The next batch is on its way while this one is judged.
        let (sender, receiver) = mpsc::sync_channel(0);
        scope.spawn(move || {
            let mut download = BulkExport::new(remote, "rules_version=all", cursor, wanted);
            let size = |served: &anyhow::Result<Served>| match served {
                Ok(Served::Line(line)) => Some(line.len()),
                _ => None,
            };
            for batch in batches(iter::from_fn(|| download.read().transpose()), size) {
                let has_failed = batch.last().is_some_and(Result::is_err);
                if sender.send(batch).is_err() || has_failed {
                    break;
                }
            }
        });
        intake.take_all(receiver)
    });
    if intake.finding.faults() > 0 { Err(intake.finding.into()) } else { outcome }
}

/// Holds what the server sends against the leaves of the kept checkpoint.
struct Intake<'a, F> {
    mirror: &'a mut Mirror,
    observe: F,
    /// The index of the leaf whose export is due.
    next: u64,
    finding: Finding,
}

impl<F: FnMut(&Recount)> Intake<'_, F> {
    fn take_all(
        &mut self,
        batches: mpsc::Receiver<Vec<anyhow::Result<Served>>>,
    ) -> anyhow::Result<()> {
        let checkpoint = self.mirror.checkpoint()?;
        let bar = progress(Some(checkpoint.size() - self.next), "the new matches");
        let mut saved = Instant::now();
        for batch in batches {
            let judge = |served: &anyhow::Result<Served>| match served {
                Ok(Served::Line(line)) => Some(judge(line, checkpoint.key())),
                _ => None,
            };
            let verdicts: Vec<_> = batch.par_iter().map(judge).collect();
            for (served, verdict) in batch.into_iter().zip(verdicts) {
                if self.take(&served?, verdict)?.is_break() || self.finding.faults() == MAX_FAULTS {
                    return Ok(());
                }
                self.next += 1;
                bar.inc(1);
            }
            if saved.elapsed() > SAVE_EVERY {
                self.mirror.save()?;
                saved = Instant::now();
            }
        }
        if self.next < checkpoint.size() {
            _ = self.blame("is missing: the bulk export ends before it", None)?;
        }
        Ok(())
    }

    /// Breaks when the bulk export is out of step with the ledger.
    fn take(
        &mut self,
        served: &Served,
        verdict: Option<Result<Valid, VerifyError>>,
    ) -> anyhow::Result<ControlFlow<()>> {
        let leaf = self.mirror.leaves.get(self.next)?;
        let (Served::Line(line), Some(verdict)) = (served, verdict) else {
            if matches!(served, Served::Damaged) {
                return self.blame("is missing: the server says that it is damaged", None);
            }
            let fault = "is missing: the server refuses the cursor of the match before it";
            return self.blame(fault, None).map(|_| ControlFlow::Break(()));
        };
        match verdict {
            Err(VerifyError::Unreadable(cause)) => {
                bail!("place {}: {}", self.next + 1, printable(cause))
            }
            Err(VerifyError::Invalid(flaw)) => {
                self.blame(&format!("has a bad export: {flaw}"), Some(line))
            }
            Ok(Valid { leaf: other, .. }) if other.id != leaf.id => {
                let fault = format!("is missing: the bulk export has match {} there", other.id);
                self.blame(&fault, None).map(|_| ControlFlow::Break(()))
            }
            Ok(_) if leaf.head.as_bytes() == &[0; 32] => {
                self.blame("was damaged when it entered the ledger, which has no hash of it", None)
            }
            Ok(valid) if valid.leaf != leaf => {
                self.blame("has one ending in the ledger, and another in its export", Some(line))
            }
            Ok(valid) => {
                if self.finding.faults() == 0 {
                    self.mirror.append(line)?;
                    count(self.mirror, valid, line);
                    (self.observe)(&self.mirror.progress.recount);
                }
                Ok(ControlFlow::Continue(()))
            }
        }
    }

    /// Notes a fault of the match that is due.
    fn blame(&mut self, fault: &str, export: Option<&[u8]>) -> anyhow::Result<ControlFlow<()>> {
        let (checkpoint, leaves) = (self.mirror.checkpoint()?, &mut self.mirror.leaves);
        let (id, place) = (leaves.get(self.next)?.id, self.next + 1);
        let finding = Finding::at(self.next, format_args!("match {id} {fault}"))
            .with(format!("place-{place}-export.json"), export)
            .with_json(&format!("place-{place}-entry"), &leaves.entry(&checkpoint, self.next)?)?;
        self.finding.add(finding);
        Ok(ControlFlow::Continue(()))
    }
}

fn judge(line: &[u8], key: PublicKey) -> Result<Valid, VerifyError> {
    let unreadable = |cause: &dyn std::fmt::Display| VerifyError::Unreadable(cause.to_string());
    let export =
        json::parse(line).map_err(|error| unreadable(&format_args!("bad JSON: {error}")))?;
    let log = proof::verify(&export, Some(key))?.log;
    let cursor =
        export["cursor"].as_str().ok_or_else(|| unreadable(&"the export has no cursor"))?;
    let contribution = Contribution::of(&log)?;
    let tournament =
        export["events"][0]["data"]["tournament"].as_str().and_then(|id| id.parse().ok());
    Ok(Valid { leaf: Leaf::of(&log), cursor: cursor.to_owned(), contribution, tournament })
}

/// Counts an export whose line is in the mirror.
fn count(mirror: &mut Mirror, valid: Valid, line: &[u8]) {
    let progress = &mut mirror.progress;
    progress.matches += 1;
    progress.bytes += line.len() as u64;
    progress.cursor = valid.cursor;
    progress.recount.add(valid.contribution);
    progress.named_tournaments.extend(valid.tournament);
}

/// Groups items by their bytes, which bounds the memory. One without a size ends its batch.
fn batches<T>(
    mut items: impl Iterator<Item = T>,
    size: impl Fn(&T) -> Option<usize>,
) -> impl Iterator<Item = Vec<T>> {
    iter::from_fn(move || {
        let (mut batch, mut room) =
            (Vec::new(), Some(BYTES_PER_CORE * rayon::current_num_threads()));
        while let Some(left) = room
            && let Some(item) = items.next()
        {
            room = size(&item).and_then(|size| left.checked_sub(size + size_of::<T>()));
            batch.push(item);
        }
        (!batch.is_empty()).then_some(batch)
    })
}
