//! Structured logs on standard error, written so that a slow reader never slows a request.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;
use std::{mem, thread};

use parking_lot::Mutex;
use tracing_subscriber::filter::{Targets, filter_fn};
use tracing_subscriber::prelude::*;

const FLUSH_EVERY: Duration = Duration::from_millis(50);
/// Lines past this many unwritten bytes are dropped.
const MAX_PENDING: usize = 4 << 20;

static PENDING: Mutex<Vec<u8>> = Mutex::new(Vec::new());

/// Starts logging: for people on a terminal, and as JSON lines otherwise.
pub(crate) fn start(filter: Targets) -> io::Result<()> {
    let layer = tracing_subscriber::fmt::layer().with_target(false).with_writer(|| Pending);
    let on_terminal = io::stderr().is_terminal();
    let layer = if on_terminal { layer.boxed() } else { layer.json().flatten_event(true).boxed() };
    // The driver would quote a malformed line of `.pgpass`, password and all.
    let keeps_secrets =
        filter_fn(|it| !it.target().ends_with("pgpass") || it.fields().field("line").is_none());
    tracing_subscriber::registry().with(layer).with(keeps_secrets).with(filter).init();
    thread::Builder::new().name("log".to_owned()).spawn(|| {
        loop {
            thread::sleep(FLUSH_EVERY);
            flush();
        }
    })?;
    Ok(())
}

/// Writes the lines that are waiting.
pub(crate) fn flush() {
    let mut stderr = io::stderr().lock();
    let lines = mem::take(&mut *PENDING.lock());
    stderr.write_all(&lines).ok();
}

struct Pending;

impl Write for Pending {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let mut pending = PENDING.lock();
        if pending.len() < MAX_PENDING {
            pending.extend_from_slice(line);
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
