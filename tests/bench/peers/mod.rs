//! Colyseus, boardgame.io and OpenSpiel, installed under `target` on first use.

use std::fs;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tokio::process::Command;

use crate::client::{Heat, Pace};
use crate::command::{in_tests, install, run, scratch};
use crate::options::Options;
use crate::server::{Server, lines_of};
use crate::usage::Process;

/// Colyseus needs it, and boardgame.io gets the same.
const NODE_VERSION: u32 = 22;
/// Node.js compiles as it runs, and would be slow in a race that started sooner.
const LEAST_WARM_UP: Duration = Duration::from_secs(4);

#[derive(Clone, Copy)]
pub(crate) enum Peer {
    BoardgameIo,
    Colyseus,
    /// With each move committed to SQLite before it is shown.
    DurableColyseus,
}

/// Plays Orchard on a peer, through its own Node.js client.
pub(crate) async fn race(peer: Peer, options: &Options) -> Result<Pace> {
    let (program, folder) = (node_program().await?, scratch()?);
    let pins = ["package.json", "package-lock.json"].map(source);
    let home = install("node-packages", &pins, "npm ci --ignore-scripts").await?;
    let (name, store) = match peer {
        Peer::BoardgameIo => ("boardgame-io", None),
        Peer::Colyseus => ("colyseus", None),
        Peer::DurableColyseus => ("colyseus", Some(folder.path())),
    };
    // `import` looks for packages only beside the script.
    let [server, client] = ["server", "client"].map(|role| format!("{name}-{role}.cjs"));
    for script in ["orchard.cjs", "race.cjs", &server, &client] {
        fs::copy(source(script), home.join(script))?;
    }
    let node = |script| {
        let mut node = Command::new(&program);
        node.env("NODE_ENV", "production").arg(home.join(script)).kill_on_drop(true);
        node
    };
    let server = Server::start(node(server).args(store)).await?;
    let warm_up = options.warm_up.max(LEAST_WARM_UP);
    let mut client = node(client)
        .args([server.address.port().to_string(), options.in_flight.to_string()])
        .args([warm_up, options.seconds].map(|time| time.as_millis().to_string()))
        .stdout(Stdio::piped())
        .spawn()?;
    let process = Process(client.id().context("it has no process id")?);
    let heat = Heat { servers: vec![server.process], postmaster: None, client: process };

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
    let home = install("open_spiel", &[source("requirements.txt")], pip).await?;
    let mut python = Command::new("python3");
    python.env("PYTHONPATH", home.join("packages")).arg(source("hearts.py"));
    Ok(run(python.arg(time.as_secs_f64().to_string())).await?.output.trim().parse()?)
}

fn source(name: &str) -> PathBuf {
    in_tests("bench/peers").join(name)
}

/// The Node.js on the `PATH` if it is new enough, and else conda-forge's.
async fn node_program() -> Result<PathBuf> {
    let asked = run(Command::new("node").args(["-p", "parseInt(process.versions.node)"])).await;
    let version = asked.ok().and_then(|run| run.output.trim().parse::<u32>().ok());
    if version.is_some_and(|version| version >= NODE_VERSION) {
        return Ok("node".into());
    }
    let installer =
        format!("micromamba create -q -y -p ./env -c conda-forge nodejs={NODE_VERSION}");
    let home = install("node", &[], &installer).await;
    let needs = format!("the peers need Node.js {NODE_VERSION}, or micromamba to install it");
    Ok(home.context(needs)?.join("env/bin/node"))
}
