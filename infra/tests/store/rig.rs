//! An empty store with a stopped clock, and events to write.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, AtomicU32, Ordering::Relaxed};
use std::{env, process};

use chrono::{DateTime, Utc};
use kharman_domain::app::{Append, Base, Environment, WallClock};
use kharman_domain::game::Seat;
use kharman_domain::matches::{
    Blueprint, Change, Clock, EventData, ForfeitReason, Match, MatchId, SeatRequest,
};
use kharman_domain::time::Timestamp;
use kharman_infra::{Meters, Opening, SqlStore, SystemRandomness};
use sqlx::{AssertSqlSafe, Connection, PgConnection};
use tempfile::TempDir;

pub(crate) const ME: SeatRequest = SeatRequest::Me {};
pub(crate) const OPEN: SeatRequest = SeatRequest::Open {};
pub(crate) const START: Timestamp = Timestamp::from_millis(1_900_000_000_000);
/// The seconds that each match gives for a move.
pub(crate) const PERIOD: u32 = 5;

pub(crate) struct Rig {
    pub(crate) store: Arc<SqlStore>,
    pub(crate) url: String,
    clock: Arc<StoppedClock>,
    _dir: Option<TempDir>,
}

struct StoppedClock(AtomicI64);

impl WallClock for StoppedClock {
    fn now(&self) -> DateTime<Utc> {
        DateTime::from_timestamp_millis(self.0.load(Relaxed)).unwrap()
    }
}

/// A session behind the store's back.
pub(crate) enum Outsider {
    Sqlite(rusqlite::Connection),
    Postgres(PgConnection),
}

impl Outsider {
    pub(crate) async fn execute(&mut self, sql: &str) {
        match self {
            Self::Sqlite(connection) => connection.execute_batch(sql).unwrap(),
            Self::Postgres(connection) => {
                sqlx::raw_sql(AssertSqlSafe(sql)).execute(connection).await.unwrap();
            }
        }
    }
}

impl Rig {
    pub(crate) async fn sqlite() -> Self {
        let dir = TempDir::new().unwrap();
        Self::at(format!("sqlite://{}/kharman.db", dir.path().display()), Some(dir)).await
    }

    pub(crate) async fn postgres() -> Self {
        static MADE: AtomicU32 = AtomicU32::new(0);
        let url = env::var("KHARMAN_TEST_POSTGRES").expect("run this under `tests/postgres run`");
        let name = format!("contract_{}_{}", process::id(), MADE.fetch_add(1, Relaxed));
        let mut admin = Outsider::Postgres(PgConnection::connect(&url).await.unwrap());
        admin.execute(&format!("CREATE DATABASE {name}")).await;
        Self::at(format!("{}/{name}", url.rsplit_once('/').unwrap().0), None).await
    }

    async fn at(url: String, dir: Option<TempDir>) -> Self {
        let store = SqlStore::open(&url, Opening::Serve, Meters::default()).await.unwrap().into();
        Self { store, url, clock: Arc::new(StoppedClock(START.millis().into())), _dir: dir }
    }

    /// The same database, as another process has it.
    pub(crate) async fn open(&self, opening: Opening) -> Arc<SqlStore> {
        SqlStore::open(&self.url, opening, Meters::default()).await.unwrap().into()
    }

    pub(crate) fn environment(&self) -> Environment {
        Environment { clock: self.clock.clone(), randomness: Arc::new(SystemRandomness) }
    }

    pub(crate) fn now(&self) -> Timestamp {
        self.clock.now().into()
    }

    /// Lets time pass in which no node does anything.
    pub(crate) fn skip(&self, millis: i64) {
        self.clock.0.fetch_add(millis, Relaxed);
    }

    pub(crate) async fn outsider(&self) -> Outsider {
        match self.url.strip_prefix("sqlite://") {
            Some(path) => Outsider::Sqlite(rusqlite::Connection::open(path).unwrap()),
            None => Outsider::Postgres(PgConnection::connect(&self.url).await.unwrap()),
        }
    }

    pub(crate) async fn execute(&self, sql: &str) {
        self.outsider().await.execute(sql).await;
    }

    /// The text for this database.
    pub(crate) fn dialect<'a>(&self, sqlite: &'a str, postgres: &'a str) -> &'a str {
        if self.url.starts_with("sqlite:") { sqlite } else { postgres }
    }

    /// Runs SQL that may change events.
    pub(crate) async fn tamper(&self, sql: &str) {
        let unlock = self.dialect(
            "DROP TRIGGER IF EXISTS events_are_never_updated; DROP TRIGGER IF EXISTS events_are_never_deleted",
            "DROP TRIGGER IF EXISTS events_are_immutable ON events",
        );
        self.execute(&format!("{unlock}; {sql}")).await;
    }

    /// Makes a match's second event unreadable, or readable again.
    pub(crate) async fn set_damaged(&self, id: MatchId, is_damaged: bool) {
        let data = if is_damaged { "'x' || data" } else { "substr(data, 2)" };
        self.tamper(&format!(
            "UPDATE events SET data = {data} WHERE match_id = '{id}' AND seq = 2"
        ))
        .await;
    }
}

/// A public match of Orchard.
pub(crate) fn terms(seats: [SeatRequest; 2]) -> Blueprint {
    let terms = Blueprint::new("orchard".parse().unwrap(), seats.into());
    Blueprint { clock: Clock { seconds_per_move: PERIOD }, ..terms }
}

/// The start of match `number`.
pub(crate) fn start(number: u8) -> (Match, Append) {
    let secret = [number; 32].into();
    let creation = terms([ME, ME]).settle([number; 16].into(), [0; 16].into(), &secret).unwrap();
    let change = Change::create(creation, secret, START, &[]).unwrap();
    (change.state.clone(), Append::new(Base::New(secret), change))
}

/// The end of a match by one seat's resignation.
pub(crate) fn resignation(state: &Match, seat: u8) -> Append {
    let (seat, reason) = (Seat::try_from(seat).unwrap(), ForfeitReason::Resigned);
    let change = Change::new(state, vec![EventData::forfeited(seat, reason)], START, &[]);
    Append::new(Base::After(state.head()), change.unwrap())
}
