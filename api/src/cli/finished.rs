//! The finished matches in some exports, for the commands that analyse them.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{bail, ensure};
use clap::Args;
use kharman_domain::matches::{Log, Match, MatchId, Status};
use kharman_domain::proof::{self, TournamentExport, VerifyError};

use super::Verdict;
use super::exports::Documents;

#[derive(Args)]
pub(super) struct Finished {
    /// Exports, as `verify` takes them; - reads standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Only this match; by default all
    #[arg(long = "match", value_name = "ID")]
    id: Option<MatchId>,
}

impl Finished {
    /// Hands each match to `analyse` once. One that is invalid or has no result is named on
    /// standard error and left out.
    pub(super) fn for_each(
        &self,
        mut analyse: impl FnMut(&Log) -> anyhow::Result<()>,
    ) -> anyhow::Result<Verdict> {
        let (mut documents, mut seen) = (Documents::of(&self.files), HashSet::new());
        let (mut verdict, mut analysed) = (Verdict::Sound, false);
        while let Some(document) = documents.read()? {
            let source = document.source;
            let verified = match document.parse() {
                Ok(export) if self.id.is_some_and(|id| export["id"] != id.to_string()) => continue,
                Ok(export) if TournamentExport::is_format_of(&export) => continue,
                export => export.and_then(|export| proof::verify(&export, None)),
            };
            let log = match verified {
                Ok(verified) => verified.log,
                Err(VerifyError::Unreadable(cause)) => bail!("{source}: {cause}"),
                Err(VerifyError::Invalid(flaw)) => {
                    writeln!(io::stderr(), "{source}: left out as invalid: {flaw}")?;
                    verdict = Verdict::Flawed;
                    continue;
                }
            };
            let state = log.fold(None)?;
            if state.status() != Status::Finished {
                writeln!(io::stderr(), "{source}: left out, since match {} was aborted", log.id)?;
            } else if seen.insert(mark(&state)) {
                analyse(&log)?;
                analysed = true;
            }
        }
        let wanted = self.id.map_or(String::new(), |id| format!(" with the id {id}"));
        ensure!(
            analysed || verdict == Verdict::Flawed,
            "the input holds no finished match{wanted}"
        );
        Ok(verdict)
    }
}

/// The start of the last hash. It tells matches apart, and a million take only some megabytes.
fn mark(state: &Match) -> [u8; 8] {
    state.head().as_bytes().as_chunks().0[0]
}
