//! `kharman review`.

use std::io::Write;

use anyhow::Context;
use clap::Args;
use kharman_domain::game::{Language, Viewer};
use kharman_domain::matches::Log;
use kharman_domain::proof;
use kharman_domain::review::{self, ReviewedMove};

use super::Verdict;
use super::finished::Finished;

/// How many of a match's mistakes are listed again at its end.
const COSTLIEST: usize = 3;

#[derive(Args)]
pub(super) struct Review {
    #[command(flatten)]
    matches: Finished,
    /// Print what the API answers, one line for each match
    #[arg(long)]
    json: bool,
}

impl Review {
    pub(super) fn run(self, out: &mut impl Write) -> anyhow::Result<Verdict> {
        self.matches.for_each(|log| {
            let review = review::Review::of(log)?;
            if self.json {
                Ok(writeln!(out, "{}", serde_json::to_string(&review)?)?)
            } else {
                tell(log, &review.items, out)
            }
        })
    }
}

fn tell(log: &Log, items: &[ReviewedMove], out: &mut impl Write) -> anyhow::Result<()> {
    writeln!(out, "Match {}, with each seat's chance of winning after every move.", log.id)?;
    let mut moves = items.iter().peekable();
    for (seq, paragraph) in proof::story(Language::En, log, Viewer::Omniscient, None)? {
        let Some(item) = moves.next_if(|item| item.seq == seq) else {
            writeln!(out, "{seq:>4}  {paragraph}")?;
            continue;
        };
        let chances: Vec<_> =
            item.win_chances.iter().map(|chance| format!("{:3.0}%", 100.0 * chance)).collect();
        let error = 100.0 * item.win_chances_error;
        writeln!(out, "{seq:>4}  {} ±{error:<2.0}  {paragraph}", chances.join(" "))?;
        if item.best.is_some() {
            writeln!(out, "      ? {}", mistake(log, item)?)?;
        }
    }

    let mut mistakes: Vec<_> = items.iter().filter(|item| item.best.is_some()).collect();
    mistakes.sort_by(|one, other| other.loss.total_cmp(&one.loss));
    let title = if mistakes.is_empty() { "No mistake was found." } else { "The costliest moves:" };
    writeln!(out, "{title}")?;
    for item in mistakes.into_iter().take(COSTLIEST) {
        writeln!(out, "{:>4}  {}", item.seq, mistake(log, item)?)?;
    }
    Ok(())
}

fn mistake(log: &Log, item: &ReviewedMove) -> anyhow::Result<String> {
    let (seat, before) = (item.seat, log.fold(Some(item.seq.previous()))?);
    let (table, best) = before.table().zip(item.best).context("the move is no mistake")?;
    let version = before.creation().rules_version;
    let label = table.view(Viewer::Seat(seat)).tell_move(version, seat, best);
    let [loss, error] = [item.loss, item.loss_error].map(|chance| 100.0 * chance);
    let better = label.in_language(Language::En);
    Ok(format!("Seat {seat} gave away {loss:.1}% ±{error:.1}. Better: {better}"))
}
