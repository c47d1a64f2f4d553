//! `kharman simulate`.

use std::fmt;
use std::io::Write;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Context;
use clap::{Args, value_parser};
use indicatif::ProgressBar;
use kharman_domain::app::Randomness;
use kharman_domain::bot::{Entrant, Level, Series, Share, Tally};
use kharman_domain::game::{DealSeed, RulesVersion};
use kharman_domain::json::Invalid;
use kharman_domain::registry::{GameId, Options, Ruleset};
use kharman_infra::SystemRandomness;
use serde::Serialize;

use super::exec::Program;
use super::verify::any_case;
use super::{matches, progress};

#[derive(Args)]
pub(super) struct Simulate {
    /// The id of the game to play
    #[arg(long)]
    game: GameId,
    /// One bot for each seat, split by commas: easy, medium, hard or exec:COMMAND. Seats rotate
    #[arg(long, required = true, value_delimiter = ',', value_name = "BOTS", value_parser = bot)]
    bots: Vec<Bot>,
    /// The edition of the rules; by default the newest
    #[arg(long, value_name = "N")]
    rules_version: Option<RulesVersion>,
    /// How many seconds an exec: bot may take for one move
    #[arg(long, default_value_t = 10, value_name = "SECONDS")]
    #[arg(value_parser = value_parser!(u64).range(1..=86_400))]
    move_timeout: u64,
    /// How many matches to play
    #[arg(long, default_value_t = 1000, value_name = "N")]
    #[arg(value_parser = value_parser!(u64).range(1..=1_000_000_000))]
    matches: u64,
    /// 64 hex digits; the same seed gives the same matches on any number of threads
    #[arg(long, value_name = "HEX", value_parser = any_case::<DealSeed>)]
    seed: Option<DealSeed>,
    /// The game's options, as a JSON object
    #[arg(long, value_name = "JSON", default_value = "{}", value_parser = options)]
    options: Options,
    /// How many threads to use; by default one for each core
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Print JSON instead of a table
    #[arg(long)]
    json: bool,
}

fn options(text: &str) -> serde_json::Result<Options> {
    serde_json::from_str(text)
}

/// A house bot, or a program of the user's.
#[derive(Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Bot {
    Level(Level),
    Command(String),
}

fn bot(text: &str) -> Result<Bot, String> {
    match text.trim().strip_prefix("exec:") {
        Some("") => Err("exec: needs a command, as in exec:./bot".to_owned()),
        Some(command) => Ok(Bot::Command(command.to_owned())),
        None => text.trim().parse().map(Bot::Level).map_err(|levels| {
            format!("{levels}; a program is exec:COMMAND, with no comma in the command")
        }),
    }
}

impl fmt::Display for Bot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Level(level) => level.fmt(f),
            Self::Command(_) => f.write_str("exec"),
        }
    }
}

#[derive(Serialize)]
struct Report {
    game: GameId,
    rules_version: RulesVersion,
    seed: DealSeed,
    matches: u64,
    moves: u64,
    seconds: f64,
    bots: Vec<BotReport>,
    seats: Vec<Share>,
    mean_best: f64,
    mean_worst: f64,
}

#[derive(Serialize)]
struct BotReport {
    #[serde(flatten)]
    bot: Bot,
    moves: u64,
    #[serde(flatten)]
    share: Share,
}

impl Simulate {
    pub(super) fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let mut random = [0; 32];
        SystemRandomness.fill(&mut random)?;
        let seed = self.seed.unwrap_or(random.into());
        let rules_version = self.rules_version.unwrap_or(self.game.about().newest_edition());
        let rules = Ruleset::new(self.game, rules_version, self.bots.len(), &self.options);
        let series = Series::new(rules.map_err(as_flag)?, seed);
        let threads = self.threads.map_or(0, usize::from);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;

        let start = Instant::now();
        let (next, bar) = (AtomicU64::new(0), progress(Some(self.matches), "the matches"));
        let tallies = pool.broadcast(|_| self.play(&series, &next, &bar));
        drop(bar);
        let tallies: anyhow::Result<Vec<_>> = tallies.into_iter().collect();
        let tallies = tallies.with_context(|| format!("seed {seed}"))?;
        let tally = tallies.into_iter().fold(Tally::default(), Tally::merge);
        let seconds = start.elapsed().as_secs_f64();

        let bots = self.bots.iter().cloned().zip(tally.moves()).zip(tally.by_bot());
        let report = Report {
            game: self.game,
            rules_version,
            seed,
            matches: tally.matches(),
            moves: tally.moves().sum(),
            seconds,
            bots: bots.map(|((bot, moves), share)| BotReport { bot, moves, share }).collect(),
            seats: tally.by_seat().take(self.bots.len()).collect(),
            mean_best: tally.mean_best(),
            mean_worst: tally.mean_worst(),
        };
        if self.json {
            writeln!(out, "{}", serde_json::to_string(&report)?)?;
        } else {
            report.tabulate(out)?;
        }
        Ok(())
    }

    /// One thread's work: it plays the `next` matches until none is left. A failure leaves none.
    fn play(&self, series: &Series, next: &AtomicU64, bar: &ProgressBar) -> anyhow::Result<Tally> {
        // Small enough to share the work evenly, and large enough to hide the cost of sharing.
        let is_quick = |bot: &Bot| matches!(bot, Bot::Level(Level::Easy | Level::Medium));
        let chunk = if self.bots.iter().all(is_quick) { 128 } else { 1 };
        let stop = || next.store(self.matches, Relaxed);
        let entrants: anyhow::Result<Vec<_>> = self.bots.iter().map(|it| self.enter(it)).collect();
        let (mut entrants, mut tally) = (entrants.inspect_err(|_| stop())?, Tally::default());
        while let first = next.fetch_add(chunk, Relaxed)
            && first < self.matches
        {
            let played = series.play(first..self.matches.min(first + chunk), &mut entrants);
            let played = played.inspect_err(|_| stop())?;
            bar.inc(played.matches());
            tally = tally.merge(played);
        }
        Ok(tally)
    }

    fn enter(&self, bot: &Bot) -> anyhow::Result<Entrant> {
        Ok(match bot {
            Bot::Level(level) => Entrant::House(*level),
            Bot::Command(command) => {
                let program = Program::start(command, Duration::from_secs(self.move_timeout));
                let program = program.with_context(|| format!("cannot start `{command}`"))?;
                Entrant::Guest(Box::new(program))
            }
        })
    }
}

/// Blames the flag that stands for a field of a match's terms.
fn as_flag(Invalid { field, reason }: Invalid) -> Invalid {
    let flag = match field.as_str() {
        "seats" => "bots",
        "rules_version" => "rules-version",
        other => other,
    };
    Invalid::new(format!("--{flag}"), reason)
}

impl Report {
    fn tabulate(&self, out: &mut impl Write) -> std::io::Result<()> {
        let Self { game, seed, moves, seconds, .. } = self;
        writeln!(out, "{game}: {}, {moves} moves, {seconds:.2} s", matches(self.matches))?;
        writeln!(out, "seed {seed}\n\n{:14}{:>7}   95% interval", "", "wins")?;
        let bots = (1..).zip(&self.bots).map(|(n, it)| (format!("bot {n}: {}", it.bot), it.share));
        let seats = (0..).zip(&self.seats).map(|(seat, &share)| (format!("seat {seat}"), share));
        for (name, share) in bots.chain(seats) {
            let [wins, low, high] = [share.win_share, share.low, share.high].map(|it| 100.0 * it);
            writeln!(out, "{name:14}{wins:6.1}%   {low:.1} to {high:.1}")?;
        }
        writeln!(out, "\nmean scores: best {:.1}, worst {:.1}", self.mean_best, self.mean_worst)
    }
}
