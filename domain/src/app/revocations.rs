//! Telling requests that stay open, however idle, when their token is revoked on any node.
//!
//! A round costs one query, however many wait. Tokens are looked at only after some player has
//! changed, and the store answers from its cache for all the others.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use parking_lot::Mutex;
use tokio::sync::watch;

use super::duty::{Duty, Round};
use super::store::{Freshness, Stored};
use super::{Permissions, Session};
use crate::player::TokenHash;

const CHECK_EVERY: Duration = Duration::from_millis(250);

/// The tokens of the requests that this node holds open.
pub struct Revocations {
    permissions: Arc<dyn Permissions>,
    watched: Mutex<HashMap<TokenHash, Watched>>,
}

#[derive(Default)]
struct Watched {
    /// Dropped to tell of the revocation.
    alive: watch::Sender<()>,
    /// The revision of the players at which the token was last found good.
    good_at: Option<i64>,
}

/// The end of one session's token.
#[derive(Debug, Clone)]
pub struct Revocation(Option<watch::Receiver<()>>);

impl Revocation {
    /// Resolves once the token is revoked, and never if there is none. It is safe to cancel.
    pub async fn wait(&self) {
        match self.0.clone() {
            Some(mut alive) => drop(alive.changed().await),
            None => std::future::pending().await,
        }
    }
}

impl Revocations {
    pub(super) fn new(permissions: Arc<dyn Permissions>) -> Arc<Self> {
        Arc::new(Self { permissions, watched: Mutex::default() })
    }

    /// Watches the session's token for as long as the answer is kept.
    pub fn watch(&self, session: Session) -> Revocation {
        let subscribe = |token| self.watched.lock().entry(token).or_default().alive.subscribe();
        Revocation(session.token.map(subscribe))
    }

    async fn check(&self) -> Stored<()> {
        self.watched.lock().retain(|_, it| !it.alive.is_closed());
        if self.watched.lock().is_empty() {
            return Ok(());
        }
        let revision = Some(self.permissions.revision().await?);
        let doubt =
            |(token, it): (&TokenHash, &Watched)| (it.good_at != revision).then_some(*token);
        let in_doubt: Vec<_> = self.watched.lock().iter().filter_map(doubt).collect();
        for token in in_doubt {
            if self.permissions.holder(token, Freshness::Recent).await?.is_none() {
                self.watched.lock().remove(&token);
            } else if let Some(watched) = self.watched.lock().get_mut(&token) {
                watched.good_at = revision;
            }
        }
        Ok(())
    }
}

#[async_trait]
impl Duty for Revocations {
    fn name(&self) -> &'static str {
        "revocations"
    }

    async fn round(self: Arc<Self>) -> Round {
        match self.check().await {
            Ok(()) => Round::resting(CHECK_EVERY),
            Err(failure) => Round::failed(failure.into(), CHECK_EVERY),
        }
    }
}
