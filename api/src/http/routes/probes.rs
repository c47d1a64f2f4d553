//! What supervisors and monitors ask.

use actix_web::{HttpResponse, get};
use serde::Serialize;
use utoipa::ToSchema;

use crate::http::State;
use crate::http::reply::{Reply, done};

/// A probe that passed.
#[derive(Serialize, ToSchema)]
struct Health {
    /// Always `ok`.
    status: &'static str,
}

const OK: Health = Health { status: "ok" };

/// Check that the process is alive
///
/// It does not touch the database.
#[utoipa::path(tag = "operations", responses((status = 200, description = "It is.", body = Health)))]
#[get("/healthz")]
pub(super) async fn get_health() -> HttpResponse {
    done(&OK)
}

/// Check that the node can serve
///
/// Send a node traffic only while this passes.
#[utoipa::path(tag = "operations", responses(
    (status = 200, description = "Its database answers, and takes writes.", body = Health),
    (status = 429, description = "`rate_limited`: too many probes from your address are waiting."),
    (status = 503, description = "`unavailable`: its database does not answer, or takes no writes."),
))]
#[get("/readyz")]
pub(super) async fn get_readiness(state: State) -> Reply {
    // No rate limit applies here, so this keeps a flood of probes from filling the database.
    let _permit = state.limits.lookups.acquire(state.client).await?;
    state.app.check_ready().await?;
    Ok(done(&OK))
}

/// Read this node's metrics
///
/// Each node counts only its own work.
#[utoipa::path(tag = "operations", responses(
    (status = 200, description = "OpenMetrics text.", body = String, content_type = "application/openmetrics-text"),
))]
#[get("/metrics")]
pub(super) async fn get_metrics(state: State) -> HttpResponse {
    let media_type = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    HttpResponse::Ok().content_type(media_type).body(state.metrics.render())
}
