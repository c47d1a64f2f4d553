//! An app's webhooks.

use std::time::Duration;

use actix_web::{HttpResponse, delete, get, patch, post};
use kharman_domain::app::{
    ActivityCursor, ActivityType, App, Author, Error, Webhook, WebhookFailure, WebhookId,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use strum::VariantArray;
use utoipa::ToSchema;
use validator::Validate;

use crate::http::body::{self, Body, RetryHeader};
use crate::http::extract::{Bearer, WebhookPath};
use crate::http::paging::listing;
use crate::http::reply::{Reply, created, done};

/// Where to post which items.
#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct WebhookRequest {
    /// An `http` or `https` URL whose host has a public address.
    #[schema(max_length = 2000)]
    url: String,
    /// All but `match.moved` by default.
    #[validate(length(min = 1, max = 6, message = "name 1 to 6 types"))]
    #[schema(min_items = 1, max_items = 6)]
    types: Option<Vec<ActivityType>>,
}

/// A webhook's secret, which no read shows.
#[derive(Serialize, ToSchema)]
struct WebhookCredentials {
    id: WebhookId,
    /// For any Standard Webhooks library.
    #[schema(pattern = "^whsec_")]
    secret: String,
}

impl From<Webhook> for WebhookCredentials {
    fn from(webhook: Webhook) -> Self {
        Self { id: webhook.id, secret: webhook.secrets.current.to_string() }
    }
}

/// A webhook, as of about a second ago.
#[derive(Serialize, ToSchema)]
#[schema(as = Webhook)]
struct WebhookState {
    id: WebhookId,
    url: String,
    types: Vec<ActivityType>,
    /// It turns false by itself after a 410, or after three days of failures.
    active: bool,
    /// It stands before the oldest item that has not been delivered.
    #[schema(value_type = String)]
    cursor: ActivityCursor,
    /// The age of that item in seconds, or 0 if there is none.
    lag: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    last_failure: Option<WebhookFailure>,
}

impl WebhookState {
    async fn of(webhook: Webhook, app: &App) -> Result<Self, Error> {
        let lag = app.webhooks.lag(&webhook).await?.as_secs();
        let Webhook { id, url, types, progress, .. } = webhook;
        let (active, cursor, last_failure) =
            (progress.is_active, progress.cursor, progress.last_failure);
        Ok(Self { id, url, types, active, cursor, lag, last_failure })
    }
}

/// Create a webhook
///
/// Each later `ActivityItem` of the app's is posted to `url` at least once, and signed as Standard
/// Webhooks says. Any 2xx answer within 10 seconds counts as delivered.
#[utoipa::path(
    tag = "apps", security(("bearer" = [])), params(RetryHeader), request_body = WebhookRequest,
    responses((status = 201, description = "The new webhook.", body = WebhookCredentials)),
)]
#[post("/v1/apps/me/webhooks")]
pub(crate) async fn create_webhook(Bearer(state): Bearer, body: Body<WebhookRequest>) -> Reply {
    let (retry, WebhookRequest { url, types }) = (body.retry()?, body.value);
    let usual = ActivityType::VARIANTS.iter().copied().filter(|&it| it != ActivityType::Moved);
    let types = types.unwrap_or_else(|| usual.collect());
    let new = state.uninterrupted(retry, async |app, me| app.webhooks.create(me, url, types).await);
    let new = WebhookCredentials::from(new.await?);
    Ok(created(format!("/v1/apps/me/webhooks/{}", new.id), &new))
}

listing!(WebhookList: all of WebhookState, "All of an app's webhooks, oldest first.");

/// List your webhooks
///
/// An app has at most five.
#[utoipa::path(tag = "apps", security(("bearer" = [])), responses(
    (status = 200, description = "The webhooks, without their secrets.", body = WebhookList),
))]
#[get("/v1/apps/me/webhooks")]
pub(crate) async fn list_webhooks(Bearer(state): Bearer) -> Reply {
    let session = state.session;
    let list = state.cacheable_in_bulk(async move |node| {
        let mut items = Vec::new();
        for webhook in node.app.webhooks.list(session).await? {
            items.push(WebhookState::of(webhook, &node.app).await?);
        }
        Ok(WebhookList { items })
    });
    list.await
}

/// Read a webhook
///
/// It shows how far delivery has come, and its last failure.
#[utoipa::path(tag = "apps", security(("bearer" = [])), params(WebhookPath), responses(
    (status = 200, description = "The webhook.", body = WebhookState),
))]
#[get("/v1/apps/me/webhooks/{id}")]
pub(crate) async fn get_webhook(Bearer(state): Bearer, WebhookPath { id }: WebhookPath) -> Reply {
    let session = state.session;
    let shown = state.cacheable_in_bulk(async move |node| {
        Ok(WebhookState::of(node.app.webhooks.get(session, id).await?, &node.app).await?)
    });
    shown.await
}

/// What to change about a webhook. Whatever is absent stays as it is.
#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct AmendWebhookRequest {
    active: Option<bool>,
    /// Deliver the items after this cursor of the activity, or after the item with this id.
    #[schema(value_type = Option<String>)]
    cursor: Option<ActivityCursor>,
}

/// Pause, resume or rewind a webhook
///
/// A paused webhook keeps its place, so nothing is lost. Any change also ends a wait between retries.
#[utoipa::path(
    tag = "apps", security(("bearer" = [])), params(WebhookPath, RetryHeader), request_body = AmendWebhookRequest,
    responses((status = 200, description = "The webhook as it is now.", body = WebhookState)),
)]
#[patch("/v1/apps/me/webhooks/{id}")]
pub(crate) async fn amend_webhook(
    Bearer(state): Bearer,
    WebhookPath { id }: WebhookPath,
    body: Body<AmendWebhookRequest>,
) -> Reply {
    let (me, retry, AmendWebhookRequest { active, cursor }) =
        (state.session, body.retry()?, body.value);
    let amended = state.bulk(async move |node| {
        let author = Author::new(me, retry.as_ref());
        let webhook = node.app.webhooks.amend(author, id, active, cursor).await?;
        Ok(WebhookState::of(webhook, &node.app).await?)
    });
    Ok(done(&amended.await?))
}

/// How long the old secret still signs.
#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct RotateSecretRequest {
    /// In seconds; a day by default. After a leak, send 0.
    #[validate(range(max = 604_800, message = "an overlap is at most 7 days (604800)"))]
    #[schema(maximum = 604_800)]
    overlap: Option<u32>,
}

/// Give a webhook a new secret
///
/// During the overlap each delivery has a signature by the new secret and one by the old.
#[utoipa::path(
    tag = "apps", security(("bearer" = [])), params(WebhookPath, RetryHeader), request_body = Option<RotateSecretRequest>,
    responses((status = 200, description = "The new secret.", body = WebhookCredentials)),
)]
#[post("/v1/apps/me/webhooks/{id}/secret")]
pub(crate) async fn rotate_webhook_secret(
    Bearer(state): Bearer,
    WebhookPath { id }: WebhookPath,
    body: Body<RotateSecretRequest>,
) -> Reply {
    let overlap = Duration::from_secs(body.value.overlap.unwrap_or(86_400).into());
    let rotate = async move |app: &App, me: Author<'_>| app.webhooks.rotate(me, id, overlap).await;
    Ok(done(&WebhookCredentials::from(state.uninterrupted(body.retry()?, rotate).await?)))
}

/// Remove a webhook
///
/// Its place is lost with it.
#[utoipa::path(tag = "apps", security(("bearer" = [])), params(WebhookPath, RetryHeader), responses(
    (status = 204, description = "The webhook is removed."),
))]
#[delete("/v1/apps/me/webhooks/{id}")]
pub(crate) async fn remove_webhook(
    Bearer(state): Bearer,
    WebhookPath { id }: WebhookPath,
) -> Reply {
    let retry = body::retry(&state.request, &Value::Null)?;
    state.uninterrupted(retry, async move |app, me| app.webhooks.remove(me, id).await).await?;
    Ok(HttpResponse::NoContent().finish())
}
