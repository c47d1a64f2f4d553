//! `kharman decisions`.

use std::io::{BufWriter, Write};

use clap::Args;
use kharman_domain::decision::Decision;

use super::Verdict;
use super::finished::Finished;

#[derive(Args)]
pub(super) struct Decisions {
    #[command(flatten)]
    matches: Finished,
}

impl Decisions {
    pub(super) fn run(self, out: &mut impl Write) -> anyhow::Result<Verdict> {
        let mut out = BufWriter::with_capacity(1 << 16, out);
        let verdict = self.matches.for_each(|log| {
            for decision in Decision::all(log)? {
                writeln!(out, "{}", serde_json::to_string(&decision)?)?;
            }
            Ok(())
        })?;
        out.flush()?;
        Ok(verdict)
    }
}
