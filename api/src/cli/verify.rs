//! `kharman verify`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{bail, ensure};
use clap::Args;
use kharman_domain::proof::{EventHash, PublicKey, VerifyError};
use rayon::prelude::*;

use super::exports::{Document, Documents};
use super::{Verdict, matches, progress};

/// Exports are read this many bytes at a time for each core, which bounds the memory.
const BYTES_PER_CORE: usize = 1 << 20;

#[derive(Args)]
pub(super) struct Verify {
    /// One export, or NDJSON of many; - reads standard input
    file: PathBuf,
    /// The hash of an event that you saw, which the file must hold
    #[arg(long, value_name = "HASH", value_parser = any_case::<EventHash>)]
    head: Option<EventHash>,
    /// The public key that must have signed, from the server's /v1/keys
    #[arg(long, value_name = "HEX", value_parser = any_case::<PublicKey>)]
    key: Option<PublicKey>,
}

/// Reads hex that was typed or pasted.
pub(super) fn any_case<T: std::str::FromStr>(text: &str) -> Result<T, &'static str> {
    text.trim().to_ascii_lowercase().parse().map_err(|_| "expected 64 hex digits")
}

impl Verify {
    pub(super) fn run(self, out: &mut impl Write) -> anyhow::Result<Verdict> {
        let mut documents = Documents::open(&self.file)?;
        let bar = progress(None, "matches checked");
        let (mut events, mut seeded, mut flawed, mut head_found) = (0, 0, 0, self.head.is_none());
        while let batch @ [_, ..] = &*next_batch(&mut documents)? {
            let check = |document: &Document| {
                let verified = document.verify(self.key)?;
                let honours = self.head.is_some_and(|head| verified.honours(head));
                Ok((verified.log.records.len(), verified.seeded, honours))
            };
            let verdicts: Vec<_> = batch.par_iter().map(check).collect();
            for (Document { line, .. }, verdict) in batch.iter().zip(verdicts) {
                match verdict {
                    Ok((length, is_seeded, honours)) => {
                        seeded += u64::from(is_seeded);
                        events += length;
                        head_found |= honours;
                    }
                    Err(VerifyError::Invalid(flaw)) => {
                        bar.suspend(|| writeln!(out, "invalid: the match on line {line}: {flaw}"))?;
                        flawed += 1;
                    }
                    Err(VerifyError::Unreadable(cause)) => bail!("line {line}: {cause}"),
                }
            }
            bar.inc(batch.len() as u64);
        }
        bar.finish_and_clear();
        ensure!(bar.position() > 0, "the input is empty");

        let checked = matches(bar.position());
        if flawed > 0 {
            writeln!(out, "invalid: {flawed} of {checked}")?;
        } else if !head_found {
            writeln!(
                out,
                "invalid: no event has the hash of --head, so this is not the log you saw"
            )?;
        } else {
            let signer = match self.key {
                Some(key) => format!("signed by {key}"),
                None => "the signer was not checked (give --key)".to_owned(),
            };
            writeln!(out, "valid: {checked}, {events} events; {signer}")?;
            if seeded > 0 {
                writeln!(
                    out,
                    "note: {} had a chosen deal, which may have been known",
                    matches(seeded)
                )?;
            }
            return Ok(Verdict::Sound);
        }
        Ok(Verdict::Flawed)
    }
}

fn next_batch(documents: &mut Documents) -> anyhow::Result<Vec<Document>> {
    let (mut batch, mut bytes) = (Vec::new(), 0);
    while bytes < BYTES_PER_CORE * rayon::current_num_threads()
        && let Some(document) = documents.read()?
    {
        bytes += size_of::<Document>() + document.text.len();
        batch.push(document);
    }
    Ok(batch)
}
