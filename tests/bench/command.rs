//! Programs that run to their end, and where they keep their files.

use std::convert::Infallible;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use tokio::process::Command;

use crate::usage::Process;

/// Under `target`, because the system's own may be in memory, where a sync costs nothing.
const WORKSHOP: &str = env!("CARGO_TARGET_TMPDIR");

const LOOK_EVERY: Duration = Duration::from_millis(20);

static CHOSEN_BINARY: OnceLock<PathBuf> = OnceLock::new();

/// The server under test.
pub(crate) fn binary() -> &'static Path {
    CHOSEN_BINARY.get().map_or(Path::new(env!("CARGO_BIN_EXE_kharman")), PathBuf::as_path)
}

/// Puts another build under test, for the whole run.
pub(crate) fn choose_binary(path: &Path) {
    CHOSEN_BINARY.get_or_init(|| path.to_owned());
}

pub(crate) fn kharman(verb: &str) -> Command {
    let mut command = Command::new(binary());
    command.arg(verb);
    command
}

/// A file of the repository's `tests` folder.
pub(crate) fn in_tests(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests").join(path)
}

pub(crate) fn scratch() -> Result<TempDir> {
    fs::create_dir_all(WORKSHOP)?;
    Ok(TempDir::with_prefix_in("bench-", WORKSHOP)?)
}

/// What a program that succeeded has printed and used.
pub(crate) struct Run {
    pub(crate) output: String,
    pub(crate) seconds: f64,
    /// Also counts any other child of this process that ended meanwhile.
    pub(crate) cpu: f64,
    pub(crate) peak_memory: f64,
}

pub(crate) async fn run(command: &mut Command) -> Result<Run> {
    let name = command.as_std().get_program().display().to_string();
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
    let (start, cpu_before) = (Instant::now(), Process::this().cpu()?);
    let child = command.spawn().with_context(|| format!("cannot start {name}"))?;
    let process = Process(child.id().context("it has no process id")?);
    let mut peak_memory = f64::NAN;
    let ended = tokio::select! {
        ended = child.wait_with_output() => ended?,
        never = watch(process, &mut peak_memory) => match never {},
    };
    let (seconds, cpu) = (start.elapsed().as_secs_f64(), Process::this().cpu()? - cpu_before);
    let [output, errors] =
        [ended.stdout, ended.stderr].map(|it| String::from_utf8_lossy(&it).into());
    ensure!(ended.status.success(), "{name} ended with {}:\n{output}{errors}", ended.status);
    Ok(Run { output, seconds, cpu, peak_memory })
}

/// Runs an installer beside copies of the files that pin its packages, unless it has done so.
pub(crate) async fn install(name: &str, pins: &[PathBuf], installer: &str) -> Result<PathBuf> {
    let home = Path::new(WORKSHOP).join("peers").join(name);
    let receipt = home.join("installed");
    let mut wanted = pins.iter().map(fs::read).collect::<Result<Vec<_>, _>>()?.concat();
    wanted.extend(installer.bytes());
    if fs::read(&receipt).is_ok_and(|installed| installed == wanted) {
        return Ok(home);
    }
    eprintln!("installing {name}");
    fs::remove_dir_all(&home).ok();
    fs::create_dir_all(&home)?;
    for pin in pins {
        fs::copy(pin, home.join(pin.file_name().context("a pin is not a file")?))?;
    }
    let outcome = run(Command::new("sh").args(["-c", installer]).current_dir(&home)).await;
    outcome.with_context(|| format!("cannot install {name}"))?;
    fs::write(receipt, wanted)?;
    Ok(home)
}

/// The peak that `wait4` reports would count this process's memory too, from before the `exec`.
async fn watch(process: Process, peak_memory: &mut f64) -> Infallible {
    loop {
        *peak_memory = process.peak_memory().unwrap_or(*peak_memory);
        tokio::time::sleep(LOOK_EVERY).await;
    }
}
