//! What happens in matches: by long poll, or as server-sent events.

use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use actix_web::get;
use futures_util::FutureExt;
use kharman_domain::app::{ActivityCursor, ActivityItem, ActivityPage, ActivityType};
use kharman_domain::json::Invalid;
use serde::{Deserialize, Serialize};
use strum::VariantArray;
use tokio::time::{Instant, sleep_until};
use utoipa::{IntoParams, ToSchema};
use validator::Validate;

use crate::http::State;
use crate::http::admission::streams::StreamSlot;
use crate::http::extract::Query;
use crate::http::problem::Problem;
use crate::http::reply::{Reply, write_json};
use crate::http::routes::live::changes::Poll;
use crate::http::sse::{Subscriber, cursor_frame, event_stream, last_event_id};

/// Any commit may wake every reader, so a reader waits this long between two reads.
const LOOKS_APART: Duration = Duration::from_millis(25);
const STREAM_PAGE: u32 = 200;

#[derive(Deserialize, Validate, IntoParams)]
pub(crate) struct ActivityParams {
    /// The last cursor that you were given, or an item's id. Without one the activity starts from now.
    #[param(value_type = Option<String>)]
    cursor: Option<ActivityCursor>,
    /// Only items of these types, split by commas.
    #[param(example = "match.turn,match.finished")]
    types: Option<String>,
}

/// Some of the activity, in the order of commits.
#[derive(Serialize, ToSchema)]
struct ActivityList {
    items: Vec<ActivityItem>,
    /// Pass it next time, also when there was no item.
    #[schema(value_type = String)]
    cursor: ActivityCursor,
    /// Whether to read on at once. A page looks through only so much, so it may be short or empty.
    has_more: bool,
}

/// Read what happens in matches
///
/// Anyone gets the public matches. An app gets those of its users, private ones too, and the operator
/// gets all. No item is missed or comes out of order, however old the cursor is.
#[utoipa::path(tag = "apps", params(ActivityParams, Poll), responses(
    (status = 200, description = "The next items.", body = ActivityList),
))]
#[get("/v1/activity")]
pub(crate) async fn list_activity(
    state: State,
    Query(params): Query<ActivityParams>,
    Query(Poll { wait, limit }): Query<Poll>,
) -> Reply {
    let (mut reader, limit) = (Reader::new(&state, params).await?, limit.unwrap_or(50));
    let mut items = reader.take(limit).await?;
    let wait = Duration::from_secs(wait.unwrap_or_default().into());
    if items.is_empty() && !reader.has_more && !wait.is_zero() {
        let (slot, deadline) = (StreamSlot::take(&state)?, Instant::now() + wait);
        while items.is_empty()
            && let Some(left) = deadline.checked_duration_since(Instant::now())
            && slot.long_poll(left, reader.ready().map(Ok)).await?.is_some()
        {
            items = slot.hold(reader.take(limit)).await??;
        }
    }
    Ok(state.cacheable(&ActivityList { items, cursor: reader.cursor, has_more: reader.has_more }))
}

/// Follow what happens in matches
///
/// Each `ActivityItem` is sent as `event: activity`, with its id as the `id`. The stream opens with an
/// `event: cursor` whose `id` is where it starts. If it closes, reconnect with `Last-Event-ID`.
#[utoipa::path(
    tag = "apps",
    params(
        ActivityParams,
        ("Last-Event-ID" = Option<String>, Header, description = "Resume after this cursor. It overrides `cursor`."),
    ),
    responses((status = 200, description = "Server-sent events.", content_type = "text/event-stream")),
)]
#[get("/v1/activity/stream")]
pub(crate) async fn stream_activity(
    state: State,
    Query(mut params): Query<ActivityParams>,
) -> Reply {
    if let Some(id) = last_event_id(&state.request) {
        params.cursor = Some(id.parse().map_err(|reason| Invalid::new("Last-Event-ID", reason))?);
    }
    let (slot, mut reader) = (StreamSlot::take(&state)?, Reader::new(&state, params).await?);
    let mut opening = cursor_frame(reader.cursor);
    opening.extend(frames(&slot.hold(reader.take(STREAM_PAGE)).await??));
    Ok(event_stream(slot, &opening, reader))
}

/// One request's place in the activity.
struct Reader {
    state: State,
    types: Arc<[ActivityType]>,
    cursor: ActivityCursor,
    has_more: bool,
    last_look: Instant,
}

impl Reader {
    async fn new(
        state: &State,
        ActivityParams { cursor, types }: ActivityParams,
    ) -> Result<Self, Problem> {
        let named = types.map(|types| types.split(',').map(str::parse).collect::<Result<_, _>>());
        let unknown =
            |_| Invalid::new("types", "expected types such as match.turn, split by commas");
        let types =
            named.transpose().map_err(unknown)?.unwrap_or_else(|| ActivityType::VARIANTS.into());
        state.catch_up().await?;
        let cursor = cursor.unwrap_or_else(|| state.app.activity.now());
        Ok(Self { state: state.clone(), types, cursor, has_more: false, last_look: Instant::now() })
    }

    async fn take(&mut self, limit: u32) -> Result<Vec<ActivityItem>, Problem> {
        let (session, types, from) = (self.state.session, Arc::clone(&self.types), self.cursor);
        let page = self.state.bulk(async move |node| {
            Ok(node.app.activity.read(session, from, &types, limit as usize).await?)
        });
        let ActivityPage { items, cursor, has_more, .. } = page.await?;
        (self.cursor, self.has_more, self.last_look) = (cursor, has_more, Instant::now());
        Ok(items)
    }
}

impl Subscriber for Reader {
    async fn ready(&self) {
        if !self.has_more {
            sleep_until(self.last_look + LOOKS_APART).await;
            self.state.app.activity.wait_past(self.cursor).await;
        }
    }

    async fn frames(mut self) -> Option<(Vec<u8>, Self)> {
        Some((frames(&self.take(STREAM_PAGE).await.ok()?), self))
    }
}

fn frames(items: &[ActivityItem]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for item in items {
        write!(bytes, "event: activity\nid: {}\ndata: ", item.id).ok();
        write_json(&mut bytes, item);
        bytes.extend(b"\n\n");
    }
    bytes
}
