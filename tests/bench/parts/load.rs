//! Reading a match of 300 moves from a server that has not seen it yet.

use std::time::Instant;

use anyhow::{Result, ensure};
use kharman_domain::registry::GameId;

use crate::archive::{Archive, Length, Stored};
use crate::client::Connection;
use crate::options::Options;
use crate::report::Report;
use crate::report::Target::Under;
use crate::sample::{Sample, millis_since};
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

pub(super) async fn run(options: &Options, report: &mut Report) -> Result<()> {
    let mut archive = Archive::new()?;
    let mut cases = Vec::new();
    let rules = script::rules(GAME, u8::MAX)?;
    for read in [Read::Now, Read::Earlier] {
        let matches = archive.add(options.requests, &rules, Length::Moves(MOVES)).await?;
        cases.push((read, matches, [Sample::default(), Sample::default()]));
    }
    for _ in 0..options.rounds {
        let server = Server::kharman(&archive.url()).await?;
        let mut connection = Connection::open(server.address).await?;
        for (read, matches, [p50, p99]) in &mut cases {
            let mut millis = Sample::default();
            for stored in matches {
                millis.add(time(&mut connection, stored, *read).await?);
            }
            p50.add(millis.median());
            p99.add(millis.percentile(99));
        }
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
    Ok(())
}

/// The milliseconds of one whole request by a seated player.
async fn time(connection: &mut Connection, stored: &Stored, read: Read) -> Result<f64> {
    let Stored { id, events, creator } = stored;
    let (seq, path) = match read {
        Read::Now => (*events, format!("/v1/matches/{id}")),
        Read::Earlier => (events - 1, format!("/v1/matches/{id}?at={}", events - 1)),
    };
    let start = Instant::now();
    let answer = connection.get(path, Some(&creator.token)).await?;
    let millis = millis_since(start);
    ensure!(answer.contains(&format!(r#""seq":{seq},"#)), "expected event {seq} in {answer}");
    Ok(millis)
}
