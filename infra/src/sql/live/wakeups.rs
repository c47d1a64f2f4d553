//! Telling other nodes that a match has moved on, through PostgreSQL's `NOTIFY`.
//!
//! A wake-up is a match's id and `seq`, or a player's id, and may be lost. It is sent outside the
//! append's transaction, because commits that notify all queue on one lock.

use std::convert::Infallible;
use std::fmt::Write;
use std::time::Duration;

use kharman_domain::app::Chore;
use sqlx::postgres::{PgListener, PgPoolOptions};
use sqlx::{Acquire, Executor};
use tokio::sync::mpsc;
use tokio::time::{sleep, timeout};

use super::database::Database;
use super::error::{Result, StoreError};
use super::postgres::{Backend, Server, promptly};
use super::statement::{params, sql};

const CHANNEL: &str = "kharman";
const LISTEN: &str = "LISTEN kharman";
/// As many as fit in a payload of 8,000 bytes.
const PER_NOTIFY: usize = 160;
/// Under load this gathers wake-ups into fewer statements; a lone one goes out at once.
const PAUSE: Duration = Duration::from_millis(4);
/// After this long without a wake-up, the listener checks that its connection still answers.
const CHECK_AFTER: Duration = Duration::from_secs(5);
const RECONNECT_AFTER: Duration = Duration::from_millis(250);

#[derive(Debug, Clone)]
pub(super) struct Announcer(mpsc::Sender<Chore>);

impl Announcer {
    /// Starts announcing, if the database can have other nodes.
    pub(super) fn start(database: &Database, node: u64) -> Option<Self> {
        let database = database.is_postgres().then(|| database.clone())?;
        let (sender, mut queue) = mpsc::channel(16 * PER_NOTIFY);
        tokio::spawn(async move {
            let mut news = Vec::new();
            while queue.recv_many(&mut news, PER_NOTIFY).await > 0 {
                let mut payload = node.to_string();
                for chore in news.drain(..) {
                    match chore {
                        Chore::Notice(id, seq) => write!(payload, " {id}:{seq}").ok(),
                        Chore::Wake(player) => write!(payload, " @{player}").ok(),
                        _ => None,
                    };
                }
                let notify = sql("SELECT pg_notify($1, $2)", params![CHANNEL, payload]);
                if let Err(error) = database.fetch(notify).await {
                    tracing::debug!(%error, "wake-ups were lost");
                }
                if queue.len() < PER_NOTIFY {
                    sleep(PAUSE).await;
                }
            }
        });
        Some(Self(sender))
    }

    pub(super) fn announce(&self, chore: Chore) {
        self.0.try_send(chore).ok();
    }
}

/// Turns other nodes' wake-ups into chores, reconnecting for as long as it is polled.
pub(super) async fn listen(database: &Database, node: u64, chores: mpsc::Sender<Chore>) {
    let Some(server) = &database.postgres else { return };
    tokio::select! {
        () = keep_listening(server, node, &chores) => {}
        () = database.closed() => {}
    }
}

async fn keep_listening(server: &Server, node: u64, chores: &mpsc::Sender<Chore>) {
    loop {
        match promptly(subscribe(server)).await {
            Ok((listener, backend)) => {
                let Err(error) = relay(listener, node, chores).await;
                tracing::debug!(%error, "not listening for wake-ups");
                backend.terminate().await;
            }
            Err(error) => tracing::debug!(%error, "not listening for wake-ups"),
        }
        sleep(RECONNECT_AFTER).await;
    }
}

async fn subscribe(server: &Server) -> Result<(PgListener, Backend)> {
    // The driver's listener takes its connection only from a pool of the driver's.
    let pool = PgPoolOptions::new().max_connections(1).connect_lazy_with(server.options());
    let mut listener = PgListener::connect_with(&pool).await?;
    listener.eager_reconnect(false);
    let backend = server.tag(listener.acquire().await?).await?;
    listener.execute(LISTEN).await?;
    Ok((listener, backend))
}

async fn relay(
    mut listener: PgListener,
    node: u64,
    chores: &mpsc::Sender<Chore>,
) -> Result<Infallible> {
    let node = node.to_string();
    loop {
        let Ok(received) = timeout(CHECK_AFTER, listener.try_recv()).await else {
            // Listening twice changes nothing.
            promptly(async { Ok(listener.execute(LISTEN).await?) }).await?;
            continue;
        };
        let lost = || StoreError::Unreachable("the connection was lost".to_owned());
        let notification = received?.ok_or_else(lost)?;
        let mut words = notification.payload().split(' ');
        if words.next() != Some(&node) {
            for chore in words.filter_map(parse) {
                chores.send(chore).await.ok();
            }
        }
    }
}

fn parse(wakeup: &str) -> Option<Chore> {
    if let Some(player) = wakeup.strip_prefix('@') {
        return player.parse().ok().map(Chore::Wake);
    }
    let (id, seq) = wakeup.split_once(':')?;
    Some(Chore::Notice(id.parse().ok()?, seq.parse().ok()?))
}
