//! `kharman replay`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use clap::Args;
use kharman_domain::game::{Language, Seat, Viewer};
use kharman_domain::matches::{MatchId, Seq};
use kharman_domain::proof::{self, VerifyError};
use serde_json::Value;

use super::Verdict;
use super::exports::Documents;

#[derive(Args)]
pub(super) struct Replay {
    /// Exports, as `verify` takes them; - reads standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The match to tell, if there are several
    #[arg(long = "match", value_name = "ID")]
    id: Option<MatchId>,
    /// Stop after this event
    #[arg(long, value_name = "SEQ")]
    at: Option<Seq>,
    /// Tell only what this seat saw; by default nothing is hidden
    #[arg(long, value_name = "N")]
    seat: Option<u8>,
    /// The language: en or fa
    #[arg(long, default_value = "en", value_name = "LANG", value_parser = language)]
    lang: Language,
}

impl Replay {
    pub(super) fn run(self, out: &mut impl Write) -> anyhow::Result<Verdict> {
        let log = match proof::verify(&self.export()?, None) {
            Ok(verified) => verified.log,
            Err(VerifyError::Unreadable(cause)) => bail!(cause),
            Err(VerifyError::Invalid(flaw)) => {
                writeln!(out, "invalid: {flaw}")?;
                return Ok(Verdict::Flawed);
            }
        };

        let state = log.fold(None)?;
        let (last, seats) = (state.seq(), state.creation().seats.len());
        let in_log = |at| (Seq::FIRST..=last).contains(&at);
        ensure!(self.at.is_none_or(in_log), "--at: this match has events 1 to {last}");
        let viewer = match self.seat.map(Seat::try_from) {
            None => Viewer::Omniscient,
            Some(Ok(seat)) if seat.index() < seats => Viewer::Seat(seat),
            Some(_) => bail!("--seat: this match has seats 0 to {}", seats - 1),
        };
        for (seq, paragraph) in proof::story(self.lang, &log, viewer, self.at)? {
            writeln!(out, "{seq:>4}  {paragraph}")?;
        }
        Ok(Verdict::Sound)
    }

    /// The export that was asked for, or else the only one.
    fn export(&self) -> anyhow::Result<Value> {
        let (mut documents, mut only) = (Documents::of(&self.files), None);
        while let Some(document) = documents.read()? {
            let export = document.parse().with_context(|| document.source.to_string())?;
            match self.id {
                _ if proof::TournamentExport::is_format_of(&export) => {}
                Some(id) if export["id"] == id.to_string() => return Ok(export),
                Some(_) => {}
                None if only.is_none() => only = Some(export),
                None => bail!("the input holds several matches; choose one with --match ID"),
            }
        }
        only.context("--match: the input does not hold this match")
    }
}

fn language(code: &str) -> serde_json::Result<Language> {
    serde_json::from_value(code.into())
}
