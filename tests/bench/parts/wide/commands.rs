//! Times the commands of `commands.txt`, which must cover those in the program's help.

use std::time::Instant;

use anyhow::{Context, Result};
use tokio::process::Command;

use super::world::World;
use super::{Case, Timing, report_gaps};
use crate::client::Connection;
use crate::command::{self, binary, kharman, scratch};
use crate::options::Options;
use crate::report::Report;
use crate::sample::millis_since;
use crate::server::{Server, sqlite_in};

/// It does not end by itself, so it is timed until it is ready.
const SERVE: Case = Case { grows_with: None, is_final: false, text: "kharman serve" };

pub(super) async fn load(report: &mut Report) -> Result<Vec<Case>> {
    let cases = Case::all(include_str!("commands.txt"))?;
    let help = command::run(&mut kharman("--help")).await?.output;
    let listed = help.split_once("Commands:\n").context("the help lists no commands")?.1;
    let lines = listed.lines().take_while(|line| !line.is_empty());
    let offered = lines.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let offered = offered.filter(|verb| !["", "help"].contains(verb));
    let verb = |case: &Case| case.text.split_once("kharman ")?.1.split(' ').next();
    let timed = cases.iter().chain([&SERVE]).filter_map(verb);
    report_gaps(&offered.collect(), &timed.collect(), "commands.txt", report);
    Ok(cases)
}

pub(super) async fn time(cases: &[Case], world: &World, options: &Options) -> Result<Vec<Timing>> {
    // The world's own node has its file to itself.
    let folder = scratch()?;
    let (source, copy) = (&world.names["database"], sqlite_in(folder.path()));
    command::run(kharman("copy").args(["--database-url", source, "--to", &copy])).await?;
    let start_up = async || {
        let start = Instant::now();
        let server = Server::kharman(&copy).await?;
        Connection::open(server.address).await?.get("/readyz", None).await?;
        let millis = millis_since(start);
        server.stop().await.map(|()| millis)
    };
    let mut timings = vec![SERVE.time((SERVE.text.into(), options.rounds), world, start_up).await?];
    for case in cases {
        let run = async || {
            let (folder, mut shell) = (scratch()?, Command::new("sh"));
            let script = format!(r#"kharman() {{ "$0" "$@"; }}; {}"#, case.text);
            shell.args(["-c", &script]).arg(binary()).envs(world.environment());
            Ok(1e3 * command::run(shell.current_dir(&folder)).await?.seconds)
        };
        let call = case.text.split(" | ").find(|it| it.starts_with("kharman")).unwrap_or(case.text);
        let name = call.split(" --database-url").next().unwrap_or(call).replace('"', "");
        timings.push(case.time((name, options.rounds), world, run).await?);
    }
    world.server.settle().await.map(|()| timings)
}
