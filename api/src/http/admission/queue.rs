//! Work that only a few requests may do at once, and for which the rest wait in fair order.

use std::time::Duration;

use kharman_domain::app::FairQueue;
use kharman_domain::player::PlayerId;
use tokio::time::timeout;

use super::client::{Client, Origin};
use super::shedding::Shedder;
use crate::http::problem::Problem;

/// How long a request may wait for a permit.
const PATIENCE: Duration = Duration::from_secs(10);

pub(crate) type Permit = kharman_domain::app::Permit<Origin, Option<PlayerId>>;

pub(crate) struct Queue {
    fair: FairQueue<Origin, Option<PlayerId>>,
    shedder: Shedder,
}

impl Queue {
    pub(crate) fn new(permits: usize, shedder: Shedder) -> Self {
        Self { fair: FairQueue::new(permits), shedder }
    }

    /// Waits for a permit, though not for ever.
    pub(crate) async fn acquire(&self, client: Client) -> Result<Permit, Problem> {
        // Asked now too: when the last request of a burst times out, the others have left the
        // queue, and its sender would pass for a light caller.
        let had_others_waiting = self.fair.is_waiting(client.origin);
        timeout(PATIENCE, self.acquire_patiently(client)).await.map_err(|_| {
            self.shedder.record(client.origin);
            self.shedder.no_room(had_others_waiting || self.fair.is_waiting(client.origin))
        })
    }

    /// Waits for a permit on behalf of an answer that has begun, and so cannot be a refusal.
    pub(crate) async fn acquire_patiently(&self, client: Client) -> Permit {
        self.fair.acquire(client.origin, client.player).await
    }
}
