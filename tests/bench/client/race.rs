//! Many matches at once for a fixed time, each sending its next move when the last is done.

use std::ops::Range;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use futures_util::TryStreamExt;
use futures_util::stream::FuturesUnordered;
use kharman_domain::registry::GameId;
use tokio::time::{sleep_until, timeout_at};

use crate::options::Options;
use crate::sample::{Sample, float};
use crate::script::Script;
use crate::usage::Process;

/// How long the matches under way at the end may take to finish.
const OVERTIME: Duration = Duration::from_mins(2);

/// A place where matches are played one after another.
pub(crate) trait Table {
    async fn play(&mut self, script: &Script, laps: &mut Laps) -> Result<()>;
}

/// The milliseconds taken by each move that ended within the measured time.
pub(crate) struct Laps {
    window: Range<Instant>,
    millis: Vec<f64>,
}

impl Laps {
    pub(super) fn note(&mut self, start: Instant) {
        let now = Instant::now();
        if self.window.contains(&now) {
            self.millis.push(1e3 * (now - start).as_secs_f64());
        }
    }
}

/// The processes that work in one race.
#[derive(Clone, Copy)]
pub(crate) struct Heat {
    pub(crate) server: Process,
    pub(crate) postmaster: Option<Process>,
    pub(crate) client: Process,
}

impl Heat {
    /// The CPU seconds so far of the server with its database, and of the client.
    pub(crate) fn cpu(self) -> Result<[f64; 2]> {
        let database = self.postmaster.map(Process::family_cpu).transpose()?;
        Ok([self.server.cpu()? + database.unwrap_or_default(), self.client.cpu()?])
    }

    pub(crate) fn pace(self, millis: &Sample, time: Duration, cpu: [[f64; 2]; 2]) -> Result<Pace> {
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
            peak_memory: self.server.peak_memory()?,
        })
    }
}

/// How one race went.
pub(crate) struct Pace {
    pub(crate) moves_per_second: f64,
    pub(crate) p50: f64,
    pub(crate) p99: f64,
    /// CPU time for each move, matches' creation included.
    pub(crate) server_micros: f64,
    pub(crate) client_micros: f64,
    pub(crate) peak_memory: f64,
}

/// Plays whole matches of Orchard at tables that `lay` makes.
pub(crate) async fn race<T: Table>(
    options: &Options,
    heat: Heat,
    lay: impl AsyncFn() -> Result<T>,
) -> Result<Pace> {
    let scripts = Script::many(&[GameId::Orchard])?;
    let mut tables = Vec::new();
    for _ in 0..options.in_flight {
        tables.push(lay().await?);
    }
    let start = Instant::now() + options.warm_up;
    let end = start + options.seconds;

    let play = async |(number, mut table): (usize, T)| {
        let mut laps = Laps { window: start..end, millis: Vec::new() };
        let own = scripts.iter().cycle().skip(number).step_by(options.in_flight);
        for script in own.take_while(|_| Instant::now() < end) {
            table.play(script, &mut laps).await?;
        }
        anyhow::Ok(laps.millis)
    };
    let playing: FuturesUnordered<_> = tables.into_iter().enumerate().map(play).collect();
    let playing = async {
        let played = timeout_at((end + OVERTIME).into(), playing.try_concat()).await;
        played.context("a match is stuck")?
    };
    let cpu_at = async |time: Instant| {
        sleep_until(time.into()).await;
        heat.cpu()
    };
    let (millis, before, after) = tokio::try_join!(playing, cpu_at(start), cpu_at(end))?;
    heat.pace(&millis.into_iter().collect(), options.seconds, [before, after])
}
