//! The tail of the log of commits, which a node reads once for all its caches and subscribers.
//!
//! The node's own commits are handed over by the store, and need no read as long as no other node
//! has committed in between.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicI64, AtomicU64};
use std::sync::{Arc, OnceLock, Weak};
use std::time::Duration;

use async_trait::async_trait;
use parking_lot::{Mutex, RwLock};
use tokio::sync::{Notify, watch};

use crate::app::{Commit, CommitLog, Head, Observer, Position, Result, Task, Touch};

/// How long the tail may go without a read. Wake-ups from other nodes can be lost.
const READ_EVERY: Duration = Duration::from_secs(1);

/// This node's place in the log of commits.
pub struct Tail {
    log: Arc<dyn CommitLog>,
    observers: OnceLock<Vec<Weak<dyn Observer>>>,
    /// Held while commits are applied, so that observers get them in order.
    applying: Mutex<()>,
    head: RwLock<Head>,
    /// The number of the last commit that is known to have changed an account, read or not.
    last_account_change: AtomicI64,
    wanted: Notify,
    /// How often a read has been asked for, and how many of those the last read answered.
    asked: AtomicU64,
    answered: watch::Sender<(u64, Result<()>)>,
}

impl Tail {
    pub(crate) fn new(log: Arc<dyn CommitLog>) -> Arc<Self> {
        Arc::new_cyclic(|tail| {
            log.feed(tail.clone());
            let (observers, applying, head, last_account_change, wanted, asked) =
                Default::default();
            let answered = watch::Sender::new((0, Ok(())));
            Self { log, observers, applying, head, last_account_change, wanted, asked, answered }
        })
    }

    /// Sets who is told of commits, in this order.
    pub(crate) fn set_observers(&self, observers: &[Arc<dyn Observer>]) {
        self.observers.get_or_init(|| observers.iter().map(Arc::downgrade).collect());
    }

    /// The end of the log, as far as this node has read it.
    pub(crate) fn head(&self) -> Head {
        *self.head.read()
    }

    /// Takes a commit of this node's, which led from `previous` to `head`. It returns false
    /// if it must read the log to get there.
    pub fn accept(&self, previous: Position, head: Head, touches: Vec<Touch>) -> bool {
        let _applying = self.applying.lock();
        let known = self.head();
        // An outage concerns matches that only the store can name.
        let is_next = known.position == previous && known.outage == head.outage;
        if is_next {
            self.apply(&Commit { position: head.position, touches });
            *self.head.write() = head;
        } else {
            self.last_account_change.store(head.last_account_change, SeqCst);
            self.wake();
        }
        is_next
    }

    /// Has the tail read the log soon.
    pub fn wake(&self) {
        self.wanted.notify_one();
    }

    /// Waits until all that was committed before the call has been applied. Callers who come
    /// together share one query.
    pub async fn sync(&self) -> Result<()> {
        let (ticket, mut answered) =
            (self.asked.fetch_add(1, SeqCst) + 1, self.answered.subscribe());
        self.wake();
        let answer = answered.wait_for(|(last_ticket, _)| *last_ticket >= ticket).await;
        answer.map_or(Ok(()), |answer| answer.1.clone())
    }

    /// Waits until the commit with this number has been applied.
    pub(crate) async fn reach(&self, number: i64) -> Result<()> {
        if self.head().position.number < number { Box::pin(self.sync()).await } else { Ok(()) }
    }

    /// Waits for any change to an account that came before one of this node's own commits.
    pub(crate) async fn reach_accounts(&self) -> Result<()> {
        self.reach(self.last_account_change.load(SeqCst)).await
    }

    /// Reads and applies what has been committed. Only one caller may be at it.
    pub(crate) async fn read(&self) -> Result<()> {
        let from = self.head().position;
        let (head, commits) = self.log.commits_after(from).await?;
        let _applying = self.applying.lock();
        let known = self.head().position.number;
        if commits.is_some() && known >= head.position.number {
            return Ok(());
        }
        // Subscribers who are woken for an outage must find its time.
        self.head.write().outage = head.outage;
        let is_new = |commit: &&Commit| commit.position.number > known;
        match commits {
            Some(commits) => commits.iter().filter(is_new).for_each(|commit| self.apply(commit)),
            None => self.observers().for_each(|observer| observer.reset()),
        }
        self.last_account_change.store(head.last_account_change, SeqCst);
        *self.head.write() = head;
        Ok(())
    }

    fn apply(&self, commit: &Commit) {
        self.observers().for_each(|observer| observer.apply(commit));
    }

    fn observers(&self) -> impl Iterator<Item = Arc<dyn Observer>> {
        self.observers.get().into_iter().flatten().filter_map(Weak::upgrade)
    }
}

#[async_trait]
impl Task for Tail {
    fn name(&self) -> &'static str {
        "tail"
    }

    async fn round(self: Arc<Self>) -> Result<Duration> {
        let asked_before = self.asked.load(SeqCst);
        let read = crate::app::catch_panic(self.read()).await;
        // Those who came during a failed read would only wait for the same failure.
        let last_ticket = if read.is_ok() { asked_before } else { self.asked.load(SeqCst) };
        self.answered.send_modify(|answer| *answer = (last_ticket, read.clone()));
        read.map(|()| READ_EVERY)
    }

    async fn woken(&self) {
        self.wanted.notified().await;
    }
}
