//! `kharman simulate` with `easy` bots, against OpenSpiel's random playouts.

use anyhow::Result;
use kharman_domain::registry::{GameId, Ruleset};
use serde::Deserialize;

use crate::command::{self, kharman};
use crate::options::Options;
use crate::report::Report;
use crate::report::Target::AtLeast;
use crate::sample::Sample;
use crate::{peers, script};

/// The matches of the trial run that tells how many fit the time.
const TRIAL: f64 = 1000.0;

#[derive(Deserialize)]
struct Outcome {
    moves: f64,
    seconds: f64,
}

struct Entry {
    rules: Ruleset,
    matches: f64,
    /// Millions of moves a second, on one thread and on two.
    rates: [Sample; 2],
}

pub(super) async fn run(options: &Options, report: &mut Report) -> Result<()> {
    let mut entries = Vec::new();
    for &game in GameId::ALL {
        let rules = script::rules(game, options.seats)?;
        let trial = simulate(&rules, TRIAL, 1).await?;
        let matches = TRIAL * options.playout_seconds.as_secs_f64() / trial.seconds;
        entries.push(Entry { rules, matches, rates: Default::default() });
    }
    let mut hearts = Sample::default();
    for _ in 0..options.rounds {
        hearts.add(peers::open_spiel(options.playout_seconds).await? / 1e6);
        for Entry { rules, matches, rates } in &mut entries {
            for (threads, rates) in (1..).zip(rates) {
                let outcome = simulate(rules, *matches * f64::from(threads), threads).await?;
                rates.add(outcome.moves / outcome.seconds / 1e6);
            }
        }
    }

    report.rounds("OpenSpiel's Hearts: actions", &hearts, "million/s");
    for Entry { rules, rates: [one, two], .. } in &entries {
        let name = format!("{} for {}", rules.game(), rules.players());
        let lead = if rules.game() == GameId::Orchard { 3.0 } else { 1.0 };
        report.rounds(&format!("{name}: moves on one thread"), one, "million/s");
        report.rounds(&format!("{name}: moves on two threads"), two, "million/s");
        report.ratio(&format!("{name}: one thread ÷ Hearts"), one, &hearts).aim(AtLeast(lead));
        report.ratio(&format!("{name}: two threads ÷ one"), two, one).aim(AtLeast(1.8));
    }
    Ok(())
}

async fn simulate(rules: &Ruleset, matches: f64, threads: u8) -> Result<Outcome> {
    let bots = vec!["easy"; rules.players().into()].join(",");
    let mut simulate = kharman("simulate");
    simulate.args(["--json", "--game", rules.game().as_str(), "--bots", &bots]);
    simulate.arg(format!("--rules-version={}", rules.version()));
    simulate.args([format!("--matches={}", matches.ceil()), format!("--threads={threads}")]);
    Ok(serde_json::from_str(&command::run(&mut simulate).await?.output)?)
}
