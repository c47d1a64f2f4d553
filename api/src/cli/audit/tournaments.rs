//! Mirroring the finished tournaments, and holding the server to those that are known.
//!
//! No ledger signs the list of tournaments. So each audit reads that list whole, and misses in it
//! whatever the mirror holds or a mirrored match names.

use std::collections::{BTreeSet, HashMap};
use std::{fs, mem};

use anyhow::{Context, bail, ensure};
use kharman_domain::matches::Status;
use kharman_domain::proof::EventHash;
use kharman_domain::tournament::TournamentId;
use serde::Deserialize;
use ureq::http::StatusCode;

use super::catch_up;
use super::finding::{Finding, MAX_FAULTS};
use super::mirror::{Mirror, SMALLEST_EXPORT};
use super::tournament_file::{self, Table, Valid};
use crate::cli::progress;
use crate::cli::remote::{Refusal, Remote};

/// The leaves are read once for about this many tables.
const TABLES_AT_ONCE: usize = 1 << 15;

#[derive(Deserialize)]
struct Page {
    items: Vec<Listed>,
    next_cursor: Option<TournamentId>,
}

#[derive(Deserialize)]
struct Listed {
    id: TournamentId,
    status: Status,
    head: EventHash,
}

/// Judges the mirrored tournaments that the progress does not count, and forgets those whose files
/// the auditor has removed.
pub(super) fn recover(mirror: &mut Mirror) -> anyhow::Result<()> {
    let mut counted = mem::take(&mut mirror.progress.tournaments);
    for id in mirror.tournaments.ids()? {
        let head = if let Some(head) = counted.remove(&id) {
            head
        } else {
            let (file, key) = (mirror.tournaments.kept(id), mirror.checkpoint()?.key());
            let valid = tournament_file::judge(&file, id, key).ok().and_then(Result::ok);
            let advice = "remove it, and it is fetched again";
            valid.with_context(|| format!("{} is damaged; {advice}", file.display()))?.head
        };
        mirror.progress.tournaments.insert(id, head);
    }
    Ok(())
}

/// Fails with a [`Finding`] if the server is at fault. Sound tournaments are mirrored even then.
pub(super) fn follow(remote: &Remote, mirror: &mut Mirror) -> anyhow::Result<()> {
    let mut intake = Intake { remote, mirror, drafts: Vec::new(), finding: Finding::default() };
    let listed = intake.read_list();
    let outcome = listed.and(intake.keep_drafts()).and(intake.mirror.save());
    if intake.finding.faults() > 0 { Err(intake.finding.into()) } else { outcome }
}

struct Intake<'a> {
    remote: &'a Remote,
    mirror: &'a mut Mirror,
    /// New exports whose tables have yet to be held against the ledger.
    drafts: Vec<(TournamentId, Valid)>,
    finding: Finding,
}

impl Intake<'_> {
    fn read_list(&mut self) -> anyhow::Result<()> {
        let known = &self.mirror.progress;
        let mut unseen: BTreeSet<_> =
            known.tournaments.keys().chain(&known.named_tournaments).copied().collect();
        let (bar, mut last) = (progress(None, "tournaments"), None);
        loop {
            let cursor = last.map(|id: TournamentId| id.to_string()).unwrap_or_default();
            let page: Page =
                self.remote.json(&format!("/v1/tournaments?limit=200&cursor={cursor}"))?;
            for listed in &page.items {
                let is_in_order = last.replace(listed.id).is_none_or(|last| listed.id < last);
                ensure!(is_in_order, "GET /v1/tournaments: the list is out of order");
                unseen.remove(&listed.id);
                self.take(listed)?;
                if self.finding.faults() >= MAX_FAULTS {
                    return Ok(());
                }
                bar.inc(1);
            }
            let fits = bar.position() <= self.mirror.most_bytes / SMALLEST_EXPORT;
            ensure!(fits, "the server's tournaments cannot fit in the mirror; raise --max-mib");
            if page.items.is_empty() || page.next_cursor.is_none() {
                break;
            }
        }
        for id in unseen.into_iter().take(MAX_FAULTS - self.finding.faults()) {
            let was = if self.is_kept(id) { "was finished" } else { "has a table in the ledger" };
            self.finding.add(self.blame(id, &format!("{was}, and the server does not list it")));
        }
        Ok(())
    }

    fn is_kept(&self, id: TournamentId) -> bool {
        self.mirror.progress.tournaments.contains_key(&id)
    }

    fn take(&mut self, &Listed { id, status, head }: &Listed) -> anyhow::Result<()> {
        let kept = self.mirror.progress.tournaments.get(&id).copied();
        if status != Status::Finished {
            if kept.is_some() {
                let fault = format!("was finished, and is now {}", status.as_str());
                self.finding.add(self.blame(id, &fault));
            }
            return Ok(());
        }
        if kept == Some(head) {
            return Ok(());
        }
        let fault = match self.fetch(id)? {
            Err(fault) => fault,
            Ok(valid) if kept.is_some_and(|kept| kept != valid.head) => {
                "had one ending, and now has another".to_owned()
            }
            Ok(valid) if valid.head != head => {
                "has one ending in the list, and another in its export".to_owned()
            }
            Ok(valid) => {
                self.drafts.push((id, valid));
                let held: usize = self.drafts.iter().map(|(_, it)| 1 + it.tables.len()).sum();
                return if held < TABLES_AT_ONCE { Ok(()) } else { self.keep_drafts() };
            }
        };
        self.finding.add(self.blame(id, &fault));
        Ok(())
    }

    /// Saves a tournament's export as a draft. The inner error is the server's fault.
    fn fetch(&mut self, id: TournamentId) -> anyhow::Result<Result<Valid, String>> {
        let draft = self.mirror.tournaments.draft(id);
        let size = match tournament_file::download(self.remote, id, &draft, self.mirror.room()) {
            Ok(size) => size,
            Err(error) => {
                let is_withheld = |it: &&Refusal| {
                    it.is_damage()
                        || matches!(it.status, StatusCode::NOT_FOUND | StatusCode::CONFLICT)
                };
                let Some(refusal) = error.downcast_ref().filter(is_withheld) else { bail!(error) };
                return Ok(Err(format!("has no export: {refusal}")));
            }
        };
        if let Err(full) = self.mirror.check_room(size) {
            fs::remove_file(&draft)?;
            bail!(full);
        }
        self.mirror.tournaments.bytes += size;
        let verdict = tournament_file::judge(&draft, id, self.mirror.checkpoint()?.key());
        let verdict = verdict.with_context(|| format!("tournament {id}"))?;
        Ok(verdict.map_err(|flaw| format!("has a bad export: {flaw}")))
    }

    /// Mirrors each draft whose tables ended as the ledger says.
    fn keep_drafts(&mut self) -> anyhow::Result<()> {
        let drafts = mem::take(&mut self.drafts);
        if drafts.is_empty() {
            return Ok(());
        }
        // A checkpoint covers every match that finished before it was asked for.
        catch_up(self.remote, self.mirror, |_| {})?;
        let tables = drafts.iter().flat_map(|(_, valid)| &valid.tables);
        let mut places: HashMap<_, _> = tables.map(|table| (table.leaf.id, None)).collect();
        let checkpoint = self.mirror.checkpoint()?;
        for (leaf, index) in self.mirror.leaves.read(0..checkpoint.size())?.zip(0..) {
            let leaf = leaf?;
            places.entry(leaf.id).and_modify(|place| *place = Some((leaf, index)));
        }
        for (id, Valid { head, tables }) in drafts {
            let place = |table: &Table| places.get(&table.leaf.id).copied().flatten();
            let is_amiss =
                |it: &&Table| place(it).map_or(it.has_result, |(leaf, _)| leaf != it.leaf);
            let Some(table) = tables.iter().find(is_amiss) else {
                self.mirror.tournaments.keep(id)?;
                self.mirror.progress.tournaments.insert(id, head);
                continue;
            };
            let blame = |how| self.blame(id, &format!("has match {}, which {how}", table.leaf.id));
            let finding = match place(table) {
                None => blame("is not in the ledger"),
                Some((_, index)) => blame("has another ending in the ledger").with_json(
                    &format!("place-{}-entry", index + 1),
                    &self.mirror.leaves.entry(&checkpoint, index)?,
                )?,
            };
            self.finding.add(finding);
        }
        Ok(())
    }

    /// A fault, with the exports of that tournament that are at hand.
    fn blame(&self, id: TournamentId, fault: &str) -> Finding {
        let files = &self.mirror.tournaments;
        Finding::of(format_args!("tournament {id} {fault}"))
            .with_copy(format!("kept-tournament-{id}.json"), files.kept(id))
            .with_copy(format!("offered-tournament-{id}.json"), files.draft(id))
    }
}
