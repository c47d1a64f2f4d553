//! Delivering one webhook's items: at least once, and within a match in order.
//!
//! A failed item stays under way until it gets through. So a dead receiver is sent only a few
//! items, less and less often. One bad item holds up only its own match, until the window is full.

use std::collections::{HashSet, VecDeque};
use std::future::pending;
use std::ops::ControlFlow::{self, Break, Continue};
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use ::bytes::Bytes;
use async_trait::async_trait;
use futures_util::future::{Either, select};
use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};
use parking_lot::Mutex;
use tokio::sync::{Semaphore, SemaphorePermit};

use crate::app::{
    Activity, ActivityCursor, ActivityItem, ActivityPage, Coverage, Environment, Error, Result,
    Runtime, Webhook, WebhookFailure, WebhookProgress,
};
use crate::time::Timestamp;

/// How far delivery may run ahead of the oldest item that has not got through.
const WINDOW: usize = 512;
/// How many items may be under way at once. Each belongs to a different match.
const AT_ONCE: usize = 16;
/// Connections that all webhooks share, on top of one each. A webhook may use them only if its last
/// attempt got through, so a dead receiver holds one connection and delays nobody.
const SPARE_LINES: usize = 64;
/// A pause before each read of new items, so that one read covers several commits.
const READS_APART: Duration = Duration::from_millis(10);
const SHORTEST_WAIT: Duration = Duration::from_secs(1);
const LONGEST_WAIT: Duration = Duration::from_hours(4);
const GIVE_UP_AFTER: Duration = Duration::from_hours(3 * 24);
const GONE: u16 = 410;

/// A signed message for a receiver.
#[derive(Debug)]
pub struct Letter<'a> {
    pub url: &'a str,
    pub headers: [(&'static str, String); 3],
    pub body: Bytes,
}

/// All that is learnt from a receiver.
#[derive(Debug, Clone, Copy)]
pub struct Acknowledgement {
    pub status: u16,
    pub retry_after: Option<Duration>,
}

/// Posts to receivers, but only to addresses that webhooks may reach.
#[async_trait]
pub trait Courier: Send + Sync {
    /// Refuses a URL to which nothing could ever be posted, and says why.
    fn check(&self, url: &str) -> Result<(), &'static str>;

    /// The receiver's answer, unless none came within a bounded time.
    async fn post(&self, letter: Letter<'_>) -> Option<Acknowledgement>;
}

/// One webhook, as this node delivers it.
pub(crate) struct Delivery {
    pub(crate) webhook: Webhook,
    pub(crate) progress: Mutex<WebhookProgress>,
    /// Whether the last attempt got through.
    pub(crate) is_healthy: AtomicBool,
    /// The one connection that the webhook can always have.
    pub(crate) own_line: Semaphore,
    pub(crate) shared: Arc<SharedDelivery>,
    pub(crate) activity: Arc<Activity>,
    pub(crate) courier: Arc<dyn Courier>,
    pub(crate) runtime: Arc<dyn Runtime>,
    pub(crate) environment: Environment,
}

/// What all of a node's deliveries share.
pub(crate) struct SharedDelivery {
    /// Nothing is sent after this, since another node may then have taken over.
    pub(crate) leased_until: Mutex<Timestamp>,
    spare_lines: Semaphore,
}

impl Default for SharedDelivery {
    fn default() -> Self {
        Self { leased_until: Mutex::default(), spare_lines: Semaphore::new(SPARE_LINES) }
    }
}

struct Queued {
    item: Arc<ActivityItem>,
    stage: Stage,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Waiting,
    UnderWay,
    Delivered,
}

impl Delivery {
    /// Delivers until the webhook must pause, or this is dropped.
    pub(crate) async fn run(&self) {
        let (mut window, mut under_way) = (VecDeque::<Queued>::new(), FuturesUnordered::new());
        let mut read_to = self.webhook.progress.cursor;
        let mut reading = pin!(self.next_page(read_to, false));
        loop {
            for item in start_next(&mut window, AT_ONCE - under_way.len()) {
                under_way.push(self.deliver(item));
            }
            let has_room = window.len() <= WINDOW / 2;
            let sent = if under_way.is_empty() {
                pending().left_future()
            } else {
                under_way.next().right_future()
            };
            let read =
                if has_room { reading.as_mut().left_future() } else { pending().right_future() };
            match select(sent, read).await {
                Either::Left((Some(Some(id)), _)) => {
                    if let Some(queued) = window.iter_mut().find(|it| it.item.id == id) {
                        queued.stage = Stage::Delivered;
                    }
                }
                Either::Right((Some(page), _)) => {
                    let queued =
                        |item: ActivityItem| Queued { item: item.into(), stage: Stage::Waiting };
                    window.extend(page.items.into_iter().map(queued));
                    read_to = page.cursor;
                    reading.set(self.next_page(read_to, !page.has_more));
                }
                _ => break,
            }
            let mut progress = self.progress.lock();
            while let Some(done) = window.pop_front_if(|it| it.stage == Stage::Delivered) {
                (progress.cursor, progress.failing_since) = (done.item.id, None);
            }
            if window.is_empty() {
                progress.cursor = read_to;
            }
        }
    }

    /// Reads the next page, and retries after a failure. It gives `None` if the log does not have
    /// the cursor from which this delivery started.
    async fn next_page(&self, cursor: ActivityCursor, is_caught_up: bool) -> Option<ActivityPage> {
        if is_caught_up {
            self.runtime.sleep(READS_APART).await;
            self.activity.wait_past(cursor).await;
        } else {
            // A backlog is read a page at a time, so that other work can run in between.
            self.runtime.sleep(Duration::from_millis(1)).await;
        }
        let Webhook { app, ref types, .. } = self.webhook;
        loop {
            match self.activity.page(Coverage::App(app), cursor, types, WINDOW / 2).await {
                Ok(page) => return Some(page),
                Err(Error::Rejected(_)) if cursor == self.webhook.progress.cursor => return None,
                Err(error) => self.runtime.report("webhooks", &error),
            }
            self.runtime.sleep(SHORTEST_WAIT).await;
        }
    }

    /// Posts the item until it gets through, and returns its id. `None` means the webhook must
    /// pause.
    async fn deliver(&self, item: Arc<ActivityItem>) -> Option<ActivityCursor> {
        let (id, body) = (item.id.to_string(), Bytes::from(serde_json::to_vec(&item).ok()?));
        let mut first_failure = None;
        loop {
            let line = self.line().await?;
            while let Some(wait) = self.hold() {
                self.runtime.sleep(wait).await;
            }
            let now = self.environment.now();
            let headers = [
                ("webhook-signature", self.webhook.secrets.sign(&id, now, &body)),
                ("webhook-timestamp", (now.millis() / 1000).to_string()),
                ("webhook-id", id.clone()),
            ];
            let letter = Letter { url: &self.webhook.url, headers, body: body.clone() };
            let answer = self.courier.post(letter).await;
            let is_delivered = answer.is_some_and(|it| (200..300).contains(&it.status));
            self.is_healthy.store(is_delivered, Relaxed);
            drop(line);
            if is_delivered {
                return Some(item.id);
            }
            let now = self.environment.now();
            if self.note_failure(answer, now).is_break() {
                return None;
            }
            self.runtime.sleep(back_off(now.since(*first_failure.get_or_insert(now)))).await;
        }
    }

    /// Waits for the webhook's own connection. A healthy webhook swaps it for a spare one if one is
    /// free, which lets its next item start.
    async fn line(&self) -> Option<SemaphorePermit<'_>> {
        let own = self.own_line.acquire().await.ok()?;
        let is_welcome = self.is_healthy.load(Relaxed) && self.hold().is_none();
        Some(
            is_welcome.then(|| self.shared.spare_lines.try_acquire().ok()).flatten().unwrap_or(own),
        )
    }

    /// How long to wait before sending, because of a `Retry-After` or a lease that has run out.
    fn hold(&self) -> Option<Duration> {
        let now = self.environment.now();
        let asked = Some(self.progress.lock().not_before.since(now)).filter(|it| !it.is_zero());
        asked.or((*self.shared.leased_until.lock() <= now).then_some(SHORTEST_WAIT))
    }

    /// Records a failure, and says whether to try again.
    fn note_failure(&self, answer: Option<Acknowledgement>, now: Timestamp) -> ControlFlow<()> {
        let status = answer.map(|it| it.status);
        let mut progress = self.progress.lock();
        if let Some(wait) = answer.and_then(|it| it.retry_after) {
            progress.not_before = (now + wait.min(GIVE_UP_AFTER)).max(progress.not_before);
        }
        progress.last_failure = Some(WebhookFailure { at: now, status });
        let failing_for = now.since(*progress.failing_since.get_or_insert(now));
        if failing_for < GIVE_UP_AFTER && status != Some(GONE) { Continue(()) } else { Break(()) }
    }
}

/// Each wait is as long as the item's failures have lasted, so it doubles with no count to keep.
fn back_off(failing_for: Duration) -> Duration {
    failing_for.clamp(SHORTEST_WAIT, LONGEST_WAIT)
}

/// Starts up to `room` waiting items. An item must be the oldest undelivered one of its match.
fn start_next(window: &mut VecDeque<Queued>, room: usize) -> Vec<Arc<ActivityItem>> {
    let mut matches = HashSet::new();
    let undelivered = window.iter_mut().filter(|it| it.stage != Stage::Delivered);
    let firsts = undelivered.filter(|it| matches.insert(it.item.data.r#match));
    let start = |queued: &mut Queued| {
        queued.stage = Stage::UnderWay;
        Arc::clone(&queued.item)
    };
    firsts.filter(|it| it.stage == Stage::Waiting).take(room).map(start).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retries_back_off_from_a_second_to_four_hours() {
        let (mut failing_for, mut waits) = (Duration::ZERO, Vec::new());
        while failing_for < GIVE_UP_AFTER {
            let wait = back_off(failing_for);
            failing_for += wait;
            waits.push(wait.as_secs());
        }
        assert_eq!(waits[..5], [1, 1, 2, 4, 8]);
        assert_eq!((waits.len(), waits.last()), (32, Some(&14_400)));
    }
}
