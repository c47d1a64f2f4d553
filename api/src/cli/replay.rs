//! `kharman replay`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use clap::Args;
use kharman_domain::game::{Seat, Viewer};
use kharman_domain::matches::Seq;
use kharman_domain::proof::{self, VerifyError};

use super::Verdict;
use super::exports::Documents;

#[derive(Args)]
pub(super) struct Replay {
    /// One export; - reads standard input
    file: PathBuf,
    /// Stop after this event
    #[arg(long, value_name = "SEQ")]
    at: Option<Seq>,
    /// Tell only what this seat saw; by default nothing is hidden
    #[arg(long, value_name = "N")]
    seat: Option<u8>,
}

impl Replay {
    pub(super) fn run(self, out: &mut impl Write) -> anyhow::Result<Verdict> {
        let mut documents = Documents::open(&self.file)?;
        let document = documents.read()?.context("the input is empty")?;
        ensure!(
            documents.read()?.is_none(),
            "this file holds several matches; give one line of it"
        );
        let log = match document.verify(None) {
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
        for (seq, paragraph) in proof::story(&log, viewer, self.at)? {
            writeln!(out, "{seq:>4}  {paragraph}")?;
        }
        Ok(Verdict::Sound)
    }
}
