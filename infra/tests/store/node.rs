//! A node with the real wiring, whose background work a test runs by hand.

use std::mem;
use std::sync::Arc;

use futures_util::future::{BoxFuture, join_all};
use kharman_domain::app::{App, Author, Error, Ports, Result, Retry, Runtime, Session, ThreadPool};
use kharman_domain::matches::{Blueprint, Command, Sight, Snapshot};
use kharman_domain::player::{Name, Token, TokenHash};
use kharman_infra::{Meters, Opening, Supervisor};
use parking_lot::Mutex;

use crate::rig::Rig;

/// Keeps jobs and failures until the test asks for them, and calculates on the spot.
#[derive(Default)]
struct ByHand {
    jobs: Mutex<Vec<BoxFuture<'static, ()>>>,
    failures: Mutex<Vec<Error>>,
}

impl Runtime for ByHand {
    fn spawn(&self, job: BoxFuture<'static, ()>) {
        self.jobs.lock().push(job);
    }

    fn sleep(&self, _: std::time::Duration) -> BoxFuture<'static, ()> {
        Box::pin(std::future::pending())
    }

    fn report(&self, _: &'static str, error: &Error) {
        self.failures.lock().push(error.clone());
    }

    fn set_backlog(&self, _: &'static str, _: u64) {}
}

impl ThreadPool for ByHand {
    fn spawn(&self, work: Box<dyn FnOnce() + Send>) {
        work();
    }

    fn threads(&self) -> usize {
        1
    }
}

pub(crate) struct Node {
    pub(crate) app: App,
    runtime: Arc<ByHand>,
}

impl Rig {
    /// Starts another node. Only its tail runs by itself.
    pub(crate) async fn node(&self) -> Node {
        self.node_thinking_on(Arc::new(ByHand::default())).await
    }

    pub(crate) async fn node_thinking_on(&self, threads: Arc<dyn ThreadPool>) -> Node {
        // A SQLite file takes one node, and the rig's own store has its lock.
        let opening =
            if self.url.starts_with("sqlite:") { Opening::Change } else { Opening::Serve };
        let (store, runtime) = (self.open(opening).await, Arc::<ByHand>::default());
        let ports = Ports {
            environment: self.environment(),
            signer: Arc::new(store.signer().await.unwrap()),
            runtime: runtime.clone(),
            courier: Arc::new(
                kharman_infra::HttpCourier::new(kharman_infra::Reach::default()).unwrap(),
            ),
            bot_threads: threads.clone(),
            review_threads: threads,
        };
        let app = App::start(&store, ports, Some("operator")).await.unwrap();
        tokio::spawn(Supervisor::new(Meters::default()).supervise(app.tail.clone()));
        Node { app, runtime }
    }

    /// Lets time pass in which `nodes` do their background work, and returns what they report.
    pub(crate) async fn run(&self, seconds: u32, nodes: &[&Node]) -> Vec<Error> {
        let mut failures = Vec::new();
        for _ in 0..4 * seconds {
            self.skip(250);
            for node in nodes {
                for task in node.app.tasks.iter().filter(|task| task.name() != "tail") {
                    failures.extend(node.perform(task.name()).await);
                }
            }
        }
        failures
    }
}

impl Node {
    /// Does one round of a task and every job that is waiting, and returns the failures.
    pub(crate) async fn perform(&self, name: &str) -> Vec<Error> {
        let task = self.app.tasks.iter().find(|task| task.name() == name).unwrap();
        let failure = Arc::clone(task).round().await.err();
        let jobs = mem::take(&mut *self.runtime.jobs.lock());
        join_all(jobs).await;
        mem::take(&mut *self.runtime.failures.lock()).into_iter().chain(failure).collect()
    }

    pub(crate) async fn register(&self) -> (Session, Token) {
        let (_, token) = self.app.accounts.register(&Name::new("Ada").unwrap()).await.unwrap();
        (self.session(token).await.unwrap(), token)
    }

    pub(crate) async fn player(&self) -> Session {
        self.register().await.0
    }

    pub(crate) async fn session(&self, token: impl ToString) -> Result<Session> {
        self.app.directory.authenticate(TokenHash::of(&token.to_string()), None).await
    }

    pub(crate) async fn create(&self, creator: Session, terms: Blueprint) -> Snapshot {
        self.app.commands.create(Author::new(creator, None), terms, None).await.unwrap()
    }

    pub(crate) async fn send(
        &self,
        caller: Session,
        game: &Snapshot,
        command: Command,
    ) -> Result<Snapshot> {
        self.app.commands.command(Author::new(caller, None), game.id, command).await
    }

    /// Plays the first of the legal moves, for the position that was seen.
    pub(crate) async fn play(&self, caller: Session, seen: &Snapshot) -> Result<Snapshot> {
        self.play_as(Author::new(caller, None), seen).await
    }

    pub(crate) async fn play_as(&self, author: Author<'_>, seen: &Snapshot) -> Result<Snapshot> {
        let played = self.app.moves.play(
            author,
            seen.id,
            Command::Play {
                seat: seen.seat,
                play: seen.legal_moves[0],
                expected_seq: Some(seen.seq),
                signature: None,
            },
        );
        played.await.map(|scene| scene.snapshot())
    }

    pub(crate) async fn look(&self, game: &Snapshot) -> Snapshot {
        self.app.tail.sync().await.unwrap();
        self.app.queries.get(Session::STRANGER, game.id, Sight::default()).await.unwrap()
    }
}

/// The one key of the tests, for the request with this number.
pub(crate) fn retry(request: u8) -> Retry {
    Retry { key: "once".to_owned(), fingerprint: [request; 32].into() }
}
