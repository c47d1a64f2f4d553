//! `kharman audit --server` on a small server and a large one, against `kharman verify`.

use anyhow::{Result, ensure};

use crate::archive::Club;
use crate::command::{self, Run, kharman, scratch};
use crate::database::{Database, Engine};
use crate::options::Options;
use crate::report::Report;
use crate::report::Target::{AtLeast, AtMost};
use crate::sample::float;
use crate::server::Server;

/// What counts as linear, and as flat.
const TOLERANCE: f64 = 1.25;
/// One match in this many is new to the second audit.
const NEW: usize = 100;

struct Runs {
    matches: usize,
    first: Run,
    verify: Run,
    second: Run,
}

pub(super) async fn run(options: &Options, report: &mut Report) -> Result<()> {
    let (small, large) = (measure(options.small).await?, measure(options.large).await?);
    let per_match = |runs: &Runs| 1e6 * runs.first.seconds / float(runs.matches);
    for runs @ Runs { matches, first, verify, second } in [&small, &large] {
        let mut note = |what: &str, value, unit| {
            report.single(&format!("{matches} matches: {what}"), value, unit);
        };
        note("time a match", per_match(runs), "µs");
        note("peak memory", first.peak_memory, "MB");
        note("time a match of verify", 1e6 * verify.seconds / float(*matches), "µs");
        note("CPU of verify ÷ the auditor's", verify.cpu / first.cpu, "×");
        note("second audit, with 1% new", 1e3 * second.seconds, "ms");
    }
    let slowdown = per_match(&large) / per_match(&small);
    report.single("time a match, large ÷ small", slowdown, "×").aim(AtMost(TOLERANCE));
    let growth = large.first.peak_memory / small.first.peak_memory;
    report.single("peak memory, large ÷ small", growth, "×").aim(AtMost(TOLERANCE));
    let rate = large.verify.seconds / large.first.seconds;
    report
        .single("rate ÷ that of verify, with the server on the same cores", rate, "×")
        .aim(AtLeast(0.5));
    let again = large.second.seconds / large.first.seconds;
    report.single("second audit ÷ first", again, "×").aim(AtMost(2.0 / float(NEW)));
    Ok(())
}

async fn measure(matches: usize) -> Result<Runs> {
    let (database, mirror, new) =
        (Database::empty(Engine::Sqlite).await?, scratch()?, matches.div_ceil(NEW));
    let audit = async |added: usize| {
        let server = Server::kharman(&database.url()).await?;
        Club::of(&server, added).await?.make_history(added).await?;
        server.settle().await?;
        let mut audit = kharman("audit");
        audit.args(["--server", &format!("http://{}", server.address), "--mirror"]);
        let run = command::run(audit.arg(mirror.path())).await?;
        ensure!(run.output.contains(&format!(", {added} new")), "the audit said {}", run.output);
        eprintln!("audit of {added} new matches: {:.1} s", run.seconds);
        server.stop().await.map(|()| run)
    };
    let first = audit(matches).await?;
    let verify = command::run(kharman("verify").arg(mirror.path().join("matches.ndjson"))).await?;
    Ok(Runs { matches, first, verify, second: audit(new).await? })
}
