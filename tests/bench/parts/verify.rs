//! `kharman verify` on each game's bulk export.

use std::fs::File;

use anyhow::{Result, ensure};
use kharman_domain::registry::GameId;

use crate::archive::Club;
use crate::client::Connection;
use crate::command::{self, kharman, scratch};
use crate::database::{Database, Engine};
use crate::options::Options;
use crate::report::Report;
use crate::report::Target::AtLeast;
use crate::sample::{Sample, float};
use crate::script;
use crate::server::Server;

pub(super) async fn run(options: &Options, report: &mut Report) -> Result<()> {
    let folder = scratch()?;
    let mut exports = Vec::new();
    for &game in GameId::ALL {
        let mut file = File::create(folder.path().join(game.as_str()))?;
        exports.push((game, export(options, game, &mut file).await?, Sample::default()));
    }
    for _ in 0..options.rounds {
        for (game, events, rates) in &mut exports {
            let run =
                command::run(kharman("verify").arg(folder.path().join(game.as_str()))).await?;
            let counted = run.output.contains(&format!(" {events} events"));
            ensure!(counted, "the export has {events} events, but verify said {}", run.output);
            ensure!(run.cpu > 0.0, "verify was too quick to time; raise --exported");
            rates.add(float(*events) / run.cpu);
        }
    }
    for (game, events, rates) in exports {
        let measure = format!("{game}, {events} events: checked in a CPU second");
        report.rounds(&measure, &rates, "events").aim(AtLeast(100_000.0));
    }
    Ok(())
}

/// Writes a bulk export as a server sends it, and returns the number of its events.
async fn export(options: &Options, game: GameId, file: &mut File) -> Result<usize> {
    let database = Database::empty(Engine::Sqlite).await?;
    let rules = script::rules(game, options.seats)?;
    let server = Server::kharman(&database.url()).await?;
    let club = Club::of(&server, options.exported).await?;
    let stored = club.finish(options.exported, &rules).await?;
    server.settle().await?;
    let path = format!("/v1/exports?rules_version=1&limit={}", stored.len());
    Connection::open(server.address).await?.download(&path, file).await?;
    // If it ended any later, its CPU time would be counted as that of `verify`.
    server.stop().await?;
    Ok(stored.iter().map(|it| it.events).sum())
}
