//! The floor's log: a line of JSON for each command, written out in batches as the server's is.

use std::io::{self, Write};
use std::time::Duration;
use std::{mem, thread};

use kharman_domain::player::PlayerId;
use parking_lot::Mutex;

use super::hall::now;

const FLUSH_EVERY: Duration = Duration::from_millis(50);

static PENDING: Mutex<Vec<u8>> = Mutex::new(Vec::new());

pub(super) fn start() {
    thread::spawn(|| {
        loop {
            thread::sleep(FLUSH_EVERY);
            let lines = mem::take(&mut *PENDING.lock());
            io::stderr().write_all(&lines).ok();
        }
    });
}

pub(super) fn request(path: &str, player: PlayerId, took: Duration) -> anyhow::Result<()> {
    let (at, micros) = (now()?, took.as_micros());
    let line = format!(
        r#"{{"timestamp":"{at}","level":"INFO","path":"{path}","player":"{player}","micros":{micros}}}"#
    );
    Ok(writeln!(PENDING.lock(), "{line}")?)
}
