//! Kharman against its peers and its targets: `cargo bench -p kharman --bench peers -- --help`.
//!
//! It starts every server that it loads, on loopback, and reads their CPU and memory from Linux's
//! `/proc`. A missed target is reported; only a failed request or command fails the run.

mod archive;
mod blunders;
mod calibration;
mod client;
mod command;
mod database;
mod document;
mod floor;
mod options;
mod parts;
mod peers;
mod postgres;
mod random;
mod relay;
mod report;
mod sample;
mod script;
mod server;
mod usage;

use std::time::Instant;

use anyhow::{Context, Result, bail};
use clap::Parser;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use options::Options;
use report::Report;

/// The server's allocator, so that the floor has it too.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<()> {
    // `cargo bench` always passes a flag, and `cargo test --all-targets` passes none.
    if std::env::args_os().len() == 1 {
        println!("This is a benchmark; run `cargo bench -p kharman --bench peers`.");
        return Ok(());
    }
    let options = Options::parse();
    if let Some(folder) = &options.serve_floor {
        return floor::serve(folder);
    }
    if let Some(path) = &options.server {
        command::choose_binary(path);
    }
    let files = getrlimit(Resource::Nofile);
    setrlimit(Resource::Nofile, Rlimit { current: files.maximum, ..files }).ok();

    // One thread, which leaves the rest of the machine to the server.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async {
        // Dropping the run ends its processes and removes its files.
        tokio::select! {
            outcome = run(&options) => outcome,
            _ = tokio::signal::ctrl_c() => bail!("interrupted"),
        }
    })
}

async fn run(options: &Options) -> Result<()> {
    println!("{}\n{}", usage::machine()?, command::binary().display());
    let mut report = Report::default();
    for part in options.parts() {
        let start = Instant::now();
        let outcome = tokio::time::timeout(options.patience, part.run(options, &mut report)).await;
        let outcome = outcome.context("it ran out of --patience").flatten();
        report.print_part(&format!("{part} ({:.0} s)", start.elapsed().as_secs_f64()));
        outcome.with_context(|| format!("the part `{part}` failed"))?;
    }
    report.print_verdict();
    Ok(())
}
