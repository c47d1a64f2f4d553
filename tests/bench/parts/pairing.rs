//! Pairing the rounds of the largest Swiss, beside a player who is making moves.

use std::cell::Cell;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use kharman_domain::registry::GameId;
use serde_json::Value;

use crate::client::{Connection, Party, Sitting, spread, text_field};
use crate::command::scratch;
use crate::postgres::Cluster;
use crate::report::Report;
use crate::report::Target::Under;
use crate::sample::{Sample, millis_since};
use crate::script::Script;
use crate::server::{Server, sqlite_in};

const ENTRANTS: usize = 1024;

pub(super) async fn run(report: &mut Report) -> Result<()> {
    let folder = scratch()?;
    measure("SQLite", Server::kharman(&sqlite_in(folder.path())).await?, report).await?;
    let cluster = Cluster::start().await?;
    measure("PostgreSQL", Server::kharman(&cluster.url).await?, report).await?;
    cluster.stop().await
}

async fn measure(name: &str, node: Server, report: &mut Report) -> Result<()> {
    let lanes = (node.address, 8);
    let club = &mut Connection::open(node.address).await?;
    let token = club.register().await?;
    let terms =
        r#"{"name":"Open","game":"orchard","rules_version":1,"format":"swiss","join_within":600}"#;
    let id = text_field(club.post("/v1/tournaments", Some(&token), terms).await?, "id")?;
    let path = format!("/v1/tournaments/{id}");
    // One at a time, so that each entrant's number is their place here.
    let mut tokens = Vec::new();
    for _ in 0..ENTRANTS {
        let token = club.register().await?;
        club.post(format_args!("{path}/join"), Some(&token), "").await?;
        tokens.push(token);
    }

    let (mut seconds, mut moves) = (Sample::default(), Sample::default());
    let start =
        async { Ok(club.post(format_args!("{path}/start"), Some(&token), "").await?.to_owned()) };
    let mut now = beside_moves(&node, start, &mut seconds, &mut moves).await?;
    for round in 0..now["round_count"].as_u64().context("it has no rounds")? - 1 {
        let tables =
            now["rounds"][usize::try_from(round)?]["tables"].as_array().context("no tables")?;
        let play = async |connection: &mut Connection, number: usize| {
            join_and_resign(connection, &tables[number], number.is_multiple_of(3).into(), &tokens)
                .await
        };
        let last = tables.len() - 1;
        spread(lanes, last, &play).await?;
        let seq = now["seq"].as_u64().context("it has no seq")? + u64::try_from(last)?;
        while club.get(&path, None).await?.parse::<Value>()?["seq"] != seq {
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        let next = async {
            play(club, last).await?;
            Ok(club.get(format_args!("{path}?after={seq}&wait=30"), None).await?.to_owned())
        };
        now = beside_moves(&node, next, &mut seconds, &mut moves).await?;
    }
    ensure!(now["rounds"][9]["tables"][ENTRANTS - 1].is_object(), "the last round is not full");
    let slowest = seconds.percentile(100);
    report.single(
        &format!("{name}: a round is paired and its matches exist, median"),
        seconds.median(),
        "s",
    );
    report.single(&format!("{name}: the same, slowest"), slowest, "s").aim(Under(2.0));
    report.single(&format!("{name}: a move meanwhile, p50"), moves.median(), "ms");
    report
        .single(&format!("{name}: a move meanwhile, p99"), moves.percentile(99), "ms")
        .aim(Under(100.0));
    report.single(&format!("{name}: a move meanwhile, slowest"), moves.percentile(100), "ms");
    node.stop().await
}

/// Times `pair`, which answers with the tournament, and the moves of a player meanwhile.
async fn beside_moves(
    node: &Server,
    pair: impl Future<Output = Result<String>>,
    seconds: &mut Sample,
    moves: &mut Sample,
) -> Result<Value> {
    let (script, is_done) = (Script::new(GameId::Orchard, 0)?, Cell::new(false));
    let connection = &mut Connection::open(node.address).await?;
    let players = Party::register(connection, 2).await?;
    let play = async {
        while !is_done.get() {
            let mut sitting = Sitting::start(connection, players.clone(), &script, None).await?;
            while sitting.has_moves_left() && !is_done.get() {
                let start = Instant::now();
                sitting.play_next(connection).await?;
                moves.add(millis_since(start));
                tokio::time::sleep(Duration::from_millis(2)).await;
            }
        }
        Ok(())
    };
    let timed = async {
        let start = Instant::now();
        let answer = pair.await;
        seconds.add(start.elapsed().as_secs_f64());
        is_done.set(true);
        answer
    };
    Ok(tokio::try_join!(timed, play)?.0.parse()?)
}

async fn join_and_resign(
    connection: &mut Connection,
    table: &Value,
    loser: usize,
    tokens: &[String],
) -> Result<()> {
    let id = table["match"].as_str().context("it has no match")?;
    for (verb, seat) in [("join", 0), ("join", 1), ("resign", loser)] {
        let entrant = table["entrants"][seat].as_u64().context("it has no entrant")?;
        let token = &tokens[usize::try_from(entrant)?];
        connection.post(format_args!("/v1/matches/{id}/{verb}"), Some(token), "").await?;
    }
    Ok(())
}
