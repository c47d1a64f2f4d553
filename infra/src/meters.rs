//! What the adapters count for Prometheus.

use kharman_domain::app::ErrorKind;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

type Label = (&'static str, &'static str);

/// The kinds of failure that have a series of their own. Any other counts as internal.
const CAUSES: [ErrorKind; 8] = [
    ErrorKind::Database,
    ErrorKind::QueueFull,
    ErrorKind::Contention,
    ErrorKind::Backlog,
    ErrorKind::DamagedMatch,
    ErrorKind::Stall,
    ErrorKind::ClockJump,
    ErrorKind::Internal,
];

/// The meters of one node's store and background work. Clones share their values.
#[derive(Debug, Clone)]
pub struct Meters {
    pub(crate) appends: Counter,
    pub(crate) conflicts: Counter,
    pub(crate) batch_size: Histogram,
    due: Gauge,
    backlogs: Family<[Label; 1], Gauge>,
    failures: Family<[Label; 2], Counter>,
}

impl Default for Meters {
    fn default() -> Self {
        Self {
            appends: Counter::default(),
            conflicts: Counter::default(),
            batch_size: Histogram::new(exponential_buckets(1.0, 2.0, 9)),
            due: Gauge::default(),
            backlogs: Family::default(),
            failures: Family::default(),
        }
    }
}

impl Meters {
    /// Makes the meters part of `registry`.
    pub fn register(&self, registry: &mut Registry) {
        let Self { appends, conflicts, batch_size, due, backlogs, failures } = self.clone();
        registry.register("appends", "Appends that were stored", appends);
        registry.register("append_conflicts", "Appends that lost a race", conflicts);
        registry.register("append_batch_size", "Appends in one commit", batch_size);
        registry.register("due_matches", "Matches that are waiting for the server", due);
        registry.register("backlog", "Things that are waiting for background work", backlogs);
        registry.register("failures", "Failures that were not the caller's fault", failures);
    }

    /// Starts each series of `source` at 0. Prometheus sees no increase in one that starts at 1.
    pub fn expect_failures(&self, source: &'static str) {
        for cause in CAUSES {
            self.failures.get_or_create(&[("source", source), ("cause", cause.as_str())]).inc_by(0);
        }
    }

    /// Counts a failure in `source`, which is the name of background work or `request`.
    pub fn count_failure(&self, source: &'static str, cause: ErrorKind) {
        let cause = if CAUSES.contains(&cause) { cause } else { ErrorKind::Internal };
        self.failures.get_or_create(&[("source", source), ("cause", cause.as_str())]).inc();
    }

    pub(crate) fn set_backlog(&self, duty: &'static str, backlog: u64) {
        let backlog = backlog.try_into().unwrap_or(i64::MAX);
        self.backlogs.get_or_create(&[("duty", duty)]).set(backlog);
        if duty == "clocks" {
            self.due.set(backlog);
        }
    }
}
