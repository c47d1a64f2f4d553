//! Turning callers away: what they are told, and what the operator is.

use std::fmt::Display;
use std::sync::Arc;
use std::time::{Duration, Instant};

use kharman_domain::app::App;
use parking_lot::Mutex;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;

use crate::http::problem::{Code, Problem};

/// A burst of shedding is over after this long without any.
const QUIET: Duration = Duration::from_secs(10);

/// How often each limit has turned someone away.
pub(crate) type Counts = Family<[(&'static str, &'static str); 1], Counter>;

/// Turns callers away for one limit.
pub(crate) struct Shedder {
    pub(super) limit: &'static str,
    /// Without limits on single callers, nobody is blamed for what they hold.
    blames: bool,
    /// The node to tell when a light caller finds no room, if they may have come to move.
    app: Option<Arc<App>>,
    /// Also counts delays, which are nothing to warn of.
    pub(super) count: Counter,
    last: Mutex<Option<Instant>>,
}

impl Shedder {
    pub(crate) fn new(limit: &'static str, blames: bool, counts: &Counts) -> Self {
        let count = counts.get_or_create_owned(&[("limit", limit)]);
        Self { limit, blames, app: None, count, last: Mutex::default() }
    }

    /// Makes each 503 an outage of `app`, so that nobody loses on time for it.
    pub(crate) fn with_outages_of(self, app: &Arc<App>) -> Self {
        Self { app: Some(Arc::clone(app)), ..self }
    }

    /// Counts one refusal or eviction, and warns of the first in a burst.
    pub(crate) fn record(&self, caller: impl Display) {
        self.count.inc();
        let previous = self.last.lock().replace(Instant::now());
        if previous.is_none_or(|previous| previous.elapsed() > QUIET) {
            tracing::warn!(limit = self.limit, %caller, "shedding load");
        }
    }

    /// The answer to a caller who is over a limit of their own.
    pub(crate) fn over_limit(&self, caller: impl Display, detail: impl Display) -> Problem {
        self.record(caller);
        Problem::new(Code::RateLimited, detail)
    }

    /// The answer when there is no room, to a caller who may have more than their share of it.
    pub(crate) fn no_room(&self, is_heavy: bool) -> Problem {
        let full = format!("this node has all the {} it can take", self.limit);
        if is_heavy && self.blames {
            Problem::new(Code::RateLimited, full + ", and you have your share; let some end first")
        } else {
            if let Some(app) = &self.app {
                app.note_outage();
            }
            Problem::new(Code::Unavailable, full + "; retry soon")
        }
    }
}
