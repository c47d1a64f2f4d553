//! Moves on a database that holds millions, against moves on an empty one.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use kharman_domain::registry::GameId;

use super::moves::{CPU, P99, RATE, Series, on_kharman};
use crate::archive::Club;
use crate::client::Way;
use crate::command::binary;
use crate::database::{Database, Engine};
use crate::options::Options;
use crate::report::Report;
use crate::report::Target::AtMost;
use crate::script;
use crate::server::Server;

/// The most matches between two reports of progress.
const SLICE: usize = 10_000;
/// More moves than a match of Orchard usually has, so that the last slices do not overshoot.
const LONGEST: usize = 100;

pub(super) async fn run(options: &Options, report: &mut Report) -> Result<()> {
    for engine in options.engines() {
        let kept = options.keep.as_deref().filter(|_| engine == Engine::Sqlite);
        let full = match kept {
            Some(folder) => Database::kept_in(folder)?,
            None => Database::empty(engine).await?,
        };
        let moves = fill(&full, kept.map(|it| it.join("moves")).as_deref(), options).await?;
        let mut on_empty = Series::new(format!("{engine}, empty"));
        let mut on_full = Series::new(format!("{engine}, {moves} moves stored"));
        for _ in 0..options.rounds {
            let empty = Database::empty(engine).await?;
            on_empty.add(on_kharman(options, binary(), &empty, Way::USUAL).await)?;
            empty.remove().await?;
            on_full.add(on_kharman(options, binary(), &full, Way::USUAL).await)?;
        }
        on_empty.report(&[RATE, P99, CPU], report);
        on_full.report(&[RATE, P99, CPU], report);
        on_empty.compare((RATE, &on_full), Some(AtMost(1.15)), report);
        full.remove().await?;
    }
    Ok(())
}

/// Adds whole matches until there are enough moves, and returns how many. The `tally` of a kept
/// database says how many it was given before.
async fn fill(database: &Database, tally: Option<&Path>, options: &Options) -> Result<usize> {
    let mut moves = match tally.map(fs::read_to_string) {
        Some(Err(error)) if error.kind() == ErrorKind::NotFound => 0,
        Some(text) => text?.parse()?,
        None => 0,
    };
    let (start, rules) = (Instant::now(), script::rules(GameId::Orchard, 2)?);
    let server = Server::kharman(&database.url()).await?;
    while moves < options.stored_moves {
        let count = ((options.stored_moves - moves) / LONGEST).clamp(100, SLICE);
        let stored = Club::of(&server, count).await?.finish(count, &rules).await?;
        moves += stored.iter().map(|it| it.moves).sum::<usize>();
        tally.map(|file| fs::write(file, moves.to_string())).transpose()?;
        eprintln!("{moves} moves are stored after {:.0} s", start.elapsed().as_secs_f64());
    }
    server.settle().await?;
    server.stop().await?;
    database.rest().await.map(|()| moves)
}
