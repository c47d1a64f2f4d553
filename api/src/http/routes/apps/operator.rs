//! What the operator does to apps.

use actix_web::{get, patch, post};
use kharman_domain::app::{App, Author};
use kharman_domain::player::{AppAccount, AppId, Name, Token, TokenId};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::{IntoParams, ToSchema};
use validator::Validate;

use crate::http::body::{self, Body, RetryHeader};
use crate::http::extract::{AppPath, Bearer, Query};
use crate::http::paging::{cut, listing};
use crate::http::reply::{Reply, created, done};
use crate::http::routes::accounts::players::NameRequest;

/// A service with users of its own.
#[derive(Serialize, ToSchema)]
struct AppSummary {
    id: AppId,
    name: Name,
    disabled: bool,
    /// The id by which events and the audit log name its token.
    token_id: TokenId,
}

impl From<AppAccount> for AppSummary {
    fn from(AppAccount { id, name, is_disabled, token }: AppAccount) -> Self {
        Self { id, name, disabled: is_disabled, token_id: token.id }
    }
}

/// An app with a token that no listing shows.
#[derive(Serialize, ToSchema)]
struct AppCredentials {
    id: AppId,
    name: Name,
    token: Token,
}

impl From<(AppAccount, Token)> for AppCredentials {
    fn from((AppAccount { id, name, .. }, token): (AppAccount, Token)) -> Self {
        Self { id, name, token }
    }
}

/// Create an app
///
/// Only the operator may. A retry with the same `Idempotency-Key` is shown the app's token again.
#[utoipa::path(
    tag = "apps", security(("bearer" = [])), params(RetryHeader), request_body = NameRequest,
    responses((status = 201, description = "The new app.", body = AppCredentials)),
)]
#[post("/v1/apps")]
pub(crate) async fn create_app(Bearer(state): Bearer, body: Body<NameRequest>) -> Reply {
    let (retry, name, bearer) = (body.retry()?, Name::chosen(&body.value.name)?, state.bearer()?);
    let new =
        state.uninterrupted(retry, async move |app, me| app.apps.create(me, &bearer, name).await);
    let new = AppCredentials::from(new.await?);
    Ok(created(format!("/v1/apps/{}", new.id), &new))
}

#[derive(Deserialize, Validate, IntoParams)]
pub(crate) struct AppRange {
    /// The most apps to send.
    #[validate(range(min = 1, max = 200, message = "a limit is from 1 to 200"))]
    #[param(minimum = 1, maximum = 200, default = 50)]
    limit: Option<u32>,
    /// The `next_cursor` of the page before.
    #[param(value_type = Option<String>, pattern = "^[0-9a-f]{32}$")]
    cursor: Option<AppId>,
}

listing!(AppPage: a page of AppSummary, "A page of apps, oldest first.");

/// List apps
///
/// Only the operator may.
#[utoipa::path(tag = "apps", security(("bearer" = [])), params(AppRange), responses(
    (status = 200, description = "One page.", body = AppPage),
))]
#[get("/v1/apps")]
pub(crate) async fn list_apps(Bearer(state): Bearer, Query(range): Query<AppRange>) -> Reply {
    let limit = range.limit.unwrap_or(50);
    let mut apps = state.app.apps.list(state.session, range.cursor, limit + 1).await?;
    let next_cursor = cut(&mut apps, limit, |app| app.id);
    Ok(state.cacheable(&AppPage { items: apps.into_iter().map(Into::into).collect(), next_cursor }))
}

/// What the operator changes about an app.
#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct AmendAppRequest {
    /// A disabled app's token is refused, its users' tokens end, and its webhooks wait.
    disabled: bool,
}

/// Disable an app, or let it work again
///
/// Only the operator may. It takes effect at once on every node, and on open streams.
#[utoipa::path(
    tag = "apps", security(("bearer" = [])), params(AppPath, RetryHeader), request_body = AmendAppRequest,
    responses((status = 200, description = "The app as it is now.", body = AppSummary)),
)]
#[patch("/v1/apps/{id}")]
pub(crate) async fn amend_app(
    Bearer(state): Bearer,
    AppPath { id }: AppPath,
    body: Body<AmendAppRequest>,
) -> Reply {
    let (retry, is_disabled) = (body.retry()?, body.value.disabled);
    let amend =
        async move |app: &App, me: Author<'_>| app.apps.set_disabled(me, id, is_disabled).await;
    Ok(done(&AppSummary::from(state.uninterrupted(retry, amend).await?)))
}

/// Replace an app's token
///
/// Only the operator may. The old token ends at once, with those that it made for its users.
#[utoipa::path(
    tag = "apps", security(("bearer" = [])), params(AppPath, RetryHeader),
    responses((status = 200, description = "The app, with its new token.", body = AppCredentials)),
)]
#[post("/v1/apps/{id}/token")]
pub(crate) async fn replace_app_token(Bearer(state): Bearer, AppPath { id }: AppPath) -> Reply {
    let (retry, bearer) = (body::retry(&state.request, &Value::Null)?, state.bearer()?);
    let replace =
        async move |app: &App, me: Author<'_>| app.apps.replace_token(me, &bearer, id).await;
    Ok(done(&AppCredentials::from(state.uninterrupted(retry, replace).await?)))
}
