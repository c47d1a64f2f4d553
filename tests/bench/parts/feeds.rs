//! How soon a move reaches a player's feed, and what idle feeds cost.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::client::{Connection, STREAM, spread};
use crate::command::scratch;
use crate::options::Options;
use crate::postgres::Cluster;
use crate::report::Report;
use crate::report::Target::Under;
use crate::sample::{Sample, millis_since};
use crate::script;
use crate::server::{Server, sqlite_in};
use crate::usage::Process;

/// The live matches of the player whose feed is timed.
const MATCHES: usize = 200;
const IDLE_FOR: Duration = Duration::from_secs(10);

pub(super) async fn run(options: &Options, report: &mut Report) -> Result<()> {
    let folder = scratch()?;
    let node = Server::kharman(&sqlite_in(folder.path())).await?;
    time_changes("SQLite", (&node, &node), 50.0, options, report).await?;
    hold_idle_feeds("SQLite", &node, None, options, report).await?;
    node.stop().await?;

    let cluster = Cluster::start().await?;
    let (here, there) =
        (Server::kharman(&cluster.url).await?, Server::kharman(&cluster.url).await?);
    time_changes("PostgreSQL", (&here, &here), 50.0, options, report).await?;
    time_changes("PostgreSQL, two nodes", (&here, &there), 250.0, options, report).await?;
    there.stop().await?;
    hold_idle_feeds("PostgreSQL", &here, Some(cluster.postmaster), options, report).await?;
    here.stop().await?;
    cluster.stop().await
}

/// From sending a move until the feed shows it.
async fn time_changes(
    name: &str,
    (moves_to, listens_at): (&Server, &Server),
    target: f64,
    options: &Options,
    report: &mut Report,
) -> Result<()> {
    let mut mover = Connection::open(moves_to.address).await?;
    let token = mover.register().await?;
    let mut games = Vec::new();
    for _ in 0..MATCHES {
        games.push(create(&mut mover, &token).await?);
    }
    let mut feed = Connection::open(listens_at.address).await?;
    feed.follow(STREAM, Some(&token)).await?;
    await_head(&mut feed, games.last().context("there is no match")?).await?;

    let mut millis = Sample::default();
    for game in games.iter().take(options.requests) {
        let path = format!("/v1/matches/{}/moves", game["id"].as_str().context("it has no id")?);
        let request = json!({"seat": game["seat"], "move": game["legal_moves"][0]}).to_string();
        let start = Instant::now();
        let answer = mover.post(path, Some(&token), &request).await?.parse()?;
        await_head(&mut feed, &answer).await?;
        millis.add(millis_since(start));
    }
    report.single(&format!("{name}: a change arrives, p50"), millis.median(), "ms");
    let p99 = millis.percentile(99);
    report.single(&format!("{name}: a change arrives, p99"), p99, "ms").aim(Under(target));
    Ok(())
}

/// The share of a core that the node and its database use while no feed has news.
async fn hold_idle_feeds(
    name: &str,
    node: &Server,
    database: Option<Process>,
    options: &Options,
    report: &mut Report,
) -> Result<()> {
    let feeds = open_idle_feeds(node, options.streams).await?;
    tokio::time::sleep(IDLE_FOR / 2).await;
    let used = || anyhow::Ok(node.process.cpu()? + database.map_or(Ok(0.0), Process::family_cpu)?);
    let before = used()?;
    tokio::time::sleep(IDLE_FOR).await;
    let share = 100.0 * (used()? - before) / IDLE_FOR.as_secs_f64();
    report
        .single(&format!("{name}: {} idle feeds", feeds.len()), share, "% of a core")
        .aim(Under(5.0));
    Ok(())
}

/// The streams of new players, each with one match in which nothing happens.
pub(super) async fn open_idle_feeds(node: &Server, count: usize) -> Result<Vec<Connection>> {
    let open = async |connection: &mut Connection, _| {
        let token = connection.register().await?;
        let game = create(connection, &token).await?;
        let mut feed = Connection::open(node.address).await?;
        feed.follow(STREAM, Some(&token)).await?;
        await_head(&mut feed, &game).await.map(|()| feed)
    };
    spread((node.address, 16), count, open).await
}

async fn create(connection: &mut Connection, token: &str) -> Result<Value> {
    let terms = script::hot_seat_terms().to_string();
    Ok(connection.post("/v1/matches", Some(token), &terms).await?.parse()?)
}

async fn await_head(feed: &mut Connection, game: &Value) -> Result<()> {
    let head = game["head"].as_str().context("it has no head")?;
    while !feed.chunk().await?.context("the feed has ended")?.contains(head) {}
    Ok(())
}
