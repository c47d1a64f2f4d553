//! What stands in for the missing ones of [`MorePorts`](super::MorePorts).

use std::sync::Arc;

use async_trait::async_trait;
use parking_lot::Mutex;

use super::store::{EventStore, Place, Stored};
use super::{Agenda, Finish, FinishingOrder};
use crate::time::Timestamp;

/// A node that knows of no other.
pub(super) struct Alone {
    pub(super) events: Arc<dyn EventStore>,
    pub(super) last_outage: Mutex<Timestamp>,
}

#[async_trait]
impl Agenda for Alone {
    async fn lease(&self, _: &str, _: Timestamp, _: Timestamp) -> Stored<bool> {
        Ok(true)
    }

    async fn last_outage(&self) -> Stored<Timestamp> {
        self.events.ping().await.map(|()| *self.last_outage.lock())
    }

    async fn record_outage(&self, at: Timestamp, _: Timestamp) -> Stored<Timestamp> {
        *self.last_outage.lock() = at;
        Ok(at)
    }
}

#[async_trait]
impl FinishingOrder for Alone {
    async fn finishes(&self, after: Place, limit: u32) -> Stored<Vec<Finish>> {
        let page = self.events.published(None, after, limit).await?;
        Ok(page.iter().map(|(place, log)| Finish::of(*place, log)).collect())
    }

    async fn last_place(&self) -> Stored<Option<Place>> {
        Ok(None)
    }
}
