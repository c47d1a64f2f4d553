//! Several nodes on one PostgreSQL, which commit in turn, and what an idle node asks of it.

use std::time::{Duration, Instant};

use anyhow::Result;
use sqlx::{Connection, PgConnection};
use tokio::time::sleep;

use super::feeds::open_idle_feeds;
use super::moves::{CPU, P99, RATE, Series};
use crate::client::{Pace, Seating, Way, race};
use crate::options::{Build, Options};
use crate::postgres::Cluster;
use crate::relay::Relay;
use crate::report::Report;
use crate::report::Target::AtMost;
use crate::sample::{Sample, float, millis_since};
use crate::server::{COUNTING, Server};

const DELAY: Duration = Duration::from_millis(2);
const IDLE_STREAMS: usize = 200;
/// What counts as a few queries a second.
const FEW: f64 = 5.0;

#[derive(Clone, Copy, PartialEq, Eq)]
struct Layout<'a> {
    build: Build<'a>,
    nodes: usize,
    seating: Seating,
    is_far: bool,
}

pub(super) async fn run(options: &Options, report: &mut Report) -> Result<()> {
    let most = options.nodes.iter().max().filter(|&&nodes| nodes > 1);
    let together = options.nodes.iter().map(|&nodes| (nodes, Seating::Together));
    let shapes = together.chain(most.map(|&nodes| (nodes, Seating::Apart)));
    let mut rows = Vec::new();
    for is_far in [false, true] {
        for (nodes, seating) in shapes.clone() {
            let layouts = options.builds().map(|build| Layout { build, nodes, seating, is_far });
            rows.extend(layouts.map(|layout| (layout, Series::new(layout.name()))));
        }
    }
    for _ in 0..options.rounds {
        for (layout, series) in &mut rows {
            series.add(layout.race(options).await)?;
        }
    }
    for (layout, series) in &rows {
        series.report(&[RATE, P99, CPU], report);
        let alone = Layout { nodes: 1, seating: Seating::Together, ..*layout };
        if let Some((_, alone)) = rows.iter().find(|it| it.0 == alone && alone != *layout) {
            series.compare((RATE, alone), None, report);
        }
    }
    time_the_relay(report).await?;
    for build in options.builds() {
        let measure = build.name(&format!("an idle node with {IDLE_STREAMS} streams: queries"));
        let row = report.single(&measure, idle_queries(build, options).await?, "/s");
        if !build.is_other {
            row.aim(AtMost(FEW));
        }
    }
    Ok(())
}

impl Layout<'_> {
    fn name(self) -> String {
        let nodes = format!("{} node{}", self.nodes, if self.nodes == 1 { "" } else { "s" });
        let seating = if self.seating == Seating::Apart { ", seats apart" } else { "" };
        let distance = if self.is_far { format!(", {DELAY:?} away") } else { String::new() };
        self.build.name(&format!("{nodes}{seating}{distance}"))
    }

    async fn race(self, options: &Options) -> Result<Pace> {
        let cluster = Cluster::start().await?;
        let relay = self.is_far.then(|| Relay::start(&cluster, DELAY)).transpose()?;
        let (url, mut nodes) = (relay.as_ref().map_or(&cluster.url, |it| &it.url), Vec::new());
        for _ in 0..self.nodes {
            nodes.push(Server::serve(self.build.path, url, &COUNTING).await?);
        }
        let way = Way { seating: self.seating, ..Way::USUAL };
        let pace = race(options, &nodes, Some(cluster.postmaster), way).await?;
        for node in nodes {
            node.stop().await?;
        }
        cluster.stop().await.map(|()| pace)
    }
}

/// A sleep can only overshoot, so the true delay is reported too.
async fn time_the_relay(report: &mut Report) -> Result<()> {
    let cluster = Cluster::start().await?;
    let relay = Relay::start(&cluster, DELAY)?;
    for (way, url) in [("direct", &cluster.url), ("through the relay", &relay.url)] {
        let (mut connection, mut millis) = (PgConnection::connect(url).await?, Sample::default());
        for _ in 0..100 {
            let start = Instant::now();
            connection.ping().await?;
            millis.add(millis_since(start));
        }
        connection.close().await?;
        report.single(&format!("a round trip to the database, {way}"), millis.median(), "ms");
    }
    cluster.stop().await
}

async fn idle_queries(build: Build<'_>, options: &Options) -> Result<f64> {
    let cluster = Cluster::start().await?;
    let relay = Relay::start(&cluster, Duration::ZERO)?;
    let node = Server::serve(build.path, &relay.url, &COUNTING).await?;
    let feeds = open_idle_feeds(&node, IDLE_STREAMS).await?;
    sleep(options.warm_up).await;
    let before = relay.queries();
    // Long enough to take in each stream's heartbeat.
    let time = options.seconds.max(Duration::from_secs(10));
    sleep(time).await;
    let queries = relay.queries() - before;
    drop(feeds);
    node.stop().await?;
    cluster.stop().await.map(|()| float(queries) / time.as_secs_f64())
}
