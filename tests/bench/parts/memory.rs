//! The server's resident memory, with matches of all four games on SQLite.

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Result, ensure};
use kharman_domain::registry::GameId;
use tokio::time::sleep;

use crate::client::{Connection, Party, Sitting, spread};
use crate::command::scratch;
use crate::options::Options;
use crate::report::Report;
use crate::report::Target::{AtMost, Under};
use crate::sample::Sample;
use crate::script::Script;
use crate::server::{Server, sqlite_in};

const MOVES_PER_LIVE_MATCH: usize = 6;
/// The seconds after which the matches that are meant to time out do.
const SHORT_CLOCK: u32 = 2;
/// How much memory may rise over the second half of the rounds and still count as level.
const TOLERANCE: f64 = 1.1;

pub(super) async fn run(options: &Options, report: &mut Report) -> Result<()> {
    ensure!(options.streams <= options.live, "--streams is more than --live");
    ensure!(options.waves >= 2, "it takes two --waves to tell whether memory is level");
    let scripts = Script::many(GameId::ALL)?;
    idle_then_busy(options, &scripts, report).await?;
    over_time(options, &scripts, report).await
}

async fn idle_then_busy(options: &Options, scripts: &[Script], report: &mut Report) -> Result<()> {
    let folder = scratch()?;
    let server = Server::kharman(&sqlite_in(folder.path())).await?;
    Connection::open(server.address).await?.get("/readyz", None).await?;
    // Long enough for each kind of background work to have run.
    sleep(Duration::from_secs(3)).await;
    report.single("idle", server.process.memory()?, "MB").aim(Under(30.0));

    let open = async |connection: &mut Connection, number: usize| {
        let (pair, script) =
            (Party::register(connection, 2).await?, &scripts[number % scripts.len()]);
        let mut sitting = Sitting::start(connection, pair, script, None).await?;
        let mut stream = None;
        if number < options.streams {
            stream = Some(sitting.watch(server.address, 0).await?);
        }
        for _ in 0..MOVES_PER_LIVE_MATCH {
            sitting.play_next(connection).await?;
            if let Some(stream) = &mut stream {
                sitting.catch_up(stream).await?;
            }
        }
        Ok(stream)
    };
    let streams = spread((server.address, options.in_flight), options.live, open).await?;
    let gauge = format!("open_streams {}\n", options.streams);
    let mut connection = Connection::open(server.address).await?;
    ensure!(connection.get("/metrics", None).await?.contains(&gauge), "some streams have closed");
    let measure =
        format!("peak with {} live matches and {} streams", options.live, options.streams);
    report.single(&measure, server.process.peak_memory()?, "MB").aim(Under(300.0));
    drop(streams);
    Ok(())
}

async fn over_time(options: &Options, scripts: &[Script], report: &mut Report) -> Result<()> {
    let folder = scratch()?;
    let server = Server::kharman(&sqlite_in(folder.path())).await?;
    let lanes = (server.address, options.in_flight);
    let register = async |connection: &mut Connection, _| Party::register(connection, 2).await;
    let pairs = spread(lanes, options.in_flight, register).await?;
    let mut levels = Vec::new();
    for number in 1..=options.waves {
        wave(options, lanes, &pairs, scripts).await?;
        let level = server.process.memory()?;
        report.single(
            &format!("after round {number} of finished and abandoned matches"),
            level,
            "MB",
        );
        levels.push(Sample::from_iter([level]));
    }
    let (last, middle) = (options.waves, options.waves / 2);
    let measure = format!("round {last} ÷ round {middle}");
    report.ratio(&measure, &levels[last - 1], &levels[middle - 1]).aim(AtMost(TOLERANCE));
    Ok(())
}

/// Finishes some matches and walks away from others. A tenth of those have a stream that is cut
/// and a clock that runs out; the rest stay live for a week, so only a bound on the cache helps.
async fn wave(
    options: &Options,
    lanes @ (address, _): (SocketAddr, usize),
    pairs: &[Party],
    scripts: &[Script],
) -> Result<()> {
    let start = async |connection: &mut Connection, number: usize, clock| {
        let (pair, script) = (&pairs[number % pairs.len()], &scripts[number % scripts.len()]);
        Sitting::start(connection, pair.clone(), script, clock).await
    };
    let abandon = async |connection: &mut Connection, number: usize| {
        if number.is_multiple_of(10) {
            let sitting = start(connection, number, Some(SHORT_CLOCK)).await?;
            return sitting.watch(address, 0).await.map(|_| Some(sitting));
        }
        start(connection, number, None).await?.play_next(connection).await.map(|()| None)
    };
    let finish = async |connection: &mut Connection, number| {
        let mut sitting = start(connection, number, None).await?;
        let mut stream = sitting.watch(address, 0).await?;
        while sitting.has_moves_left() {
            sitting.play_next(connection).await?;
            sitting.catch_up(&mut stream).await?;
        }
        Ok(())
    };
    let timing_out = spread(lanes, options.abandoned, abandon).await?;
    spread(lanes, options.finished, finish).await?;
    let mut connection = Connection::open(address).await?;
    for sitting in timing_out.iter().flatten() {
        while !sitting.is_over(&mut connection).await? {
            sleep(Duration::from_millis(100)).await;
        }
    }
    Ok(())
}
