//! The floor's writer: one thread, which commits all entries that are waiting together.

use std::path::Path;
use std::sync::mpsc;
use std::{iter, thread};

use anyhow::{Context, Result};
use kharman_domain::matches::{Match, MatchId, Record};
use kharman_domain::proof::Secret;
use rusqlite::{Connection, params};
use tokio::sync::oneshot;

const BATCH: usize = 256;

/// The settings are the server's, and so is the durability.
const SCHEMA: &str = "
    PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = 8192;
    PRAGMA cache_size = -4096; PRAGMA temp_store = MEMORY;
    CREATE TABLE events (match_id TEXT NOT NULL, seq INTEGER NOT NULL, at INTEGER NOT NULL,
        data TEXT NOT NULL, hash BLOB NOT NULL, retry_key BLOB, PRIMARY KEY (match_id, seq))
        STRICT, WITHOUT ROWID;
    CREATE TABLE secrets (match_id TEXT NOT NULL PRIMARY KEY, secret BLOB NOT NULL)
        STRICT, WITHOUT ROWID;
    CREATE TABLE progress (match_id TEXT NOT NULL PRIMARY KEY, seq INTEGER NOT NULL,
        to_move INTEGER NOT NULL) STRICT, WITHOUT ROWID;";

/// A hash of a player and their retry key.
pub(super) type Key = [u8; 16];

/// All that one command writes.
pub(super) struct Entry {
    id: MatchId,
    seq: i64,
    to_move: u8,
    records: Vec<Record>,
    secret: Option<Secret>,
    key: Option<Key>,
}

impl Entry {
    pub(super) fn new(
        state: &Match,
        records: Vec<Record>,
        secret: Option<Secret>,
        key: Option<Key>,
    ) -> Self {
        let (id, seq, to_move) = (state.id(), state.seq().into(), state.to_move().bits());
        Self { id, seq, to_move, records, secret, key }
    }
}

type Waiting = (Entry, oneshot::Sender<()>);

pub(super) struct Journal(mpsc::Sender<Waiting>);

impl Journal {
    pub(super) fn create(file: &Path) -> Result<Self> {
        let database = Connection::open(file)?;
        database.execute_batch(SCHEMA)?;
        let (queue, waiting) = mpsc::channel();
        thread::Builder::new().name("writer".to_owned()).spawn(move || {
            if let Err(error) = write(&database, &waiting) {
                eprintln!("the floor cannot write: {error}");
            }
        })?;
        Ok(Self(queue))
    }

    /// Returns when the entry is on disk.
    pub(super) async fn append(&self, entry: Entry) -> Result<()> {
        let (stored, on_disk) = oneshot::channel();
        self.0.send((entry, stored)).ok();
        on_disk.await.context("the writer has stopped")
    }
}

fn write(database: &Connection, waiting: &mpsc::Receiver<Waiting>) -> rusqlite::Result<()> {
    let (mut begin, mut commit) = (database.prepare("BEGIN")?, database.prepare("COMMIT")?);
    let mut add_event = database.prepare("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?)")?;
    let mut add_secret = database.prepare("INSERT INTO secrets VALUES (?, ?)")?;
    let mut set_progress = database.prepare(
        "INSERT INTO progress VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET seq = ?2, to_move = ?3",
    )?;
    let mut batch = Vec::with_capacity(BATCH);
    while let Ok(first) = waiting.recv() {
        begin.execute([])?;
        for (mut entry, stored) in iter::once(first).chain(waiting.try_iter()).take(BATCH) {
            let id = entry.id.to_string();
            for Record { seq, at, data, hash, .. } in &entry.records {
                let (seq, key) = (i64::from(*seq), entry.key.take());
                add_event.execute(params![id, seq, at.millis(), data, hash.as_bytes(), key])?;
            }
            if let Some(secret) = entry.secret {
                add_secret.execute(params![id, secret.as_bytes()])?;
            }
            set_progress.execute(params![id, entry.seq, entry.to_move])?;
            batch.push(stored);
        }
        commit.execute([])?;
        for stored in batch.drain(..) {
            stored.send(()).ok();
        }
    }
    Ok(())
}
