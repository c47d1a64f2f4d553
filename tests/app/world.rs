//! Nodes on one store in memory, whose background work a test runs by hand.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, AtomicU64, Ordering::Relaxed};

use async_trait::async_trait;
use chrono::{DateTime, Utc};
use kharman_domain::app::store::{Freshness, Stored};
use kharman_domain::app::{
    Agenda, App, Duty, Error, MorePorts, Ports, Randomness, Session, Thinkers, WallClock,
};
use kharman_domain::matches::{Blueprint, Clock, Command, SeatRequest, Sight, Snapshot};
use kharman_domain::player::Name;
use kharman_domain::time::Timestamp;
use parking_lot::Mutex;
use sha2::{Digest, Sha256};
use tokio::task::JoinSet;

use crate::memory::{Memory, Unsigned};

pub(crate) const ME: SeatRequest = SeatRequest::Me {};
pub(crate) const OPEN: SeatRequest = SeatRequest::Open {};
/// The seconds that each match gives for a move.
pub(crate) const PERIOD: u32 = 5;

/// The clock, the randomness, the bots' threads and the agenda.
#[derive(Debug, Default)]
pub(crate) struct Outside {
    millis: AtomicI64,
    draws: AtomicU64,
    pub(crate) rehearsals: AtomicU64,
    outage: Mutex<Timestamp>,
    /// Whether another node holds every lease.
    pub(crate) is_leased: Mutex<bool>,
}

impl WallClock for Outside {
    fn now(&self) -> DateTime<Utc> {
        DateTime::from_timestamp_millis(1_900_000_000_000 + self.millis.load(Relaxed)).unwrap()
    }
}

impl Randomness for Outside {
    fn fill(&self, bytes: &mut [u8]) -> Stored<()> {
        let draw = Sha256::digest(self.draws.fetch_add(1, Relaxed).to_be_bytes());
        bytes.copy_from_slice(&draw[..bytes.len()]);
        Ok(())
    }
}

impl Thinkers for Outside {
    fn spawn(&self, thought: Box<dyn FnOnce() + Send>) {
        thought();
    }
}

#[async_trait]
impl Agenda for Outside {
    async fn lease(&self, _: &str, _: Timestamp, _: Timestamp) -> Stored<bool> {
        Ok(!*self.is_leased.lock())
    }

    async fn probe_write(&self) -> Stored<()> {
        self.rehearsals.fetch_add(1, Relaxed);
        tokio::task::yield_now().await;
        Ok(())
    }

    async fn last_outage(&self) -> Stored<Timestamp> {
        Ok(*self.outage.lock())
    }

    async fn record_outage(&self, at: Timestamp, not_after: Timestamp) -> Stored<Timestamp> {
        let mut stored = self.outage.lock();
        *stored = if (at..=not_after).contains(&stored) { *stored } else { at };
        Ok(*stored)
    }
}

#[derive(Default)]
pub(crate) struct World {
    pub(crate) store: Arc<Memory>,
    pub(crate) outside: Arc<Outside>,
}

impl World {
    pub(crate) fn node(&self) -> Node {
        let ports = Ports {
            store: self.store.clone(),
            clock: self.outside.clone(),
            randomness: self.outside.clone(),
            signer: Arc::new(Unsigned),
            thinkers: self.outside.clone(),
            chores: tokio::sync::mpsc::channel(1).0,
        };
        let more = MorePorts { agenda: Some(self.outside.clone()), ..MorePorts::default() };
        let app = App::with(ports, more, None);
        Node { duties: app.take_up_duties(), app }
    }

    /// Lets time pass in which no node does anything.
    pub(crate) fn skip(&self, millis: i64) {
        self.outside.millis.fetch_add(millis, Relaxed);
    }

    /// Lets time pass in which `nodes` do their duties, and returns what they report.
    pub(crate) async fn run(&self, seconds: u32, nodes: &[&Node]) -> Vec<Error> {
        let mut failures = Vec::new();
        for _ in 0..4 * seconds {
            self.skip(250);
            for duty in nodes.iter().flat_map(|node| &node.duties) {
                failures.extend(perform(duty).await);
            }
        }
        failures
    }
}

async fn perform(duty: &Arc<dyn Duty>) -> Vec<Error> {
    let round = Arc::clone(duty).round().await;
    round.jobs.into_iter().collect::<JoinSet<()>>().join_all().await;
    round.failures
}

pub(crate) struct Node {
    pub(crate) app: Arc<App>,
    duties: Vec<Arc<dyn Duty>>,
}

impl Node {
    /// Does one round of one duty.
    pub(crate) async fn perform(&self, name: &str) -> Vec<Error> {
        perform(self.duties.iter().find(|duty| duty.name() == name).unwrap()).await
    }

    pub(crate) async fn player(&self) -> Session {
        let (_, token) = self.app.accounts.register(&Name::new("Ada").unwrap()).await.unwrap();
        self.app.accounts.authenticate(&token.to_string(), Freshness::Current).await.unwrap()
    }

    pub(crate) async fn create(&self, creator: Session, terms: Blueprint) -> Snapshot {
        self.app.commands.create(creator, terms, None).await.unwrap()
    }

    pub(crate) async fn send(
        &self,
        caller: Session,
        game: &Snapshot,
        command: Command,
    ) -> Result<Snapshot, Error> {
        self.app.commands.command(caller, game.id, command, None).await
    }

    pub(crate) async fn look(&self, game: &Snapshot) -> Snapshot {
        self.app.queries.get(Session::STRANGER, game.id, Sight::default()).await.unwrap()
    }
}

pub(crate) fn orchard(seats: [SeatRequest; 2]) -> Blueprint {
    let mut terms = Blueprint::new("orchard".parse().unwrap(), seats.into());
    terms.clock = Clock { seconds_per_move: PERIOD };
    terms
}

/// The first of the legal moves, for the position that was seen.
pub(crate) fn a_move(seen: &Snapshot) -> Command {
    Command::Play { seat: seen.seat, play: seen.legal_moves[0], expected_seq: Some(seen.seq) }
}
