//! `kharman download` and `kharman decisions` on a small server and a large one.

use anyhow::{Result, ensure};
use tokio::process::Command;

use crate::archive::Club;
use crate::command::{self, Run, binary, kharman, scratch};
use crate::database::{Database, Engine};
use crate::options::Options;
use crate::report::Report;
use crate::report::Target::AtMost;
use crate::sample::float;
use crate::server::Server;

/// What counts as linear, and as flat.
const TOLERANCE: f64 = 1.25;

pub(super) async fn run(options: &Options, report: &mut Report) -> Result<()> {
    let sizes = [options.small, options.large];
    let runs = measure(sizes[0]).await?.into_iter().zip(measure(sizes[1]).await?);
    let names = ["download", "download with nothing new", "decisions"];
    for (name, (small, large)) in names.into_iter().zip(runs) {
        let times = [(&small, sizes[0]), (&large, sizes[1])].map(|(run, matches)| {
            let time = 1e6 * run.seconds / float(matches);
            report.single(&format!("{name}, {matches} matches: time a match"), time, "µs");
            report.single(
                &format!("{name}, {matches} matches: peak memory"),
                run.peak_memory,
                "MB",
            );
            time
        });
        let growths = [
            ("time a match", times[1] / times[0]),
            ("peak memory", large.peak_memory / small.peak_memory),
        ];
        for (what, growth) in growths {
            let name = format!("{name}: {what}, large ÷ small");
            report.single(&name, growth, "×").aim(AtMost(TOLERANCE));
        }
    }
    Ok(())
}

async fn measure(matches: usize) -> Result<[Run; 3]> {
    let (database, folder) = (Database::empty(Engine::Sqlite).await?, scratch()?);
    let server = Server::kharman(&database.url()).await?;
    Club::of(&server, matches).await?.make_history(matches).await?;
    server.settle().await?;
    let (url, file) = (format!("http://{}", server.address), folder.path().join("matches.ndjson"));
    let download = async |new: usize| {
        let run = command::run(kharman("download").args(["--server", &url]).arg(&file)).await?;
        ensure!(run.output.contains(&format!(", {new} new")), "the download said {}", run.output);
        Ok(run)
    };
    let (first, second) = (download(matches).await?, download(0).await?);
    server.stop().await?;
    // The rows are too many to keep.
    let mut decisions = Command::new("sh");
    decisions.args(["-c", r#"exec "$0" decisions "$1" > /dev/null"#]).arg(binary()).arg(&file);
    Ok([first, second, command::run(&mut decisions).await?])
}
