//! An empty store, a node on it whose clock moves only when told to, and events to write.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;
use std::{env, process};

use chrono::{DateTime, Utc};
use kharman_domain::app::store::{Append, Base, Store};
use kharman_domain::app::{App, MorePorts, Ports, Signer, WallClock};
use kharman_domain::game::Seat;
use kharman_domain::matches::{
    Blueprint, Change, Clock, EventData, ForfeitReason, Match, SeatRequest,
};
use kharman_domain::time::Timestamp;
use kharman_infra::{Meters, Opening, SqlStore, SystemRandomness, ThinkerPool};
use parking_lot::Mutex;
use sqlx::{AssertSqlSafe, Connection, PgConnection, SqliteConnection};
use tempfile::TempDir;

use crate::memory::{Memory, Unsigned};

pub(crate) const ME: SeatRequest = SeatRequest::Me {};
pub(crate) const START: Timestamp = Timestamp::from_millis(1_900_000_000_000);

pub(crate) struct Rig {
    pub(crate) store: Arc<dyn Store>,
    pub(crate) app: Arc<App>,
    sql: Option<Arc<SqlStore>>,
    clock: Arc<StoppedClock>,
    pub(crate) url: String,
    _dir: Option<TempDir>,
}

#[derive(Debug)]
struct StoppedClock(Mutex<DateTime<Utc>>);

impl WallClock for StoppedClock {
    fn now(&self) -> DateTime<Utc> {
        *self.0.lock()
    }
}

impl Rig {
    pub(crate) async fn sqlite() -> Self {
        let dir = TempDir::new().unwrap();
        Self::open(&format!("sqlite://{}/kharman.db", dir.path().display()), Some(dir)).await
    }

    pub(crate) async fn postgres() -> Self {
        static MADE: AtomicU32 = AtomicU32::new(0);
        let url = env::var("KHARMAN_TEST_POSTGRES").expect("run this under `tests/postgres run`");
        let name = format!("contract_{}_{}", process::id(), MADE.fetch_add(1, Ordering::Relaxed));
        execute(&url, &format!("CREATE DATABASE {name}")).await;
        Self::open(&format!("{}/{name}", url.rsplit_once('/').unwrap().0), None).await
    }

    async fn open(url: &str, dir: Option<TempDir>) -> Self {
        let store = SqlStore::open(url, Opening::OrCreate, Meters::default()).await.unwrap();
        let signer = Arc::new(store.signer().await.unwrap());
        let store = Arc::new(store);
        Self { sql: Some(store.clone()), url: url.to_owned(), _dir: dir, ..Self::on(store, signer) }
    }

    pub(crate) fn memory() -> Self {
        Self::on(Arc::new(Memory::default()), Arc::new(Unsigned))
    }

    fn on(store: Arc<dyn Store>, signer: Arc<dyn Signer>) -> Self {
        let start = DateTime::from_timestamp_millis(START.millis()).unwrap();
        let clock = Arc::new(StoppedClock(start.into()));
        let app = App::new(ports(store.clone(), clock.clone(), signer), None);
        Self { store, app, sql: None, clock, url: String::new(), _dir: None }
    }

    /// The store with all its ports, in a test that is marked `sql`.
    pub(crate) fn sql(&self) -> &Arc<SqlStore> {
        self.sql.as_ref().unwrap()
    }

    /// Another node on the same store and clock.
    pub(crate) fn node_with(&self, more: MorePorts) -> Arc<App> {
        App::with(ports(self.store.clone(), self.clock.clone(), Arc::new(Unsigned)), more, None)
    }

    /// Runs SQL behind the store's back.
    pub(crate) async fn execute(&self, sql: &str) {
        execute(&self.url, sql).await;
    }

    pub(crate) fn wait(&self, seconds: u64) {
        *self.clock.0.lock() += Duration::from_secs(seconds);
    }
}

fn ports(store: Arc<dyn Store>, clock: Arc<StoppedClock>, signer: Arc<dyn Signer>) -> Ports {
    Ports {
        store,
        clock,
        randomness: Arc::new(SystemRandomness),
        signer,
        thinkers: Arc::new(ThinkerPool::start().unwrap()),
        chores: tokio::sync::mpsc::channel(1).0,
    }
}

async fn execute(url: &str, sql: &str) {
    let sql = sqlx::raw_sql(AssertSqlSafe(sql));
    if url.starts_with("sqlite:") {
        sql.execute(&mut SqliteConnection::connect(url).await.unwrap()).await.unwrap();
    } else {
        sql.execute(&mut PgConnection::connect(url).await.unwrap()).await.unwrap();
    }
}

/// A public match of Orchard with 100 seconds a move.
pub(crate) fn terms(seats: [SeatRequest; 2]) -> Blueprint {
    let mut terms = Blueprint::new("orchard".parse().unwrap(), seats.into());
    terms.clock = Clock { seconds_per_move: 100 };
    terms
}

/// The start of match `number`.
pub(crate) fn start(number: u8) -> (Match, Append) {
    let secret = [number; 32].into();
    let creation = terms([ME, ME]).settle([number; 16].into(), [0; 16].into(), &secret).unwrap();
    stored(Base::New(secret), Change::create(creation, secret, START, &[]).unwrap())
}

/// The end of a match by one seat's resignation.
pub(crate) fn resignation(state: &Match, seat: u8) -> Append {
    let (seat, reason) = (Seat::try_from(seat).unwrap(), ForfeitReason::Resigned);
    let change =
        Change::new(state, vec![EventData::SeatForfeited { seat, reason }], START, &[]).unwrap();
    stored(Base::After(state.head()), change).1
}

fn stored(base: Base, Change { state, records, events, .. }: Change) -> (Match, Append) {
    let append = Append::new(base, records, &events, &state);
    (state, append)
}
