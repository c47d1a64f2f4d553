//! How much one caller, and all callers together, may ask of a node.

use std::sync::Arc;
use std::time::Duration;

use ipnet::IpNet;
use kharman_domain::app::App;

use super::allowance::{Allowance, Rate};
use super::client::Payer;
use super::queue::Queue;
use super::shedding::{Counts, Shedder};
use super::slots::Slots;
use super::workers::Workers;
use crate::node::half_the_cores;

const SECOND: Duration = Duration::from_secs(1);
const MINUTE: Duration = Duration::from_mins(1);

pub(crate) struct Limits {
    pub(crate) trusted_proxies: Vec<IpNet>,
    pub(crate) shed: Counts,

    pub(crate) request_rate: Allowance<Payer>,
    /// All that an app asks, for itself and for its users.
    pub(crate) app_rate: Allowance,
    // These are counted by address, or each new player would bring a fresh allowance.
    pub(crate) registrations: Allowance,
    pub(crate) bad_tokens: Allowance,
    pub(crate) forked_events: Allowance,
    pub(crate) exported_lines: Allowance,

    pub(crate) connections: Arc<Slots>,
    /// Requests under way, whether they are being worked on or wait.
    pub(crate) requests: Arc<Slots>,
    /// Streams, long polls and bulk exports.
    pub(crate) streams: Arc<Slots>,
    /// Bulk exports, each of which holds a page and a compressor in memory.
    pub(crate) exports: Arc<Slots>,
    pub(crate) verifications: Arc<Slots>,

    /// Requests that are being worked on.
    pub(crate) active: Queue,
    /// Queries for tokens that the node does not know, and probes of its readiness.
    pub(crate) lookups: Queue,

    /// Use cases on matches that are not cached, apart from bulk work because they may be play.
    pub(crate) folds: Workers,
    /// Reads and writes of whole logs and lists.
    pub(crate) bulk: Workers,
    /// Long calculations, apart from bulk work so that they cannot hold up a listing.
    pub(crate) calculations: Workers,
}

impl Limits {
    /// Allows each caller `rate` requests a second, and other work in proportion. A rate of 0
    /// lifts every limit that is on one caller, though a full node is still shared out.
    pub(crate) fn new(
        rate: u32,
        trusted_proxies: Vec<IpNet>,
        connections: usize,
        app: &Arc<App>,
    ) -> anyhow::Result<Self> {
        let (shed, is_on) = (Counts::default(), rate > 0);
        let shedder = |limit| Shedder::new(limit, is_on, &shed);
        let allowance = |limit, units, period| {
            Allowance::new(Rate::new(units, period, units).filter(|_| is_on), shedder(limit))
        };
        let play_shedder = |limit| shedder(limit).with_outages_of(app);
        let each = |most| is_on.then_some(most);
        let requests = Rate::new(rate, SECOND, 2 * rate);

        Ok(Self {
            trusted_proxies,

            request_rate: Allowance::new(requests, shedder("requests a second")),
            app_rate: Allowance::new(
                Rate::new(25 * rate, SECOND, 50 * rate),
                shedder("requests of an app"),
            ),
            registrations: allowance("new players", (rate / 2).max(5), MINUTE),
            bad_tokens: Allowance::new(requests, shedder("bad tokens")),
            forked_events: allowance("forked events", 20 * rate, SECOND),
            exported_lines: allowance("exported lines", 10 * rate, SECOND),

            connections: Slots::new(connections, None, shedder("connections")),
            requests: Slots::new(4096, each(256), play_shedder("requests")),
            streams: Slots::new(10_000, each(256), play_shedder("streams and long polls")),
            exports: Slots::new(256, None, shedder("bulk exports")),
            verifications: Slots::new(8, each(2), shedder("verifications")),

            // As many as one commit takes.
            active: Queue::new(256, play_shedder("active requests")),
            lookups: Queue::new(4, play_shedder("lookups")),

            // Each has fewer threads than the database has connections for reading.
            folds: Workers::start("fold", 3, play_shedder("reads of uncached matches"))?,
            bulk: Workers::start("bulk", 3, shedder("bulk work"))?,
            calculations: Workers::start("calculator", half_the_cores(), shedder("calculations"))?,
            shed,
        })
    }
}
