//! The HTTP interface.

mod body;
mod chunked;
mod extract;
mod gate;
mod limits;
mod metrics;
mod places;
mod problem;
mod reply;
mod routes;
mod server;
mod spec;

pub(crate) use limits::Limits;
pub(crate) use server::{bind, serve};
pub(crate) use spec::Spec;

/// What all requests share.
struct Shared {
    app: std::sync::Arc<kharman_domain::app::App>,
    limits: Limits,
    metrics: metrics::Metrics,
    /// Turns true when the server is asked to stop.
    stopping: tokio::sync::watch::Receiver<bool>,
}

type State = actix_web::web::Data<Shared>;

impl Shared {
    /// Resolves when the server is asked to stop.
    async fn stopped(&self) {
        self.stopping.clone().wait_for(|stopping| *stopping).await.ok();
    }
}
