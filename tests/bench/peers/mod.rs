//! boardgame.io and OpenSpiel, installed under `target` on first use.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tokio::process::Command;

use crate::client::{Heat, Pace};
use crate::command::{WORKSHOP, in_tests, run};
use crate::options::Options;
use crate::server::{Server, lines_of};
use crate::usage::Process;

/// Orchard on boardgame.io, with its matches in memory or in files in a folder.
pub(crate) async fn boardgame_io(options: &Options, store: Option<&Path>) -> Result<Pace> {
    let npm = "npm ci --ignore-scripts";
    let home = install("boardgame.io", &["package.json", "package-lock.json"], npm).await?;
    let node = |script| {
        let mut node = Command::new("node");
        node.env("NODE_PATH", home.join("node_modules")).env("NODE_ENV", "production");
        node.arg(source(script)).kill_on_drop(true);
        node
    };
    let server = Server::start(node("server.cjs").args(store)).await?;
    let mut client = node("client.cjs")
        .args([server.address.port().to_string(), options.in_flight.to_string()])
        .args([options.warm_up, options.seconds].map(|time| time.as_millis().to_string()))
        .stdout(Stdio::piped())
        .spawn()?;
    let process = Process(client.id().context("it has no process id")?);
    let heat = Heat { server: server.process, postmaster: None, client: process };

    let mut lines = lines_of(&mut client)?;
    let mut next_line = async || lines.next_line().await?.context("the peer's client failed");
    let before = next_line().await.and_then(|_| heat.cpu())?;
    let after = next_line().await.and_then(|_| heat.cpu())?;
    let (seconds, millis): (f64, Vec<f64>) = serde_json::from_str(&next_line().await?)?;
    ensure!(client.wait().await?.success(), "the peer's client failed");
    heat.pace(&millis.into_iter().collect(), Duration::try_from_secs_f64(seconds)?, [before, after])
}

/// The actions a second of OpenSpiel's random playouts of Hearts, over about this long.
pub(crate) async fn open_spiel(time: Duration) -> Result<f64> {
    let pip = "python3 -m pip install --no-deps --target packages --requirement requirements.txt";
    let home = install("open_spiel", &["requirements.txt"], pip).await?;
    let mut python = Command::new("python3");
    python.env("PYTHONPATH", home.join("packages")).arg(source("hearts.py"));
    Ok(run(python.arg(time.as_secs_f64().to_string())).await?.output.trim().parse()?)
}

fn source(name: &str) -> PathBuf {
    in_tests("bench/peers").join(name)
}

/// Runs an installer beside copies of the files that pin its packages, unless it has done so.
async fn install(name: &str, pins: &[&str], installer: &str) -> Result<PathBuf> {
    let home = Path::new(WORKSHOP).join("peers").join(name);
    let receipt = home.join("installed");
    let wanted =
        pins.iter().map(|pin| fs::read(source(pin))).collect::<Result<Vec<_>, _>>()?.concat();
    if fs::read(&receipt).is_ok_and(|installed| installed == wanted) {
        return Ok(home);
    }
    eprintln!("installing {name}");
    fs::remove_dir_all(&home).ok();
    fs::create_dir_all(&home)?;
    for pin in pins {
        fs::copy(source(pin), home.join(pin))?;
    }
    let (program, arguments) = installer.split_once(' ').unwrap_or((installer, ""));
    let outcome =
        run(Command::new(program).args(arguments.split_whitespace()).current_dir(&home)).await;
    outcome.with_context(|| format!("cannot install {name}"))?;
    fs::write(receipt, wanted)?;
    Ok(home)
}
