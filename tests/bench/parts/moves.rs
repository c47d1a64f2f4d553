//! Whole matches of Orchard over the network, on a fresh server and database in every round.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use clap::ValueEnum;

use crate::client::{BareTable, Connection, Delivery, Heat, KharmanTable, Pace, race};
use crate::command::scratch;
use crate::options::Options;
use crate::peers;
use crate::postgres::Cluster;
use crate::report::Report;
use crate::report::Target::{AtLeast, Under};
use crate::sample::Sample;
use crate::server::{Server, sqlite_in};
use crate::usage::Process;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub(crate) enum Contender {
    Sqlite,
    Bare,
    Keyed,
    Streaming,
    PeerMemory,
    PeerFiles,
    Postgres,
    BarePostgres,
}

use Contender::{Bare, BarePostgres, Keyed, PeerFiles, PeerMemory, Postgres, Sqlite, Streaming};

impl Contender {
    const fn name(self) -> &'static str {
        match self {
            Sqlite => "Kharman on SQLite",
            Bare => "bare route on SQLite",
            Keyed => "Kharman on SQLite, a retry key with each move",
            Streaming => "Kharman on SQLite, both seats streaming",
            PeerMemory => "boardgame.io in memory",
            PeerFiles => "boardgame.io on flat files",
            Postgres => "Kharman on PostgreSQL",
            BarePostgres => "bare route on PostgreSQL",
        }
    }

    async fn race(self, options: &Options) -> Result<Pace> {
        let folder = scratch()?;
        let cluster = match self {
            Postgres | BarePostgres => Some(Cluster::start().await?),
            _ => None,
        };
        let url = cluster.as_ref().map_or_else(|| sqlite_in(folder.path()), |it| it.url.clone());
        let postmaster = cluster.as_ref().map(|it| it.postmaster);
        let pace = match self {
            Sqlite | Postgres => on_kharman(options, &url, postmaster, Delivery::Answered).await,
            Keyed => on_kharman(options, &url, postmaster, Delivery::Keyed).await,
            Streaming => on_kharman(options, &url, postmaster, Delivery::Streamed).await,
            Bare | BarePostgres => on_bare_route(options, &url, postmaster).await,
            PeerMemory => peers::boardgame_io(options, None).await,
            PeerFiles => peers::boardgame_io(options, Some(folder.path())).await,
        };
        if let Some(cluster) = cluster {
            cluster.stop().await?;
        }
        pace
    }
}

pub(super) async fn on_kharman(
    options: &Options,
    database: &str,
    postmaster: Option<Process>,
    delivery: Delivery,
) -> Result<Pace> {
    let server = Server::kharman(database).await?;
    let heat = Heat { server: server.process, postmaster, client: Process::this() };
    let pace =
        race(options, heat, async || KharmanTable::lay(server.address, delivery).await).await?;
    server.stop().await.map(|()| pace)
}

async fn on_bare_route(
    options: &Options,
    database: &str,
    postmaster: Option<Process>,
) -> Result<Pace> {
    let server = Server::bare(database).await?;
    let heat = Heat { server: server.process, postmaster, client: Process::this() };
    race(options, heat, async || Connection::open(server.address).await.map(BareTable)).await
}

struct Figure(&'static str, &'static str, fn(&Pace) -> f64);

const RATE: Figure = Figure("moves", "/s", |it| it.moves_per_second);
const P99: Figure = Figure("p99", "ms", |it| it.p99);
const FIGURES: [Figure; 6] = [
    RATE,
    Figure("p50", "ms", |it| it.p50),
    P99,
    Figure("server and database CPU a move", "µs", |it| it.server_micros),
    Figure("client CPU a move", "µs", |it| it.client_micros),
    Figure("server's peak memory", "MB", |it| it.peak_memory),
];

pub(super) async fn run(options: &Options, report: &mut Report) -> Result<()> {
    let mut paces = BTreeMap::<Contender, Vec<Pace>>::new();
    for round in 1..=options.rounds {
        for contender in options.contenders() {
            let name = contender.name();
            let pace = contender.race(options).await.context(name)?;
            eprintln!("round {round}: {name}: {:.0} moves a second", pace.moves_per_second);
            paces.entry(contender).or_default().push(pace);
        }
    }
    for (contender, paces) in &paces {
        for Figure(figure, unit, of) in FIGURES {
            let sample = paces.iter().map(of).collect();
            report.rounds(&format!("{}: {figure}", contender.name()), &sample, unit);
        }
    }
    for (Figure(figure, _, of), ours, theirs, target) in [
        (RATE, Sqlite, PeerMemory, Some(AtLeast(4.0))),
        (RATE, Sqlite, PeerFiles, Some(AtLeast(10.0))),
        (RATE, Sqlite, Bare, Some(AtLeast(0.65))),
        (P99, Sqlite, PeerMemory, Some(Under(0.5))),
        (RATE, Keyed, PeerMemory, None),
        (RATE, Streaming, PeerMemory, None),
        (RATE, Postgres, PeerMemory, Some(AtLeast(4.0))),
        (RATE, Postgres, BarePostgres, None),
    ] {
        let sample = |contender| Some(paces.get(&contender)?.iter().map(of).collect::<Sample>());
        if let (Some(this), Some(that)) = (sample(ours), sample(theirs)) {
            let measure = format!("{figure}: {} ÷ {}", ours.name(), theirs.name());
            let row = report.ratio(&measure, &this, &that);
            if let Some(target) = target {
                row.aim(target);
            }
        }
    }
    Ok(())
}
