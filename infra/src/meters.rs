//! What the adapters count for Prometheus.

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

/// The meters of one node's store and caretaker. Clones share their values.
#[derive(Debug, Clone)]
pub struct Meters {
    pub(crate) appends: Counter,
    pub(crate) conflicts: Counter,
    pub(crate) batch_size: Histogram,
    pub(crate) due: Gauge,
}

impl Default for Meters {
    fn default() -> Self {
        Self {
            appends: Counter::default(),
            conflicts: Counter::default(),
            batch_size: Histogram::new(exponential_buckets(1.0, 2.0, 9)),
            due: Gauge::default(),
        }
    }
}

impl Meters {
    /// Makes the meters part of `registry`.
    pub fn register(&self, registry: &mut Registry) {
        let Self { appends, conflicts, batch_size, due } = self.clone();
        registry.register("appends", "Appends that were stored", appends);
        registry.register("append_conflicts", "Appends that lost a race", conflicts);
        registry.register("append_batch_size", "Appends in one commit", batch_size);
        registry.register("due_matches", "Matches that are waiting for the server", due);
    }
}
