//! `kharman verify`.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io::Write;
use std::path::PathBuf;

use anyhow::bail;
use clap::Args;
use kharman_domain::game::Seat;
use kharman_domain::matches::{MatchId, Signatory};
use kharman_domain::proof::{
    self, Claims, EventHash, Leaf, LedgerEntry, PublicKey, Receipt, Scoresheets, TournamentExport,
    TournamentLog, VerifyError,
};
use kharman_domain::tournament::View;
use rayon::prelude::*;
use serde_json::Value;

use super::exports::{Document, Documents, Source};
use super::{Verdict, matches, printable, progress, results};

/// Exports are read this many bytes at a time for each core, which bounds the memory.
pub(super) const BYTES_PER_CORE: usize = 1 << 20;
const MAX_SIGNERS_NAMED: usize = 10;

#[derive(Args)]
pub(super) struct Verify {
    /// One export or many, in a row or as a JSON list, plain or in gzip; - reads standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The hash of an event that you saw, which the files must hold
    #[arg(long, value_name = "HASH", value_parser = any_case::<EventHash>)]
    head: Option<EventHash>,
    /// The public key that must have signed, from the server's /v1/keys
    #[arg(long, value_name = "HEX", value_parser = any_case::<PublicKey>)]
    key: Option<PublicKey>,
    /// Signed receipts, with which the exports of their matches must agree; can be repeated
    #[arg(long = "receipt", value_name = "FILE")]
    receipts: Vec<PathBuf>,
    /// The public key with which a seat must have signed, in every match; can be repeated
    #[arg(long = "seat-key", value_name = "SEAT=HEX", value_parser = seat_key)]
    seat_keys: Vec<(Seat, PublicKey)>,
}

fn seat_key(text: &str) -> Result<(Seat, PublicKey), &'static str> {
    let (seat, key) = text.split_once('=').ok_or("expected SEAT=HEX")?;
    let seat = seat.trim().parse::<u8>().ok().and_then(|it| it.try_into().ok());
    Ok((seat.ok_or("expected a seat from 0 to 4")?, any_case(key)?))
}

/// Reads hex that was typed or pasted.
pub(super) fn any_case<T: std::str::FromStr>(text: &str) -> Result<T, &'static str> {
    text.trim().to_ascii_lowercase().parse().map_err(|_| "expected 64 hex digits")
}

type Receipts = BTreeMap<MatchId, Vec<Receipt>>;

/// What is kept of a document that is valid by itself.
enum Valid {
    Export {
        leaf: Leaf,
        events: usize,
        seeded: bool,
        has_head: bool,
        sheets: Scoresheets,
        signatories: Vec<Signatory>,
    },
    Entry(Box<LedgerEntry>),
    Tournament {
        log: Box<TournamentLog>,
        has_head: bool,
    },
}

/// What all the valid documents add up to.
#[derive(Default)]
struct Totals<'a> {
    claims: Claims<Source<'a>>,
    matches: HashSet<MatchId>,
    /// How many exports were of a match that had come before, and the first of them.
    repeats: Option<(u64, MatchId, Source<'a>)>,
    events: usize,
    seeded: u64,
    /// How many seats had a key, and the first few of them.
    signers: (usize, Vec<(MatchId, Signatory)>),
    entries: u64,
    has_head: bool,
    /// The matches of receipts whose exports have not come yet.
    awaited: BTreeSet<MatchId>,
    /// The tables of the tournament whose log is still to come.
    sheets: Scoresheets,
    tournaments: Vec<View>,
}

impl Verify {
    pub(super) fn run(self, out: &mut impl Write) -> anyhow::Result<Verdict> {
        let Some(receipts) = self.read_receipts(out)? else { return Ok(Verdict::Flawed) };
        let mut totals =
            Totals { awaited: receipts.keys().copied().collect(), ..Totals::default() };
        let mut documents = Documents::of(&self.files);
        let (bar, mut flawed) = (progress(None, "matches checked"), 0);
        while let batch @ [_, ..] = &*next_batch(&mut documents)? {
            let verdicts: Vec<_> = batch.par_iter().map(|it| self.check(it, &receipts)).collect();
            for (&Document { source, .. }, (noun, verdict)) in batch.iter().zip(verdicts) {
                let flaw = match verdict {
                    Ok(valid) => totals.add(valid, source).err(),
                    Err(VerifyError::Invalid(flaw)) => Some(printable(flaw)),
                    Err(VerifyError::Unreadable(cause)) => bail!("{source}: {cause}"),
                };
                if let Some(flaw) = flaw {
                    bar.suspend(|| writeln!(out, "invalid: the {noun} on {source}: {flaw}"))?;
                    flawed += 1;
                }
            }
            bar.inc(batch.len() as u64);
        }
        bar.finish_and_clear();
        if flawed > 0 {
            writeln!(out, "invalid: {flawed} of {}", matches(bar.position()))?;
            return Ok(Verdict::Flawed);
        }
        self.conclude(&totals, out)
    }

    /// The receipts by match, or nothing if one is invalid.
    fn read_receipts(&self, out: &mut impl Write) -> anyhow::Result<Option<Receipts>> {
        let (mut documents, mut receipts) = (Documents::of(&self.receipts), Receipts::new());
        while let Some(document) = documents.read()? {
            let source = document.source;
            match document.parse().and_then(|value| Receipt::verify(&value, self.key)) {
                Ok(receipt) => receipts.entry(receipt.id()).or_default().push(receipt),
                Err(VerifyError::Unreadable(cause)) => bail!("--receipt: {source}: {cause}"),
                Err(VerifyError::Invalid(flaw)) => {
                    writeln!(out, "invalid: the receipt on {source}: {}", printable(flaw))?;
                    return Ok(None);
                }
            }
        }
        Ok(Some(receipts))
    }

    /// What a document is called, and the verdict on it.
    fn check(
        &self,
        document: &Document<'_>,
        receipts: &Receipts,
    ) -> (&'static str, Result<Valid, VerifyError>) {
        match document.parse() {
            Ok(value) if TournamentExport::is_format_of(&value) => {
                ("tournament", self.check_tournament(&value))
            }
            value => ("match", value.and_then(|value| self.check_match(&value, receipts))),
        }
    }

    fn check_tournament(&self, value: &Value) -> Result<Valid, VerifyError> {
        let log = TournamentLog::verify(value, self.key)?;
        let has_head = self.head.is_some_and(|head| log.honours(head));
        Ok(Valid::Tournament { log: log.into(), has_head })
    }

    fn check_match(&self, value: &Value, receipts: &Receipts) -> Result<Valid, VerifyError> {
        if LedgerEntry::is_format_of(value) {
            return Ok(Valid::Entry(LedgerEntry::verify(value, self.key)?.into()));
        }
        let verified = proof::verify(value, self.key)?;
        let log = &verified.log;
        receipts.get(&log.id).into_iter().flatten().try_for_each(|receipt| receipt.check(log))?;
        self.seat_keys.iter().try_for_each(|&(seat, key)| verified.check_seat_key(seat, key))?;
        Ok(Valid::Export {
            signatories: verified.signatories.clone(),
            leaf: Leaf::of(log),
            events: log.records.len(),
            seeded: verified.seeded,
            has_head: self.head.is_some_and(|head| verified.honours(head)),
            sheets: Scoresheets::of(&verified),
        })
    }

    /// Gives the verdict on documents of which none is flawed.
    fn conclude(&self, totals: &Totals<'_>, out: &mut impl Write) -> anyhow::Result<Verdict> {
        if self.head.is_some() && !totals.has_head {
            let flaw = "no event has the hash of --head, so this is not the log you saw";
            writeln!(out, "invalid: {flaw}")?;
            return Ok(Verdict::Flawed);
        }
        if !self.seat_keys.is_empty() && totals.signers.0 == 0 {
            bail!("the files hold no match to check --seat-key against");
        }
        if let Some(id) = totals.awaited.first() {
            bail!("no export is of match {id}, which a receipt is for");
        }
        let signer = match self.key {
            Some(key) => format!("signed by {key}"),
            None => "the signer was not checked (give --key)".to_owned(),
        };
        let Totals { events, seeded, entries, .. } = *totals;
        let exports = totals.matches.len() as u64;
        writeln!(out, "valid: {}, {events} events; {signer}", matches(exports))?;
        if let Some((count, id, source)) = totals.repeats {
            let more = if count > 1 {
                format!(", and {count} exports in all are repeats")
            } else {
                String::new()
            };
            writeln!(out, "note: match {id} comes twice, the second time on {source}{more}")?;
        }
        if seeded > 0 {
            writeln!(
                out,
                "note: {} had a chosen deal, which may have been known",
                matches(seeded)
            )?;
        }
        let (signers, named) = &totals.signers;
        for (id, Signatory { seat, key, signed_moves, moves, .. }) in named {
            let share = format!("{signed_moves} of its {moves} moves");
            writeln!(out, "note: seat {seat} of match {id} signed {share} with {key}")?;
        }
        if *signers > named.len() {
            writeln!(out, "note: {signers} seats in all had a key")?;
        }
        if entries > 0 {
            writeln!(out, "note: a ledger entry proves the place of {}", matches(entries))?;
        }
        totals.tournaments.iter().try_for_each(|tournament| results::tell(tournament, out))?;
        Ok(Verdict::Sound)
    }
}

impl<'a> Totals<'a> {
    /// Fails if the document contradicts an earlier one.
    fn add(&mut self, valid: Valid, source: Source<'a>) -> Result<(), String> {
        let claimed = match valid {
            Valid::Export { leaf, events, seeded, has_head, sheets, signatories } => {
                if self.matches.insert(leaf.id) {
                    let (signers, named) = &mut self.signers;
                    *signers += signatories.len();
                    named.extend(signatories.into_iter().map(|it| (leaf.id, it)));
                    named.truncate(MAX_SIGNERS_NAMED);
                    self.events += events;
                    self.seeded += u64::from(seeded);
                } else {
                    self.repeats.get_or_insert((0, leaf.id, source)).0 += 1;
                }
                if source.is_table() {
                    self.sheets.merge(sheets);
                }
                self.has_head |= has_head;
                self.awaited.remove(&leaf.id);
                self.claims.add_ending(leaf, source)
            }
            Valid::Entry(entry) => {
                self.entries += 1;
                self.claims.add_entry(&entry, source)
            }
            Valid::Tournament { log, has_head } => {
                log.check_tables(&std::mem::take(&mut self.sheets)).map_err(printable)?;
                self.has_head |= has_head;
                let tournament = log.view();
                let (id, head) = (tournament.summary.id, tournament.summary.head);
                self.tournaments.push(tournament);
                self.claims.add_tournament(id, head, source)
            }
        };
        claimed.map_err(|clash| format!("it contradicts {}: {clash}", clash.earlier))
    }
}

pub(super) fn next_batch<'a>(documents: &mut Documents<'a>) -> anyhow::Result<Vec<Document<'a>>> {
    let (mut batch, mut bytes) = (Vec::new(), 0);
    while bytes < BYTES_PER_CORE * rayon::current_num_threads()
        && let Some(document) = documents.read()?
    {
        bytes += size_of::<Document<'_>>() + document.text.len();
        batch.push(document);
    }
    Ok(batch)
}
