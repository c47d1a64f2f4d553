//! The audit log.

use actix_web::get;
use kharman_domain::app::{AuditCursor, AuditEntry};
use kharman_domain::matches::MatchId;
use serde::Deserialize;
use utoipa::IntoParams;
use validator::Validate;

use crate::http::extract::{Bearer, Query};
use crate::http::paging::{cut, listing};
use crate::http::reply::Reply;
use crate::http::routes::matches::reads::Whom;

#[derive(Deserialize, Validate, IntoParams)]
pub(crate) struct AuditParams {
    /// Only what concerns this match, with the outages and restores during it.
    #[serde(rename = "match")]
    id: Option<MatchId>,
    /// Only what concerns this player's account: an id, or `me`.
    #[param(value_type = Option<String>, pattern = "^([0-9a-f]{32}|me)$")]
    player: Option<Whom>,
    /// The most entries to send.
    #[validate(range(min = 1, max = 200, message = "a limit is from 1 to 200"))]
    #[param(minimum = 1, maximum = 200, default = 50)]
    limit: Option<u32>,
    /// The `next_cursor` of the page before.
    #[param(value_type = Option<String>, pattern = "^[0-9]{1,18}\\.[0-9]{1,19}$")]
    cursor: Option<AuditCursor>,
}

listing!(AuditPage: a page of AuditEntry, "A page of the audit log, newest first.");

/// Read the audit log
///
/// The operator reads all of it. A player reads what concerns their account and their matches.
#[utoipa::path(tag = "audit", security(("bearer" = [])), params(AuditParams), responses(
    (status = 200, description = "One page.", body = AuditPage),
    (status = 403, description = "`forbidden`: that is another player, or a match of others."),
    (status = 404, description = "`not_found`: there is no such match."),
))]
#[get("/v1/audit-log")]
pub(crate) async fn read_audit_log(
    Bearer(state): Bearer,
    Query(params): Query<AuditParams>,
) -> Reply {
    let (session, limit) = (state.session, params.limit.unwrap_or(50));
    let about = (params.id, params.player.map(|whom| whom.id(session)).transpose()?);
    let page = state.cacheable_in_bulk(async move |node| {
        let mut entries = node.app.audit_log.read(session, about, params.cursor, limit + 1).await?;
        let next_cursor = cut(&mut entries, limit, |&(cursor, _)| cursor);
        Ok(AuditPage { items: entries.into_iter().map(|(_, entry)| entry).collect(), next_cursor })
    });
    page.await
}
