//! The HTTP interface.

mod allowance;
mod body;
mod chunked;
mod client;
mod connection;
mod cors;
mod download;
mod extract;
mod gate;
mod language;
mod limits;
mod metrics;
mod paging;
mod parameters;
mod problem;
mod queue;
mod reply;
mod routes;
mod server;
mod shedding;
mod slots;
mod spec;
mod sse;
mod state;
mod streams;

mod workers;

use limits::Limits;
pub(crate) use server::{Settings, bind, serve};
pub(crate) use spec::Spec;
use state::State;

/// What all requests share.
struct Shared {
    app: std::sync::Arc<kharman_domain::app::App>,
    limits: Limits,

    metrics: metrics::Metrics,
    /// Turns true when the server is asked to stop.
    stopping: tokio::sync::watch::Receiver<bool>,
}

impl Shared {
    /// Resolves when the server is asked to stop.
    async fn stopped(&self) {
        self.stopping.clone().wait_for(|stopping| *stopping).await.ok();
    }
}
