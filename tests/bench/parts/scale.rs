//! The same work on a small database and on a large one, in turn.

use std::io;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use kharman_domain::registry::GameId;

use super::moves::on_kharman;
use crate::archive::{Archive, Length, Member};
use crate::client::{Connection, Delivery};
use crate::command::{self, kharman};
use crate::options::Options;
use crate::report::Report;
use crate::report::Target::AtMost;
use crate::sample::{Sample, float, millis_since};
use crate::script;
use crate::server::Server;

/// How much worse the large database may do. It is also what counts as linear, and as flat.
const TOLERANCE: f64 = 1.25;
const STARTS_PER_ROUND: usize = 5;
const READS: [&str; 7] = [
    "/v1/matches",
    "/v1/matches?game=orchard&status=playing",
    "/v1/matches?game=villagers",
    "/v1/matches?player=ID",
    "/v1/matches?my_turn=true&limit=20",
    "/v1/stats/orchard",
    "/v1/leaderboards/orchard",
];

/// One database, and what each measure has cost on it.
struct Size {
    archive: Archive,
    matches: usize,
    finished: usize,
    reader: Member,
    costs: Vec<(String, &'static str, Sample)>,
}

pub(super) async fn run(options: &Options, report: &mut Report) -> Result<()> {
    let mut sizes = [Size::fill(options.small).await?, Size::fill(options.large).await?];
    for _ in 0..options.passes {
        // Rebuilding comes first, because it also counts the statistics of the new databases.
        for verb in ["rebuild", "audit"] {
            for size in &mut sizes {
                size.maintain(verb).await?;
            }
        }
        for size in &mut sizes {
            size.export().await?;
        }
    }
    for _ in 0..options.rounds {
        for _ in 0..STARTS_PER_ROUND {
            for size in &mut sizes {
                size.start_up().await?;
            }
        }
        read(&mut sizes, options.requests).await?;
    }
    let [mut small, mut large] = sizes;
    for _ in 0..options.rounds {
        // A race adds a thousand matches or so, which only the large database can take unchanged.
        let copy = small.archive.copy()?;
        small.race(options, &copy.url()).await?;
        large.race(options, &large.archive.url()).await?;
    }

    for ((measure, unit, few), (.., many)) in small.costs.iter().zip(&large.costs) {
        report.rounds(&format!("{measure}, {} matches", small.matches), few, unit);
        report.rounds(&format!("{measure}, {} matches", large.matches), many, unit);
        report.ratio(&format!("{measure}, large ÷ small"), many, few).aim(AtMost(TOLERANCE));
    }
    Ok(())
}

/// Times listings and statistics, changing between the databases after every request.
async fn read(sizes: &mut [Size; 2], requests: usize) -> Result<()> {
    let mut servers = Vec::new();
    for size in &*sizes {
        let server = Server::kharman(&size.archive.url()).await?;
        servers.push((Connection::open(server.address).await?, server));
    }
    for route in READS {
        let mut millis = [Sample::default(), Sample::default()];
        for side in [0, 1].repeat(requests) {
            let Member { id, token } = &sizes[side].reader;
            let (path, start) = (route.replace("ID", &id.to_string()), Instant::now());
            servers[side].0.get(path, Some(token)).await?;
            millis[side].add(millis_since(start));
        }
        for (size, millis) in sizes.iter_mut().zip(millis) {
            size.note(route, millis.median(), "ms");
        }
    }
    for (connection, server) in servers {
        drop(connection);
        server.stop().await?;
    }
    Ok(())
}

impl Size {
    /// Matches of Orchard for two, of which one in a hundred is still being played.
    async fn fill(matches: usize) -> Result<Self> {
        let (start, mut archive) = (Instant::now(), Archive::new()?);
        let (rules, live) = (script::rules(GameId::Orchard, 2)?, matches.div_ceil(100));
        // The live ones are the oldest, which is the hard case for a listing that wants them.
        let oldest = archive.add(live, &rules, Length::Moves(20)).await?;
        let finished = archive.add(matches - live, &rules, Length::Whole).await?;
        let reader = oldest.first().context("no match was stored")?.creator.clone();
        eprintln!("stored {matches} matches in {:.0} s", start.elapsed().as_secs_f64());
        Ok(Self { archive, matches, finished: finished.len(), reader, costs: Vec::new() })
    }

    async fn maintain(&mut self, verb: &str) -> Result<()> {
        let run = command::run(kharman(verb).args(["--database-url", &self.archive.url()])).await?;
        let saw_all = run.output.contains(&format!(" {} match", self.matches));
        ensure!(saw_all, "there are {} matches, but {verb} said {}", self.matches, run.output);
        self.note_pass(verb, run.seconds, run.peak_memory);
        Ok(())
    }

    async fn export(&mut self) -> Result<()> {
        let server = Server::kharman(&self.archive.url()).await?;
        let (path, start) = (format!("/v1/exports?limit={}", self.matches), Instant::now());
        let lines =
            Connection::open(server.address).await?.download(&path, &mut io::sink()).await?;
        ensure!(lines == self.finished, "{lines} of {} matches were exported", self.finished);
        self.note_pass("export", start.elapsed().as_secs_f64(), server.process.peak_memory()?);
        server.stop().await
    }

    async fn start_up(&mut self) -> Result<()> {
        let start = Instant::now();
        let server = Server::kharman(&self.archive.url()).await?;
        Connection::open(server.address).await?.get("/readyz", None).await?;
        self.note("start-up until ready", millis_since(start), "ms");
        server.stop().await
    }

    async fn race(&mut self, options: &Options, database: &str) -> Result<()> {
        let pace = on_kharman(options, database, None, Delivery::Answered).await?;
        self.note("time for 1000 moves", 1e6 / pace.moves_per_second, "ms");
        Ok(())
    }

    fn note_pass(&mut self, name: &str, seconds: f64, peak_memory: f64) {
        eprintln!("{name} of {} matches: {seconds:.1} s", self.matches);
        self.note(&format!("{name}: time a match"), 1e6 * seconds / float(self.matches), "µs");
        self.note(&format!("{name}: peak memory"), peak_memory, "MB");
    }

    fn note(&mut self, measure: &str, cost: f64, unit: &'static str) {
        match self.costs.iter_mut().find(|(name, ..)| name == measure) {
            Some((.., sample)) => sample.add(cost),
            None => self.costs.push((measure.to_owned(), unit, Sample::from_iter([cost]))),
        }
    }
}
