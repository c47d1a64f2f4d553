//! Telling other nodes that a match has moved on, through PostgreSQL's `NOTIFY`.
//!
//! A wake-up is a match's id and `seq`, and may be lost. It is sent outside the append's
//! transaction, because commits that notify all queue on one lock.

use std::fmt::Write;
use std::time::Duration;

use kharman_domain::app::Chore;
use kharman_domain::matches::{MatchId, Seq};
use sqlx::postgres::PgListener;
use tokio::sync::mpsc;
use tokio::time::sleep;

use super::database::Database;
use super::statement::{params, sql};

const CHANNEL: &str = "kharman";
/// As many as fit in a payload of 8,000 bytes.
const PER_NOTIFY: usize = 160;
/// Under load this gathers wake-ups into fewer statements; a lone one goes out at once.
const PAUSE: Duration = Duration::from_millis(4);
const RECONNECT_AFTER: Duration = Duration::from_millis(250);

pub(super) struct Announcer(mpsc::Sender<(MatchId, Seq)>);

impl Announcer {
    /// Starts announcing, if the database can have other nodes.
    pub(super) fn start(database: &Database, node: u64) -> Option<Self> {
        let database = matches!(database, Database::Postgres { .. }).then(|| database.clone())?;
        let (sender, mut queue) = mpsc::channel(16 * PER_NOTIFY);
        tokio::spawn(async move {
            let mut news = Vec::new();
            while queue.recv_many(&mut news, PER_NOTIFY).await > 0 {
                let mut payload = node.to_string();
                for (id, seq) in news.drain(..) {
                    write!(payload, " {id}:{seq}").ok();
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

    pub(super) fn announce(&self, id: MatchId, seq: Seq) {
        self.0.try_send((id, seq)).ok();
    }
}

/// Turns other nodes' wake-ups into chores, reconnecting for as long as it is polled.
pub(super) async fn listen(database: &Database, node: u64, chores: mpsc::Sender<Chore>) {
    let Database::Postgres { others, .. } = database else { return };
    let node = node.to_string();
    let relay = async || -> sqlx::Result<std::convert::Infallible> {
        let mut listener = PgListener::connect_with(others).await?;
        listener.listen(CHANNEL).await?;
        loop {
            let notification = listener.recv().await?;
            let mut words = notification.payload().split(' ');
            if words.next() != Some(&node) {
                for chore in words.filter_map(parse) {
                    chores.send(chore).await.ok();
                }
            }
        }
    };
    while !others.is_closed() {
        let Err(error) = relay().await;
        tracing::debug!(%error, "not listening for wake-ups");
        sleep(RECONNECT_AFTER).await;
    }
}

fn parse(wakeup: &str) -> Option<Chore> {
    let (id, seq) = wakeup.split_once(':')?;
    Some(Chore::Notice(id.parse().ok()?, seq.parse().ok()?))
}
