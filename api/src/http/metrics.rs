//! What `/metrics` reports. Every label comes from a fixed set.

use std::time::Duration;

use actix_web::http::{Method, StatusCode};
use kharman_infra::Meters;
use prometheus_client::encoding::{EncodeLabelSet, text};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Registry, Unit};

use super::admission::limits::Limits;

pub(crate) struct Metrics {
    pub(crate) meters: Meters,
    registry: Registry,
    requests: Family<Outcome, Counter>,
    latency: Family<Route, Histogram, fn() -> Histogram>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, EncodeLabelSet)]
struct Route {
    method: &'static str,
    route: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, EncodeLabelSet)]
struct Outcome {
    status: u16,
    #[prometheus(flatten)]
    route: Route,
}

impl Metrics {
    pub(crate) fn new(meters: &Meters, limits: &Limits) -> Self {
        let buckets: fn() -> _ = || Histogram::new(exponential_buckets(0.000_5, 2.5, 12));
        let (requests, latency) = (Family::default(), Family::new_with_constructor(buckets));
        let mut registry = Registry::with_prefix("kharman");
        registry.register("http_requests", "Requests answered", requests.clone());
        let help = "Time until an answer's head was ready";
        registry.register_with_unit("http_request_duration", help, Unit::Seconds, latency.clone());
        let help = "Streams, long polls and bulk exports";
        registry.register("open_streams", help, limits.streams.taken.clone());
        registry.register(
            "open_requests",
            "Other requests under way",
            limits.requests.taken.clone(),
        );
        registry.register(
            "open_connections",
            "Clients' connections",
            limits.connections.taken.clone(),
        );
        let help = "Verifications under way";
        registry.register("open_verifications", help, limits.verifications.taken.clone());
        registry.register("shed", "Refusals, evictions and delays, by limit", limits.shed.clone());
        meters.expect_failures("request");
        meters.register(&mut registry);
        Self { meters: meters.clone(), registry, requests, latency }
    }

    pub(crate) fn observe(
        &self,
        method: &Method,
        pattern: Option<String>,
        status: StatusCode,
        elapsed: Duration,
    ) {
        let mut known = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"].into_iter();
        let method = known.find(|name| method == name).unwrap_or("other");
        let route = Route { method, route: pattern.unwrap_or_else(|| "unknown".to_owned()) };
        self.latency.get_or_create(&route).observe(elapsed.as_secs_f64());
        self.requests.get_or_create(&Outcome { status: status.as_u16(), route }).inc();
    }

    /// The page, in the Open Metrics format.
    pub(crate) fn render(&self) -> String {
        let mut page = String::new();
        // Writing to a string cannot fail.
        text::encode(&mut page, &self.registry).ok();
        page
    }
}
