//! The HTTP interface.

mod admission;
mod body;
mod extract;
mod language;
mod metrics;
mod paging;
mod parameters;
mod problem;
mod reply;
mod routes;
mod spec;
mod sse;
mod transport;

use admission::limits::Limits;
use extract::State;
pub(crate) use spec::Spec;
pub(crate) use transport::server::{Settings, bind, serve};

/// What all requests share.
pub(crate) struct Shared {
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
