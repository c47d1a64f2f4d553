//! The use cases, and the ports through which they reach the world.

mod analytics;
mod cache;
mod chores;
mod commands;
mod error;
mod fair;
mod feed;
pub mod maintenance;
mod players;
mod ports;
mod queries;
pub mod store;

use std::sync::Arc;

use tokio::sync::Mutex;

pub use analytics::{GameRating, Profile, Ranked, StatsFilter};
pub use chores::{Chore, Tended};
pub use commands::Retry;
pub use error::Error;
pub use fair::{FairQueue, Permit};
pub use feed::{Batch, Feed};
pub use players::Session;
pub use ports::{Ports, Randomness, Signer, Thinkers, WallClock};
pub use queries::ScorePoint;

use crate::player::TokenHash;
use crate::time::Timestamp;

/// One node's use cases. Any number of nodes may share a store.
pub struct App {
    ports: Ports,
    operator: Option<TokenHash>,
    cache: cache::Cache,
    hub: feed::Hub,
    bot_lanes: chores::BotLanes,
    /// Keeps one player's simultaneous creations from all passing the same count of bot matches.
    creators: [Mutex<()>; 64],
    /// Spares this node from counting the same finished matches twice at once.
    counting: Mutex<()>,
    last_failed_write: parking_lot::Mutex<Timestamp>,
}

impl App {
    /// A node that treats the bearer of `operator_token` as the operator.
    pub fn new(ports: Ports, operator_token: Option<&str>) -> Arc<Self> {
        Arc::new(Self {
            ports,
            operator: operator_token.map(TokenHash::of),
            cache: cache::Cache::default(),
            hub: feed::Hub::default(),
            bot_lanes: chores::BotLanes::default(),
            creators: std::array::from_fn(|_| Mutex::new(())),
            counting: Mutex::new(()),
            last_failed_write: parking_lot::Mutex::default(),
        })
    }

    /// The time on this node.
    pub fn now(&self) -> Timestamp {
        self.ports.clock.now().into()
    }

    /// Fails unless the store answers.
    pub async fn check_ready(&self) -> Result<(), Error> {
        Ok(self.store().ping().await?)
    }

    fn store(&self) -> &dyn store::Store {
        &*self.ports.store
    }

    fn random<const N: usize>(&self) -> Result<[u8; N], store::Unavailable> {
        let mut bytes = [0; N];
        self.ports.randomness.fill(&mut bytes).map(|()| bytes)
    }
}

impl std::fmt::Debug for App {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("App").finish_non_exhaustive()
    }
}
