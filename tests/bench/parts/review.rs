//! Reviews of matches between bots: whether they find blunders, whether their chances come true, and
//! what they cost.

use anyhow::Result;
use kharman_domain::registry::GameId;
use kharman_domain::review::Review;

use crate::blunders::{self, BLUNDER, SLIP};
use crate::calibration::{Calibration, Duel, LEVELS, Mean};
use crate::options::Options;
use crate::report::Report;
use crate::report::Target::{AtLeast, AtMost, Under};
use crate::sample::{Sample, float};
use crate::usage::Process;

pub(super) async fn run(options: &Options, report: &mut Report) -> Result<()> {
    for &game in GameId::ALL {
        find_blunders(game, options, report).await?;
        let (mut calibration, mut seconds) = (Calibration::default(), Sample::default());
        for number in 0..options.reviewed {
            let duel = Duel::play(game, number)?;
            let before = Process::this().cpu()?;
            let review = Review::of(&duel.log)?;
            seconds.add(Process::this().cpu()? - before);
            calibration.add(&duel, &review);
            // Lets an interruption through.
            tokio::task::yield_now().await;
        }

        for tenth in calibration.tenths.iter().filter(|tenth| tenth.matches > 0) {
            let (given, matches) = (100.0 * tenth.given.get(), tenth.matches);
            let name = format!("{game}: wins when given {given:.0}%, in {matches} matches");
            report.single(&name, 100.0 * tenth.won.get(), "%");
        }
        let gap = 100.0 * calibration.worst_gap();
        report.single(&format!("{game}: worst tenth"), gap, "points").aim(AtMost(10.0));
        let brier = calibration.brier.get();
        report.single(&format!("{game}: Brier score, second half"), brier, "").aim(Under(0.2));
        report_losses(game.as_str(), calibration.losses, report);
        report_losses(&format!("{game}, between equals"), calibration.even_losses, report);
        report.rounds(&format!("{game}: CPU time of a review"), &seconds, "s").aim(Under(5.0));
    }
    Ok(())
}

/// The review was tuned on matches with lower numbers.
const FIRST_FRESH: u64 = 1000;

async fn find_blunders(game: GameId, options: &Options, report: &mut Report) -> Result<()> {
    let players = options.judged_seats.min((*game.about().players.end()).into());
    let (wanted, mut planted, mut blunders, mut found) = (options.judged, 0, 0, 0);
    let (mut flagged, mut seconds, mut number) = (Vec::new(), Sample::default(), FIRST_FRESH);
    while planted < wanted || flagged.len() < wanted {
        let (log, decisions) = blunders::plant(game, players, number)?;
        let before = Process::this().cpu()?;
        let review = Review::of(&log)?;
        seconds.add(Process::this().cpu()? - before);
        for (decision, item) in decisions.into_iter().zip(review.items) {
            if decision.is_planted && planted < wanted {
                let is_blunder = decision.loss() >= BLUNDER;
                planted += 1;
                blunders += usize::from(is_blunder);
                found += usize::from(is_blunder && item.best.is_some());
            }
            flagged.extend(item.best.map(|best| (decision, best)));
        }
        number += 1;
        tokio::task::yield_now().await;
    }
    let spread = (0..wanted).map(|index| &flagged[index * flagged.len() / wanted]);
    let just = spread.filter(|(it, best)| it.loss_against(*best) >= SLIP || it.loss() >= SLIP);
    let name = format!("{game}: flagged, of {blunders} planted moves that lose 25 points");
    report.single(&name, 100.0 * float(found) / float(blunders), "%").aim(AtLeast(85.0));
    let name = format!("{game}: lose 5 points, of {wanted} flagged moves");
    report.single(&name, 100.0 * float(just.count()) / float(wanted), "%").aim(AtLeast(90.0));
    let name = format!("{game}: CPU time of a review, with planted moves");
    report.rounds(&name, &seconds, "s").aim(Under(5.0));
    Ok(())
}

fn report_losses(title: &str, losses: [Mean; 3], report: &mut Report) {
    let losses = losses.map(|loss| 100.0 * loss.get());
    for (level, loss) in LEVELS.iter().zip(losses) {
        report.single(&format!("{title}: {level}'s loss a move"), loss, "points");
    }
    for ([worse, better], [more, less]) in LEVELS.array_windows().zip(losses.array_windows()) {
        let name = format!("{title}: {better}'s loss ÷ {worse}'s");
        report.single(&name, less / more, "×").aim(Under(1.0));
    }
}
