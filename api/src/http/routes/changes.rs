//! All of a player's matches as they change: by long poll, or as server-sent events.

use std::io::Write;
use std::time::Duration;

use actix_web::web::Bytes;
use actix_web::{HttpRequest, get};
use futures_util::stream;
use kharman_domain::app::{ChangeCursor, ChangeFeed, ChangePage};
use kharman_domain::json::Invalid;
use kharman_domain::matches::Snapshot;
use serde::{Deserialize, Serialize};
use tokio::time::{Instant, timeout_at};
use utoipa::{IntoParams, ToSchema};
use validator::Validate;

use super::commands::ClientParam;
use super::stream::{HEARTBEAT, PULSE, event_stream, last_event_id};
use crate::http::State;
use crate::http::extract::{Bearer, Params};
use crate::http::problem::Problem;
use crate::http::reply::{Reply, cacheable, write_json};
use crate::http::streams::StreamSlot;

/// The most matches that a stream takes at a time.
const STREAM_PAGE: u32 = 32;

#[derive(Deserialize, Validate, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Since {
    /// The last cursor that you were given. Without one you get all your matches that are not over.
    cursor: Option<String>,
}

fn parse(field: &str, cursor: Option<&str>) -> Result<Option<ChangeCursor>, Invalid> {
    let cursor = cursor.map(str::parse::<ChangeCursor>).transpose();
    cursor.map_err(|error| Invalid::new(field, error.to_string()))
}

#[derive(Deserialize, Validate, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Poll {
    /// The most seconds to wait while there is no item.
    #[validate(range(max = 30, message = "wait from 0 to 30 seconds"))]
    #[param(maximum = 30)]
    wait: Option<u32>,
    /// The most matches to send. The cursor leads on to the rest.
    #[validate(range(min = 1, max = 200, message = "a limit is from 1 to 200"))]
    #[param(minimum = 1, maximum = 200, default = 50)]
    limit: Option<u32>,
}

/// Some of your matches, each as it is now.
#[derive(Serialize, ToSchema)]
struct ChangeList {
    items: Vec<Snapshot>,
    /// Pass it next time, also when there was no item.
    cursor: String,
}

/// Read what has changed in your matches
///
/// Each item is the latest state of a match in which you have, or had, a seat or an invitation.
/// Steps may be merged and an item may repeat, but no latest state is ever missed.
#[utoipa::path(tag = "players", security(("bearer" = [])), params(Since, Poll), responses(
    (status = 200, description = "The matches that have changed.", body = ChangeList),
))]
#[get("/v1/players/me/changes")]
pub(super) async fn list_changes(
    state: State,
    request: HttpRequest,
    Bearer(me): Bearer,
    Params(Since { cursor }): Params<Since>,
    Params(Poll { wait, limit }): Params<Poll>,
) -> Reply {
    let mut feed = state.app.changes()?.follow(me, parse("cursor", cursor.as_deref())?)?;
    let limit = limit.unwrap_or(50);
    let mut page;
    (feed, page) = take(&state, feed, limit).await?;
    let wait = Duration::from_secs(wait.unwrap_or_default().into());
    if page.items.is_empty() && !wait.is_zero() {
        let (slot, deadline) = (StreamSlot::take(&state, &request)?, Instant::now() + wait);
        while page.items.is_empty()
            && let Some(Ok(())) = slot.wait(timeout_at(deadline, feed.ready())).await?
        {
            (feed, page) = slot.hold(take(&state, feed, limit)).await??;
        }
        state.confirm().await?;
    }
    let items = page.items.into_iter().map(|(snapshot, _)| snapshot).collect();
    Ok(cacheable(&request, &ChangeList { items, cursor: page.cursor.to_string() }))
}

/// Follow all your matches
///
/// Your changes as `event: match`, each with a `Match` as its data and a cursor as its `id`.
/// A frame with only an `id` moves the cursor on, and comments are heartbeats. The stream has no end:
/// if it closes, reconnect with `Last-Event-ID`.
#[utoipa::path(
    tag = "players", security(("bearer" = [])),
    params(
        Since,
        ClientParam,
        ("Last-Event-ID" = Option<String>, Header, description = "Resume after this cursor. It overrides `cursor`."),
    ),
    responses((status = 200, description = "Server-sent events.", content_type = "text/event-stream")),
)]
#[get("/v1/players/me/stream")]
pub(super) async fn stream_changes(
    state: State,
    request: HttpRequest,
    Bearer(me): Bearer,
    Params(Since { cursor }): Params<Since>,
    _: Params<ClientParam>,
) -> Reply {
    let cursor = match last_event_id(&request) {
        Some(id) => parse("Last-Event-ID", Some(id))?,
        None => parse("cursor", cursor.as_deref())?,
    };
    let slot = StreamSlot::take(&state, &request)?;
    let feed = state.app.changes()?.follow(me, cursor)?;
    let (feed, first) = slot.hold(take(&state, feed, STREAM_PAGE)).await??;
    let subscriber = Subscriber { state, slot, feed, next_beat: Instant::now() + HEARTBEAT };
    Ok(event_stream(
        Some(frames(&first).into()),
        stream::unfold(subscriber, Subscriber::next_frames),
    ))
}

struct Subscriber {
    state: State,
    slot: StreamSlot,
    feed: ChangeFeed,
    next_beat: Instant,
}

impl Subscriber {
    /// What to send next. On any failure the stream just closes, and the client resumes it.
    async fn next_frames(mut self) -> Option<(Bytes, Self)> {
        loop {
            let woken =
                self.slot.wait(timeout_at(self.next_beat, self.feed.ready())).await.ok()??;
            if woken.is_err() {
                self.next_beat = Instant::now() + HEARTBEAT;
                if !self.feed.is_ahead() {
                    return Some((Bytes::from_static(PULSE), self));
                }
            } else if let Some(page) = self.feed.take_ahead().await {
                if page.items.is_empty() {
                    continue;
                }
                return Some((frames(&page).into(), self));
            }
            let was_ahead = self.feed.is_ahead();
            let taken = self.slot.hold(take(&self.state, self.feed, STREAM_PAGE)).await;
            let (feed, page) = taken.ok()?.ok()?;
            self.feed = feed;
            if was_ahead || !page.items.is_empty() {
                return Some((frames(&page).into(), self));
            }
        }
    }
}

/// Its work grows with the player's matches, so callers take turns at it.
async fn take(
    state: &State,
    mut feed: ChangeFeed,
    limit: u32,
) -> Result<(ChangeFeed, ChangePage), Problem> {
    state.fold(async move |_| Ok(feed.take(limit).await.map(|page| (feed, page))?)).await
}

fn frames(page: &ChangePage) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(4096);
    for (snapshot, cursor) in &page.items {
        write!(bytes, "event: match\nid: {cursor}\ndata: ").ok();
        write_json(&mut bytes, snapshot);
        bytes.extend(b"\n\n");
    }
    if page.items.is_empty() {
        // So that a client which reconnects before any news still goes on from here.
        write!(bytes, "id: {}\n\n", page.cursor).ok();
    }
    bytes
}
