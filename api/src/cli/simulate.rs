//! `kharman simulate`.

use std::io::Write;
use std::time::Instant;

use clap::{Args, value_parser};
use kharman_domain::app::Randomness;
use kharman_domain::bot::{Level, Share, Simulation, Tally};
use kharman_domain::game::DealSeed;
use kharman_domain::json::Invalid;
use kharman_domain::registry::{GameId, Options};
use kharman_infra::SystemRandomness;
use rayon::prelude::*;
use serde::Serialize;

use super::verify::any_case;
use super::{matches, progress};

#[derive(Args)]
pub(super) struct Simulate {
    /// The id of the game to play
    #[arg(long)]
    game: GameId,
    /// One level for each seat, split by commas: easy, medium or hard. Seats rotate
    #[arg(long, required = true, value_delimiter = ',', value_name = "LEVELS")]
    #[arg(value_parser = |text: &str| text.trim().parse::<Level>())]
    bots: Vec<Level>,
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

#[derive(Serialize)]
struct Report {
    game: GameId,
    seed: DealSeed,
    matches: u64,
    moves: u64,
    seconds: f64,
    bots: Vec<BotReport>,
    seats: Vec<Share>,
}

#[derive(Serialize)]
struct BotReport {
    level: Level,
    moves: u64,
    #[serde(flatten)]
    share: Share,
}

impl Simulate {
    pub(super) fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let mut random = [0; 32];
        SystemRandomness.fill(&mut random)?;
        let seed = self.seed.unwrap_or(random.into());
        let simulation =
            Simulation::new(self.game, &self.options, self.bots.clone(), seed).map_err(|it| {
                Invalid { field: format!("--{}", it.field.replace("seats", "bots")), ..it }
            })?;
        let threads = self.threads.map_or(0, usize::from);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;

        let start = Instant::now();
        let tally = pool.install(|| self.play(&simulation));
        let seconds = start.elapsed().as_secs_f64();

        let bots = self.bots.iter().zip(tally.moves()).zip(tally.by_bot());
        let report = Report {
            game: self.game,
            seed,
            matches: tally.matches(),
            moves: tally.moves().sum(),
            seconds,
            bots: bots.map(|((&level, moves), share)| BotReport { level, moves, share }).collect(),
            seats: tally.by_seat().take(self.bots.len()).collect(),
        };
        if self.json {
            writeln!(out, "{}", serde_json::to_string(&report)?)?;
        } else {
            report.tabulate(out)?;
        }
        Ok(())
    }

    fn play(&self, simulation: &Simulation) -> Tally {
        // Small enough to share the work evenly, and large enough to hide the cost of sharing.
        let chunk = if self.bots.contains(&Level::Hard) { 1 } else { 128 };
        let bar = progress(Some(self.matches), "the matches");
        let play = |index: u64| {
            let tally = simulation.play(index * chunk..self.matches.min((index + 1) * chunk));
            bar.inc(tally.matches());
            tally
        };
        let chunks = (0..self.matches.div_ceil(chunk)).par_bridge();
        chunks.map(play).reduce(Tally::default, Tally::merge)
    }
}

impl Report {
    fn tabulate(&self, out: &mut impl Write) -> std::io::Result<()> {
        let Self { game, seed, moves, seconds, .. } = self;
        writeln!(out, "{game}: {}, {moves} moves, {seconds:.2} s", matches(self.matches))?;
        writeln!(out, "seed {seed}\n\n{:14}{:>7}   95% interval", "", "wins")?;
        let bots =
            (1..).zip(&self.bots).map(|(n, it)| (format!("bot {n}: {}", it.level), it.share));
        let seats = (0..).zip(&self.seats).map(|(seat, &share)| (format!("seat {seat}"), share));
        for (name, share) in bots.chain(seats) {
            let [wins, low, high] = [share.win_share, share.low, share.high].map(|it| 100.0 * it);
            writeln!(out, "{name:14}{wins:6.1}%   {low:.1} to {high:.1}")?;
        }
        Ok(())
    }
}
