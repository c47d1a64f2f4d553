//! A server in a process of its own, on a free port of loopback.

use std::fs::{self, File};
use std::net::SocketAddr;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, BufReader, Lines};
use tokio::process::{Child, ChildStdout, Command};

use crate::client::Connection;
use crate::command::{binary, scratch};
use crate::usage::Process;

/// The highest rate limit. No load reaches it, but every request is counted against it.
pub(crate) const COUNTING: [&str; 2] = ["--rate-limit", "1000000"];

pub(crate) const OPERATOR: &str = "the-token-of-the-operator-of-the-benchmark";
/// Lets the benchmark make apps, and take their webhooks on loopback.
pub(crate) const FOR_APPS: [&str; 4] =
    ["--operator-token", OPERATOR, "--webhook-allow", "127.0.0.1"];

/// Killed when it is dropped.
pub(crate) struct Server {
    pub(crate) address: SocketAddr,
    pub(crate) process: Process,
    child: Child,
    _output: Lines<BufReader<ChildStdout>>,
    _logs: TempDir,
}

impl Server {
    /// Kharman as it comes, a log line for each request included, but without rate limits.
    pub(crate) async fn kharman(database: &str) -> Result<Self> {
        Self::serve(binary(), database, &["--rate-limit", "0"]).await
    }

    pub(crate) async fn serve(binary: &Path, database: &str, flags: &[&str]) -> Result<Self> {
        let serve = ["serve", "--listen", "127.0.0.1:0", "--database-url", database];
        Self::start(Command::new(binary).args(serve).args(flags)).await
    }

    /// Kharman with its default limits, and if asked with only so many file descriptors.
    pub(crate) async fn limited(database: &str, files: Option<usize>) -> Result<Self> {
        let limit = files.map(|files| format!("ulimit -n {files} && ")).unwrap_or_default();
        let mut command = Command::new("sh");
        command.args(["-c", &format!(r#"{limit}exec "$0" "$@""#)]).arg(binary()).args(FOR_APPS);
        Self::start(command.args(["--listen", "127.0.0.1:0", "--database-url", database])).await
    }

    pub(crate) async fn floor(folder: &Path) -> Result<Self> {
        Self::start(Command::new(std::env::current_exe()?).arg("--serve-floor").arg(folder)).await
    }

    /// Starts a program that prints a line ending in `serving on http://ADDRESS`.
    pub(crate) async fn start(command: &mut Command) -> Result<Self> {
        let name = command.as_std().get_program().display().to_string();
        let logs = scratch()?;
        let log = logs.path().join("log");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(File::create(&log)?);
        let child = command.kill_on_drop(true).spawn();
        let mut child = child.with_context(|| format!("cannot start {name}"))?;
        let process = Process(child.id().context("it has no process id")?);
        let mut output = lines_of(&mut child)?;
        while let Some(line) = output.next_line().await? {
            if let Some((_, address)) = line.split_once("serving on http://") {
                let address: SocketAddr = address.parse()?;
                ensure!(address.ip().is_loopback(), "{name} serves on {address}, not on loopback");
                return Ok(Self { address, process, child, _output: output, _logs: logs });
            }
        }
        child.wait().await?;
        bail!("{name} ended before it served:\n{}", fs::read_to_string(log)?)
    }

    /// Waits until the server has no background work left.
    pub(crate) async fn settle(&self) -> Result<()> {
        Connection::open(self.address).await?.get("/readyz", None).await?;
        loop {
            let before = self.process.cpu()?;
            tokio::time::sleep(Duration::from_secs(2)).await;
            if self.process.cpu()? - before < 0.1 {
                return Ok(());
            }
        }
    }

    /// Stops Kharman as an operator would, so that it leaves its database in one file.
    pub(crate) async fn stop(mut self) -> Result<()> {
        let id = Pid::from_raw(self.process.0.try_into()?).context("it has no process id")?;
        kill_process(id, Signal::TERM)?;
        let status = self.child.wait().await?;
        ensure!(status.success(), "the server ended with {status}");
        Ok(())
    }
}

pub(crate) fn lines_of(child: &mut Child) -> Result<Lines<BufReader<ChildStdout>>> {
    Ok(BufReader::new(child.stdout.take().context("its output is not piped")?).lines())
}

pub(crate) fn sqlite_in(folder: &Path) -> String {
    format!("sqlite://{}/kharman.db", folder.display())
}
