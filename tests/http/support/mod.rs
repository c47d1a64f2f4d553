//! Servers, databases and clients for tests.

mod apps;
mod client;
mod command;
mod database;
mod history;
mod load;
mod matches;
mod proxy;
mod relay;
mod server;
mod signing;
mod spec;
mod stream;
mod tournaments;

use std::io::Write;
use std::path::PathBuf;
use std::sync::Barrier;
use std::time::{Duration, Instant};
use std::{fs, thread};

pub(crate) use apps::Receiver;
pub(crate) use client::{Answer, Client, insist};
pub(crate) use command::{Run, kharman};
pub(crate) use database::{Cluster, Database};
pub(crate) use load::Load;
pub(crate) use matches::{GAMES, Match, SEED, bots, editions, hot_seat, seats, vector};
pub(crate) use proxy::{Pooler, Proxy};
pub(crate) use relay::Relay;
pub(crate) use serde_json::{Value, json};
pub(crate) use server::Server;
pub(crate) use signing::Signer;
pub(crate) use spec::SPEC;
pub(crate) use stream::Stream;
pub(crate) use tournaments::Cup;

/// Only a hang takes this long. No test depends on how fast the machine is.
pub(crate) const PATIENCE: Duration = Duration::from_mins(2);

/// A path from the repository's root.
pub(crate) fn path(file: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "..", file].iter().collect()
}

pub(crate) fn read(file: &str) -> String {
    fs::read_to_string(path(file)).unwrap()
}

pub(crate) fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

pub(crate) fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("not a list: {value}"))
}

pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("not a string: {value}"))
}

/// One field of each item, by JSON pointer.
pub(crate) fn each(items: &[Value], pointer: &str) -> Value {
    items.iter().map(|item| item.pointer(pointer).cloned().unwrap_or_default()).collect()
}

#[track_caller]
pub(crate) fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(20));
    }
}

/// Runs `count` jobs on threads that all start together.
pub(crate) fn at_once<T: Send>(count: usize, job: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let (start, job) = (&Barrier::new(count), &job);
    thread::scope(|scope| {
        let spawn = |index| {
            scope.spawn(move || {
                start.wait();
                job(index)
            })
        };
        let threads: Vec<_> = (0..count).map(spawn).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}
