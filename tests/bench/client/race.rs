//! Many matches at once for a fixed time, each sending its next move when the last is done.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use futures_util::TryStreamExt;
use futures_util::stream::FuturesUnordered;
use tokio::time::{sleep_until, timeout};

use super::laps::{Laps, StartingLine};
use super::table::{Table, Way};
use crate::options::Options;
use crate::sample::{Sample, float};
use crate::script::{self, Length, Script};
use crate::server::Server;
use crate::usage::Process;

/// How long the head starts, and the moves under way at the end, may take.
const OVERTIME: Duration = Duration::from_mins(2);
/// How many different deals are played.
const DEALS: usize = 256;

/// The processes that work in one race.
pub(crate) struct Heat {
    pub(crate) servers: Vec<Process>,
    pub(crate) postmaster: Option<Process>,
    pub(crate) client: Process,
}

impl Heat {
    /// The CPU seconds so far of the servers with their database, and of the client.
    pub(crate) fn cpu(&self) -> Result<[f64; 2]> {
        let database = self.postmaster.map(Process::family_cpu).transpose()?;
        Ok([self.sum(Process::cpu)? + database.unwrap_or_default(), self.client.cpu()?])
    }

    pub(crate) fn pace(&self, millis: &Sample, time: Duration, cpu: [[f64; 2]; 2]) -> Result<Pace> {
        ensure!(millis.len() > 0, "no move was made in the measured time; raise --seconds");
        let ([before, after], moves) = (cpu, float(millis.len()));
        let [server_micros, client_micros] =
            [0, 1].map(|it| 1e6 * (after[it] - before[it]) / moves);
        Ok(Pace {
            moves_per_second: moves / time.as_secs_f64(),
            p50: millis.percentile(50),
            p99: millis.percentile(99),
            server_micros,
            client_micros,
            peak_memory: self.sum(Process::peak_memory)?,
            ..Pace::default()
        })
    }

    fn sum(&self, used: fn(Process) -> Result<f64>) -> Result<f64> {
        self.servers.iter().copied().map(used).sum()
    }
}

/// How one race went.
#[derive(Default)]
pub(crate) struct Pace {
    pub(crate) moves_per_second: f64,
    pub(crate) p50: f64,
    pub(crate) p99: f64,
    /// CPU time for each move, matches' creation included.
    pub(crate) server_micros: f64,
    pub(crate) client_micros: f64,
    pub(crate) peak_memory: f64,
    /// All moves, those of the warm-up too. A peer's client does not count them.
    pub(crate) moves: Option<f64>,
    /// How many states the players' feeds brought for each move.
    pub(crate) states_a_move: Option<f64>,
    pub(crate) bytes_a_move: Option<f64>,
}

/// Plays matches on `nodes`, which take the tables in turn.
pub(crate) async fn race(
    options: &Options,
    nodes: &[Server],
    postmaster: Option<Process>,
    way: Way,
) -> Result<Pace> {
    let servers = nodes.iter().map(|node| node.process).collect();
    let heat = Heat { servers, postmaster, client: Process::this() };
    let rules = script::rules(way.game, way.seats)?;
    let scripts = Script::several(DEALS, &rules, Length::Whole)?;
    let mut tables = Vec::new();
    for number in 0..options.in_flight {
        let addresses = nodes.iter().map(|node| node.address).cycle().skip(number);
        tables.push(Table::lay(addresses, &rules, way).await?);
    }
    let line = StartingLine::new(options);

    let play = async |(number, mut table): (usize, Table)| {
        // Each table starts at another stage of its match, or a short race would time only openings.
        let mut laps = Laps::new(&line, scripts[0].moves.len() * number / options.in_flight);
        for script in scripts.iter().cycle().skip(number).step_by(options.in_flight) {
            table.play(script, &mut laps).await?;
            if laps.is_time_up() {
                break;
            }
        }
        anyhow::Ok((laps, table.states_fed()))
    };
    let playing: FuturesUnordered<_> = tables.into_iter().enumerate().map(play).collect();
    let playing = async {
        let patience = options.warm_up + options.seconds + OVERTIME;
        timeout(patience, playing.try_collect::<Vec<_>>()).await.context("a match is stuck")?
    };
    let reading_cpu = async {
        let window = line.wait().await;
        sleep_until(window.start.into()).await;
        let before = heat.cpu()?;
        sleep_until(window.end.into()).await;
        Ok([before, heat.cpu()?])
    };
    let (played, cpu) = tokio::try_join!(playing, reading_cpu)?;
    let moves = float(played.iter().map(|(laps, _)| laps.moves).sum());
    let states = float(played.iter().map(|(_, states)| states).sum());
    let millis = played.into_iter().flat_map(|(laps, _)| laps.millis).collect();
    let pace = heat.pace(&millis, options.seconds, cpu)?;
    Ok(Pace { moves: Some(moves), states_a_move: Some(states / moves), ..pace })
}
