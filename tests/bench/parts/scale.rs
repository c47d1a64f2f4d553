//! The same work on a small database and on a large one, in turn.

use std::io;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use kharman_domain::registry::GameId;

use super::moves::on_kharman;
use crate::archive::Club;
use crate::client::{Connection, Member, Way, text_field};
use crate::command::{self, binary, kharman};
use crate::database::{Database, Engine};
use crate::options::Options;
use crate::report::Report;
use crate::report::Target::AtMost;
use crate::sample::{Sample, float, millis_since};
use crate::script;
use crate::server::Server;

/// How much worse the large database may do. It is also what counts as linear, and as flat.
const TOLERANCE: f64 = 1.25;
const STARTS_PER_ROUND: usize = 5;
const READS: [&str; 11] = [
    "/v1/matches",
    "/v1/matches?game=orchard&status=playing",
    "/v1/matches?game=villagers",
    "/v1/matches?player=ID",
    "/v1/matches?my_turn=true&limit=20",
    "/v1/stats/orchard?rules_version=1",
    "/v1/leaderboards/orchard",
    "/v1/players/me/changes",
    "/v1/players/me/changes?cursor=CURSOR",
    "/v1/ledger/inclusion?match=MATCH",
    "/v1/ledger/consistency?from=THIRD",
];

/// One database, and what each measure has cost on it.
struct Size {
    database: Database,
    matches: usize,
    finished: Vec<String>,
    reader: Member,
    costs: Vec<(String, &'static str, Sample)>,
}

pub(super) async fn run(options: &Options, report: &mut Report) -> Result<()> {
    for engine in options.engines() {
        compare(engine, options, report).await?;
    }
    Ok(())
}

async fn compare(engine: Engine, options: &Options, report: &mut Report) -> Result<()> {
    let mut sizes =
        [Size::fill(engine, options.small).await?, Size::fill(engine, options.large).await?];
    for _ in 0..options.passes {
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
    // These come last, because each adds a thousand matches or so.
    for _ in 0..options.rounds {
        for size in &mut sizes {
            size.race(options).await?;
        }
    }

    let [small, large] = sizes;
    for ((measure, unit, few), (.., many)) in small.costs.iter().zip(&large.costs) {
        let measure = format!("{engine}: {measure}");
        report.rounds(&format!("{measure}, {} matches", small.matches), few, unit);
        report.rounds(&format!("{measure}, {} matches", large.matches), many, unit);
        report.ratio(&format!("{measure}, large ÷ small"), many, few).aim(AtMost(TOLERANCE));
    }
    small.database.remove().await?;
    large.database.remove().await
}

/// Times each read, changing between the databases after every request.
async fn read(sizes: &mut [Size; 2], requests: usize) -> Result<()> {
    let (mut servers, mut cursors) = (Vec::new(), Vec::new());
    for size in &*sizes {
        let server = Server::kharman(&size.database.url()).await?;
        let mut connection = Connection::open(server.address).await?;
        let changes = connection.get("/v1/players/me/changes", Some(&size.reader.token)).await?;
        cursors.push(text_field(changes, "cursor")?);
        servers.push((connection, server));
    }
    for route in READS {
        let mut millis = [Sample::default(), Sample::default()];
        for (number, side) in [0, 1].repeat(requests).into_iter().enumerate() {
            let Size { reader: Member { id, token }, finished, .. } = &sizes[side];
            let path = route
                .replace("ID", id)
                .replace("CURSOR", &cursors[side])
                .replace("MATCH", &finished[number * finished.len() / (2 * requests)])
                .replace("THIRD", &(finished.len() / 3).to_string());
            let start = Instant::now();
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
    async fn fill(engine: Engine, matches: usize) -> Result<Self> {
        let (start, database) = (Instant::now(), Database::empty(engine).await?);
        let (rules, live) = (script::rules(GameId::Orchard, 2)?, matches.div_ceil(100));
        let server = Server::kharman(&database.url()).await?;
        let club = Club::of(&server, matches).await?;
        // The live ones are the oldest, which is the hard case for a listing that wants them.
        let oldest = club.begin(live, &rules, 20).await?;
        let finished = club.make_history(matches - live).await?;
        let reader = oldest.first().context("no match was stored")?.creator.clone();
        server.settle().await?;
        server.stop().await?;
        database.rest().await?;
        eprintln!("stored {matches} matches in {:.0} s", start.elapsed().as_secs_f64());
        Ok(Self { database, matches, finished, reader, costs: Vec::new() })
    }

    async fn maintain(&mut self, verb: &str) -> Result<()> {
        let run =
            command::run(kharman(verb).args(["--database-url", &self.database.url()])).await?;
        let saw_all = run.output.contains(&format!(" {} match", self.matches));
        ensure!(saw_all, "there are {} matches, but {verb} said {}", self.matches, run.output);
        self.note_pass(verb, run.seconds, run.peak_memory);
        Ok(())
    }

    async fn export(&mut self) -> Result<()> {
        let server = Server::kharman(&self.database.url()).await?;
        let (path, start) =
            (format!("/v1/exports?rules_version=1&limit={}", self.matches), Instant::now());
        let lines =
            Connection::open(server.address).await?.download(&path, &mut io::sink()).await?;
        let finished = self.finished.len();
        ensure!(lines == finished, "{lines} of {finished} matches were exported");
        self.note_pass("export", start.elapsed().as_secs_f64(), server.process.peak_memory()?);
        server.stop().await
    }

    async fn start_up(&mut self) -> Result<()> {
        let start = Instant::now();
        let server = Server::kharman(&self.database.url()).await?;
        Connection::open(server.address).await?.get("/readyz", None).await?;
        self.note("start-up until ready", millis_since(start), "ms");
        server.stop().await
    }

    async fn race(&mut self, options: &Options) -> Result<()> {
        let pace = on_kharman(options, binary(), &self.database, Way::USUAL).await?;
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
