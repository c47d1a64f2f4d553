//! One player beside one heavy caller, on a node with its default limits.

mod bystander;
mod crowds;
mod stage;

use std::cell::Cell;

use anyhow::Result;
use tokio::time::sleep;

use crate::command::scratch;
use crate::options::Options;
use crate::postgres::Cluster;
use crate::report::Report;
use crate::report::Target::{AtMost, Under};
use crate::sample::float;
use crate::server::{Server, sqlite_in};
use bystander::{Experience, KINDS};
pub(crate) use crowds::Crowd;
use stage::Stage;

/// A p99 may be this many milliseconds, or so many times its figure alone if that is more.
const TOLERATED: (f64, f64) = (100.0, 10.0);
const MAX_MEGABYTES: f64 = 600.0;

pub(super) async fn run(options: &Options, report: &mut Report) -> Result<()> {
    let folder = scratch()?;
    on("SQLite", &sqlite_in(folder.path()), options, report).await?;
    let cluster = Cluster::start().await?;
    on("PostgreSQL", &cluster.url, options, report).await?;
    cluster.stop().await
}

async fn on(name: &str, database: &str, options: &Options, report: &mut Report) -> Result<()> {
    let (stage, time) = (Stage::set(database, options).await?, options.crowd_seconds);
    let server = Server::limited(database, None).await?;
    let alone = bystander::play(server.address, &stage, time).await?;
    server.stop().await?;
    let alone = alone.millis.map(|it| it.percentile(99));
    for (kind, p99) in KINDS.into_iter().zip(alone) {
        report.single(&format!("{name}, alone: p99 of {kind}"), p99, "ms");
    }

    for crowd in options.crowds() {
        let server = Server::limited(database, crowd.files(&stage)).await?;
        let done = Cell::new(0);
        let beside = async {
            sleep(time / 2).await;
            done.set(0);
            bystander::play(server.address, &stage, time).await
        };
        let Experience { millis, refusals } = tokio::select! {
            never = crowd.press(server.address, &stage, &done) => match never? {},
            experience = beside => experience?,
        };
        let row = |measure: &str| format!("{name}, {crowd}: {measure}");
        for ((kind, millis), alone) in KINDS.into_iter().zip(millis).zip(alone) {
            let target = Under(TOLERATED.0.max((TOLERATED.1 * alone).round()));
            report.single(&row(&format!("p99 of {kind}")), millis.percentile(99), "ms").aim(target);
        }
        report.single(&row("refusals"), float(refusals), "").aim(AtMost(0.0));
        let memory = server.process.peak_memory()?;
        report.single(&row("peak memory"), memory, "MB").aim(Under(MAX_MEGABYTES));
        if let Some(unit) = crowd.unit() {
            report.single(&row("the crowd got"), float(done.get()) / time.as_secs_f64(), unit);
        }
        server.stop().await?;
    }
    Ok(())
}
