//! All of a player's matches as they change: by long poll, or as server-sent events.

use std::io::Write;
use std::time::Duration;

use actix_web::get;
use futures_util::FutureExt;
use kharman_domain::app::{ChangeCursor, ChangeFeed, ChangePage};
use kharman_domain::game::Language;
use kharman_domain::json::Invalid;
use kharman_domain::matches::Snapshot;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;
use utoipa::{IntoParams, ToSchema};
use validator::Validate;

use crate::http::State;
use crate::http::admission::streams::StreamSlot;
use crate::http::extract::{Bearer, Query};
use crate::http::language::Words;
use crate::http::problem::Problem;
use crate::http::reply::{Reply, to_json};
use crate::http::routes::matches::commands::ClientParam;
use crate::http::sse::{Subscriber, cursor_frame, event_stream, last_event_id};

/// The most matches that a stream takes at a time.
const STREAM_PAGE: u32 = 32;

#[derive(Deserialize, Validate, IntoParams)]
pub(crate) struct Since {
    /// The last cursor that you were given. Without one you get all your matches that are not over.
    cursor: Option<String>,
}

fn parse(field: &str, cursor: Option<&str>) -> Result<Option<ChangeCursor>, Invalid> {
    let cursor = cursor.map(str::parse::<ChangeCursor>).transpose();
    cursor.map_err(|error| Invalid::new(field, error.to_string()))
}

#[derive(Deserialize, Validate, IntoParams)]
pub(crate) struct Poll {
    /// The most seconds to wait while there is no item.
    #[validate(range(max = 30, message = "wait from 0 to 30 seconds"))]
    #[param(maximum = 30)]
    pub(crate) wait: Option<u32>,
    /// The most items to send. The cursor leads on to the rest.
    #[validate(range(min = 1, max = 200, message = "a limit is from 1 to 200"))]
    #[param(minimum = 1, maximum = 200, default = 50)]
    pub(crate) limit: Option<u32>,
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
#[utoipa::path(tag = "players", security(("bearer" = [])), params(Since, Poll, Words), responses(
    (status = 200, description = "The matches that have changed.", body = ChangeList),
))]
#[get("/v1/players/me/changes")]
pub(crate) async fn list_changes(
    Bearer(state): Bearer,
    Query(Since { cursor }): Query<Since>,
    Query(Poll { wait, limit }): Query<Poll>,
    Query(Words { lang }): Query<Words>,
) -> Reply {
    let (cursor, limit) = (parse("cursor", cursor.as_deref())?, limit.unwrap_or(50));
    let feed = state.app.change_feeds.follow(state.session, cursor, None).await?;
    let (mut feed, mut page) = take(&state, feed, limit).await?;
    let wait = Duration::from_secs(wait.unwrap_or_default().into());
    if page.items.is_empty() && !wait.is_zero() {
        let (slot, deadline) = (StreamSlot::take(&state)?, Instant::now() + wait);
        while page.items.is_empty()
            && let left = deadline.saturating_duration_since(Instant::now())
            && slot.long_poll(left, feed.ready().map(Ok)).await?.is_some()
        {
            (feed, page) = slot.hold(take(&state, feed, limit)).await??;
        }
    }
    let items = page.items.into_iter().map(|(scene, _)| scene.snapshot().in_words(lang)).collect();
    Ok(state.cacheable(&ChangeList { items, cursor: page.cursor.to_string() }))
}

/// Follow all your matches
///
/// Your changes as `event: match`, each with a `Match` as its data and a cursor as its `id`.
/// `event: cursor` only moves the cursor on, and `event: heartbeat` is no news. The stream has no end:
/// if it closes, reconnect with `Last-Event-ID`.
#[utoipa::path(
    tag = "players", security(("bearer" = [])),
    params(
        Since,
        ClientParam,
        Words,
        ("Last-Event-ID" = Option<String>, Header, description = "Resume after this cursor. It overrides `cursor`."),
    ),
    responses((status = 200, description = "Server-sent events.", content_type = "text/event-stream")),
)]
#[get("/v1/players/me/stream")]
pub(crate) async fn stream_changes(
    Bearer(state): Bearer,
    Query(Since { cursor }): Query<Since>,
    Query(ClientParam { client }): Query<ClientParam>,
    Query(Words { lang: language }): Query<Words>,
) -> Reply {
    let cursor = match last_event_id(&state.request) {
        Some(id) => parse("Last-Event-ID", Some(id))?,
        None => parse("cursor", cursor.as_deref())?,
    };
    let slot = StreamSlot::take(&state)?;
    let feed = state.app.change_feeds.follow(state.session, cursor, client.as_deref()).await?;
    let (feed, first) = slot.hold(take(&state, feed, STREAM_PAGE)).await??;
    let mut missed = frames(&first, language);
    if missed.is_empty() {
        // A client that reconnects before any news then still goes on from here.
        missed = cursor_frame(first.cursor);
    }
    Ok(event_stream(slot, &missed, Follower { state, feed, language }))
}

struct Follower {
    state: State,
    feed: ChangeFeed,
    language: Option<Language>,
}

impl Subscriber for Follower {
    async fn ready(&self) {
        self.feed.ready().await;
    }

    async fn frames(self) -> Option<(Vec<u8>, Self)> {
        let (feed, page) = take(&self.state, self.feed, STREAM_PAGE).await.ok()?;
        Some((frames(&page, self.language), Self { feed, ..self }))
    }
}

/// The next changes. Reading them from the store grows with the player's matches, so callers take
/// turns at that.
async fn take(
    state: &State,
    mut feed: ChangeFeed,
    limit: u32,
) -> Result<(ChangeFeed, ChangePage), Problem> {
    if let Some(page) = feed.take(limit).await? {
        return Ok((feed, page));
    }
    Box::pin(state.fold(async move |_| Ok(feed.read(limit).await.map(|page| (feed, page))?))).await
}

fn frames(page: &ChangePage, language: Option<Language>) -> Vec<u8> {
    let mut bytes = Vec::new();
    for (scene, cursor) in &page.items {
        let json = scene.render(language, to_json);
        bytes.reserve(json.len() + 128);
        write!(bytes, "event: match\nid: {cursor}\ndata: ").ok();
        bytes.extend_from_slice(&json);
        bytes.extend(b"\n\n");
    }
    bytes
}
