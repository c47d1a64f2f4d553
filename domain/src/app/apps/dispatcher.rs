//! Running the deliveries of all active webhooks, on one node at a time.
//!
//! One lease covers them all, so a hundred idle webhooks cost one write a second and not a hundred.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use async_trait::async_trait;
use futures_util::FutureExt;
use futures_util::future::{AbortHandle, abortable};
use tokio::sync::{Mutex, Notify, Semaphore};

use crate::app::{
    Activity, Commit, Courier, Delivery, Environment, Observer, Result, Runtime, SharedDelivery,
    Task, Touch, Webhook, WebhookId, WebhookProgress, WebhookStore, catch_panic,
};

/// How often progress is stored and the lease is renewed. A crash repeats about this much.
const ROUND: Duration = Duration::from_secs(1);
const LEASE: Duration = Duration::from_secs(5);

pub(crate) struct Dispatcher {
    pub(crate) store: Arc<dyn WebhookStore>,
    pub(crate) activity: Arc<Activity>,
    pub(crate) courier: Arc<dyn Courier>,
    pub(crate) runtime: Arc<dyn Runtime>,
    pub(crate) environment: Environment,
    pub(crate) state: DispatcherState,
}

#[derive(Default)]
pub(crate) struct DispatcherState {
    running: Mutex<HashMap<WebhookId, Running>>,
    /// Whether `running` is known to match the active webhooks in the store.
    is_current: AtomicBool,
    /// Whether the tail has lost its place. After a restore, cursors may be past the log's end.
    is_lost: AtomicBool,
    changed: Notify,
    shared: Arc<SharedDelivery>,
}

/// A delivery, which ends when this is dropped.
struct Running {
    delivery: Arc<Delivery>,
    stored: WebhookProgress,
    abort: AbortHandle,
}

impl Drop for Running {
    fn drop(&mut self) {
        self.abort.abort();
    }
}

impl Dispatcher {
    async fn tend(&self, running: &mut HashMap<WebhookId, Running>) -> Result<()> {
        if self.state.is_lost.swap(false, SeqCst) {
            running.clear();
        }
        let is_current = self.state.is_current.swap(true, SeqCst);
        if running.is_empty() && (is_current || self.store.active_webhooks().await?.is_empty()) {
            return Ok(());
        }
        let now = self.environment.now();
        if !self.store.lease_delivery(now, now + LEASE).await? {
            running.clear();
            self.state.is_current.store(false, SeqCst);
            return Ok(());
        }
        *self.state.shared.leased_until.lock() = now + LEASE;
        self.save(running).await?;
        if !is_current {
            let active = self.store.active_webhooks().await?;
            let revisions: HashMap<_, _> = active.iter().map(|it| (it.id, it.revision)).collect();
            running.retain(|id, it| revisions.get(id) == Some(&it.delivery.webhook.revision));
            for webhook in active {
                running.entry(webhook.id).or_insert_with(|| self.start(webhook));
            }
        }
        Ok(())
    }

    async fn save(&self, running: &mut HashMap<WebhookId, Running>) -> Result<()> {
        let mut changed = Vec::new();
        for (&id, Running { delivery, stored, .. }) in running {
            let progress = *delivery.progress.lock();
            if std::mem::replace(stored, progress) != progress {
                changed.push((id, delivery.webhook.revision, progress));
            }
        }
        if changed.is_empty() { Ok(()) } else { self.store.save_progress(&changed).await }
    }

    fn start(&self, webhook: Webhook) -> Running {
        let stored = webhook.progress;
        let delivery = Arc::new(Delivery {
            webhook,
            progress: stored.into(),
            is_healthy: AtomicBool::new(false),
            own_line: Semaphore::new(1),
            shared: Arc::clone(&self.state.shared),
            activity: Arc::clone(&self.activity),
            courier: Arc::clone(&self.courier),
            runtime: Arc::clone(&self.runtime),
            environment: self.environment.clone(),
        });
        let own = Arc::clone(&delivery);
        let (work, abort) = abortable(async move {
            // A panic pauses the webhook and keeps its cursor, so its app can see that and resume
            // it.
            if let Err(error) = catch_panic(own.run().map(Ok)).await {
                own.runtime.report("webhooks", &error);
            }
            own.progress.lock().is_active = false;
        });
        self.runtime.spawn(Box::pin(async { work.await.unwrap_or_default() }));
        Running { delivery, stored, abort }
    }

    fn note_change(&self) {
        self.state.is_current.store(false, SeqCst);
        self.state.changed.notify_one();
    }
}

#[async_trait]
impl Task for Dispatcher {
    fn name(&self) -> &'static str {
        "webhooks"
    }

    async fn round(self: Arc<Self>) -> Result<Duration> {
        let mut running = self.state.running.lock().await;
        self.tend(&mut running).await.map(|()| ROUND).inspect_err(|_| {
            // Without the store this node may lose its lease, so it delivers nothing.
            running.clear();
            self.state.is_current.store(false, SeqCst);
        })
    }

    async fn woken(&self) {
        self.state.changed.notified().await;
    }
}

impl Observer for Dispatcher {
    fn apply(self: Arc<Self>, commit: &Commit) {
        if commit.touches.iter().any(|touch| matches!(touch, Touch::App(_) | Touch::Webhooks)) {
            self.note_change();
        }
    }

    fn reset(&self) {
        self.state.is_lost.store(true, SeqCst);
        self.note_change();
    }
}
