//! Whole matches over the network, on a fresh server and database in every round.

use std::path::Path;

use anyhow::{Context, Result};
use clap::ValueEnum;
use kharman_domain::registry::GameId;

use crate::client::{Following, Pace, Play, STREAM, Way, race};
use crate::command::scratch;
use crate::database::{Database, Engine};
use crate::document::Document;
use crate::options::{Build, Options};
use crate::peers::{self, Peer};
use crate::report::Report;
use crate::report::Target::{self, AtLeast, AtMost, Under};
use crate::sample::Sample;
use crate::server::{COUNTING, Server};

/// Each plays Orchard on SQLite, with retry keys and every seat's stream, unless it says otherwise.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Contender {
    /// The mover's stream leaves their own move out, so each seat gets one message, as from a peer
    NoEcho,
    /// Colyseus in memory
    Colyseus,
    /// Colyseus, with each move committed to SQLite
    ColyseusDurable,
    /// boardgame.io in memory
    BoardgameIo,
    /// The floor, with no echo
    FloorNoEcho,
    /// The least that a server can do with the same rules, chain, views and durability
    Floor,
    /// With the echo, like all below
    Sqlite,
    /// On PostgreSQL
    Postgres,
    /// Rated matches on the server's own deals, which pay for statistics and ratings too
    Unseeded,
    /// Keyflower with four seats
    Keyflower,
    /// Each seat long-polls for its changes
    Polling,
    /// A whole turn in each request
    Turns,
}

use Contender::{
    BoardgameIo, Colyseus, ColyseusDurable, Floor, FloorNoEcho, Keyflower, NoEcho, Polling,
    Postgres, Sqlite, Turns, Unseeded,
};

enum Host {
    Kharman(Engine, Way),
    Floor(Way),
    Peer(Peer),
}

impl Contender {
    fn describe(self) -> (&'static str, Host) {
        let usual = Way::USUAL;
        let no_echo = Way { following: Following::StreamWithoutEcho, ..usual };
        let sqlite = |way| Host::Kharman(Engine::Sqlite, way);
        match self {
            NoEcho => ("SQLite, no echo", sqlite(no_echo)),
            Colyseus => ("Colyseus in memory", Host::Peer(Peer::Colyseus)),
            ColyseusDurable => ("Colyseus durable", Host::Peer(Peer::DurableColyseus)),
            BoardgameIo => ("boardgame.io in memory", Host::Peer(Peer::BoardgameIo)),
            FloorNoEcho => ("the floor, no echo", Host::Floor(no_echo)),
            Floor => ("the floor", Host::Floor(usual)),
            Sqlite => ("SQLite", sqlite(usual)),
            Postgres => ("PostgreSQL", Host::Kharman(Engine::Postgres, usual)),
            Unseeded => ("unseeded", sqlite(Way { play: Play::Unseeded, ..usual })),
            Keyflower => {
                ("Keyflower for four", sqlite(Way { game: GameId::Keyflower, seats: 4, ..usual }))
            }
            Polling => ("long polls", sqlite(Way { following: Following::LongPoll, ..usual })),
            Turns => ("whole turns (unlike work)", sqlite(Way { play: Play::Turns, ..usual })),
        }
    }

    /// Peers and the floor race once, beside this build. Release 0.2 cannot leave out the echo.
    async fn is_open_to(self, build: Build<'_>) -> Result<bool> {
        let (name, Host::Kharman(_, way)) = self.describe() else { return Ok(!build.is_other) };
        if way.following != Following::StreamWithoutEcho {
            return Ok(true);
        }
        let document = Document::of(build.path).await?;
        let is_open = document.find("GET", STREAM).is_some_and(|stream| stream.takes("client"));
        if !is_open {
            println!("Left out, since the build does not know `client`: {}", build.name(name));
        }
        Ok(is_open)
    }

    async fn race(self, build: Build<'_>, options: &Options) -> Result<Pace> {
        match self.describe().1 {
            Host::Peer(peer) => peers::race(peer, options).await,
            Host::Floor(way) => {
                let folder = scratch()?;
                race(options, &[Server::floor(folder.path()).await?], None, way).await
            }
            Host::Kharman(engine, way) => {
                let database = Database::empty(engine).await?;
                let pace = on_kharman(options, build.path, &database, way).await?;
                let bytes_a_move =
                    database.bytes()?.zip(pace.moves).map(|(all, moves)| all / moves);
                database.remove().await.map(|()| Pace { bytes_a_move, ..pace })
            }
        }
    }
}

pub(super) async fn on_kharman(
    options: &Options,
    binary: &Path,
    database: &Database,
    way: Way,
) -> Result<Pace> {
    let server = Server::serve(binary, &database.url(), &COUNTING).await?;
    let pace = race(options, std::slice::from_ref(&server), database.postmaster(), way).await?;
    server.stop().await.map(|()| pace)
}

#[derive(Clone, Copy)]
pub(super) struct Figure(&'static str, &'static str, fn(&Pace) -> Option<f64>);

pub(super) const RATE: Figure = Figure("moves", "/s", |it| Some(it.moves_per_second));
pub(super) const P99: Figure = Figure("p99", "ms", |it| Some(it.p99));
pub(super) const CPU: Figure =
    Figure("server and database CPU a move", "µs", |it| Some(it.server_micros));
const STATES: Figure = Figure("states on feeds a move", "", |it| it.states_a_move);
const FIGURES: [Figure; 8] = [
    RATE,
    Figure("p50", "ms", |it| Some(it.p50)),
    P99,
    CPU,
    Figure("client CPU a move", "µs", |it| Some(it.client_micros)),
    Figure("server's peak memory", "MB", |it| Some(it.peak_memory)),
    Figure("disk a move", "B", |it| it.bytes_a_move),
    STATES,
];

/// The rounds of one row.
pub(super) struct Series {
    pub(super) name: String,
    paces: Vec<Pace>,
}

impl Series {
    pub(super) fn new(name: String) -> Self {
        Self { name, paces: Vec::new() }
    }

    pub(super) fn add(&mut self, pace: Result<Pace>) -> Result<()> {
        let pace = self.paces.push_mut(pace.with_context(|| self.name.clone())?);
        let (rate, micros) = (pace.moves_per_second, pace.server_micros);
        let (round, name) = (self.paces.len(), &self.name);
        eprintln!("round {round}: {name}: {rate:.0} moves a second, {micros:.0} µs a move");
        Ok(())
    }

    pub(super) fn report(&self, figures: &[Figure], report: &mut Report) {
        for &figure @ Figure(name, unit, _) in figures {
            let sample = self.sample(figure);
            if sample.len() > 0 {
                report.rounds(&format!("{}: {name}", self.name), &sample, unit);
            }
        }
    }

    pub(super) fn compare(
        &self,
        (figure, other): (Figure, &Self),
        target: Option<Target>,
        report: &mut Report,
    ) {
        let measure = format!("{}: {} ÷ {}", figure.0, self.name, other.name);
        let row = report.ratio(&measure, &self.sample(figure), &other.sample(figure));
        if let Some(target) = target {
            row.aim(target);
        }
    }

    fn sample(&self, Figure(.., of): Figure) -> Sample {
        self.paces.iter().filter_map(of).collect()
    }
}

/// How one row must do against another.
const RATIOS: [(Figure, Contender, Contender, Option<Target>); 11] = [
    (RATE, NoEcho, Colyseus, Some(AtLeast(1.5))),
    (RATE, NoEcho, ColyseusDurable, Some(AtLeast(2.0))),
    (RATE, NoEcho, BoardgameIo, Some(AtLeast(4.0))),
    (RATE, NoEcho, FloorNoEcho, None),
    (RATE, Sqlite, Floor, Some(AtLeast(0.7))),
    (CPU, Sqlite, Floor, None),
    (RATE, Unseeded, Sqlite, None),
    (P99, NoEcho, Colyseus, Some(Under(1.0))),
    (P99, NoEcho, ColyseusDurable, Some(Under(1.0))),
    (P99, NoEcho, BoardgameIo, Some(Under(1.0))),
    (P99, Sqlite, Colyseus, None),
];
/// How much faster a row must be than with the other build, if that is release 0.2.
const LEADS: [(Contender, f64); 5] =
    [(Sqlite, 1.7), (Postgres, 1.4), (Unseeded, 1.7), (Keyflower, 1.5), (Polling, 1.5)];

pub(super) async fn run(options: &Options, report: &mut Report) -> Result<()> {
    let mut rows = Vec::new();
    for contender in options.contenders() {
        for build in options.builds() {
            if contender.is_open_to(build).await? {
                rows.push((contender, build, Series::new(build.name(contender.describe().0))));
            }
        }
    }
    for _ in 0..options.rounds {
        for (contender, build, series) in &mut rows {
            series.add(contender.race(*build, options).await)?;
        }
    }

    for (.., series) in &rows {
        series.report(&FIGURES, report);
    }
    let find = |wanted, is_other| {
        rows.iter().find(|row| (row.0, row.1.is_other) == (wanted, is_other)).map(|row| &row.2)
    };
    for (figure, ours, theirs, target) in RATIOS {
        if let Some((ours, theirs)) = find(ours, false).zip(find(theirs, false)) {
            ours.compare((figure, theirs), target, report);
        }
    }
    for (contender, lead) in LEADS {
        if let Some((ours, theirs)) = find(contender, false).zip(find(contender, true)) {
            ours.compare((RATE, theirs), Some(AtLeast(lead)), report);
        }
    }
    // A server that ignored `client` would otherwise pass for one that has no echo.
    if let Some((without, with)) = find(NoEcho, false).zip(find(Sqlite, false)) {
        without.compare((STATES, with), Some(AtMost(0.6)), report);
    }
    Ok(())
}
