//! Reading a match of 300 moves from a server that has not seen it yet, and stepping through one.

use std::time::Instant;

use anyhow::{Result, ensure};
use kharman_domain::registry::GameId;

use crate::archive::{Club, Stored};
use crate::client::Connection;
use crate::database::{Database, Engine};
use crate::options::Options;
use crate::report::Report;
use crate::report::Target::Under;
use crate::sample::{Sample, float, millis_since};
use crate::script;
use crate::server::Server;

const MOVES: usize = 300;
/// No other game lasts so long, and this one only with all its seats.
const GAME: GameId = GameId::Keyflower;

#[derive(Clone, Copy)]
enum Read {
    Now,
    /// The last event but one, which is the most that `at` can ask for short of the present.
    Earlier,
}

impl Read {
    fn at(self, stored: &Stored) -> Option<usize> {
        matches!(self, Self::Earlier).then_some(stored.events - 1)
    }
}

pub(super) async fn run(options: &Options, report: &mut Report) -> Result<()> {
    let database = Database::empty(Engine::Sqlite).await?;
    let (rules, mut cases) = (script::rules(GAME, u8::MAX)?, Vec::new());
    let server = Server::kharman(&database.url()).await?;
    let club = Club::of(&server, options.requests).await?;
    for read in [Read::Now, Read::Earlier] {
        let matches = club.begin(options.requests, &rules, MOVES).await?;
        cases.push((read, matches, [Sample::default(), Sample::default()]));
    }
    let (finished, mut steps) = (club.finish(1, &rules).await?.remove(0), Sample::default());
    server.stop().await?;
    for _ in 0..options.rounds {
        let server = Server::kharman(&database.url()).await?;
        let mut connection = Connection::open(server.address).await?;
        for (read, matches, [p50, p99]) in &mut cases {
            let mut millis = Sample::default();
            for stored in matches {
                millis.add(time(&mut connection, stored, read.at(stored)).await?);
            }
            p50.add(millis.median());
            p99.add(millis.percentile(99));
        }
        let mut millis = 0.0;
        for at in 1..finished.events {
            millis += time(&mut connection, &finished, Some(at)).await?;
        }
        steps.add(millis / float(finished.events - 1));
        server.stop().await?;
    }
    for (read, _, [p50, p99]) in cases {
        let name = match read {
            Read::Now => format!("{GAME}, {MOVES} moves, uncached"),
            Read::Earlier => format!("{GAME}, {MOVES} moves, ?at="),
        };
        report.rounds(&format!("{name}: p50"), &p50, "ms").aim(Under(2.0));
        report.rounds(&format!("{name}: p99"), &p99, "ms");
    }
    report.rounds(&format!("{GAME}, {} moves, a step", finished.moves), &steps, "ms");
    Ok(())
}

/// The milliseconds of one whole request by a seated player.
async fn time(connection: &mut Connection, stored: &Stored, at: Option<usize>) -> Result<f64> {
    let Stored { id, events, creator, .. } = stored;
    let query = at.map(|at| format!("?at={at}")).unwrap_or_default();
    let (seq, path) = (at.unwrap_or(*events), format!("/v1/matches/{id}{query}"));
    let start = Instant::now();
    let answer = connection.get(path, Some(&creator.token)).await?;
    let millis = millis_since(start);
    ensure!(answer.contains(&format!(r#""seq":{seq},"#)), "expected event {seq} in {answer}");
    Ok(millis)
}
