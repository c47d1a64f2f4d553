//! A match as server-sent events.

use std::io::Write;

use actix_web::{HttpResponse, get};
use kharman_domain::app::{MatchFeed, Scene};
use kharman_domain::game::{Language, Seat};
use kharman_domain::json::Invalid;
use kharman_domain::matches::{Event, Seq, Sight};
use serde::Deserialize;
use utoipa::IntoParams;
use validator::Validate;

use crate::http::State;
use crate::http::admission::streams::StreamSlot;
use crate::http::extract::{MatchPath, Query};
use crate::http::language::Words;
use crate::http::reply::{Reply, to_json, write_json};
use crate::http::sse::{Subscriber, event_stream, last_event_id};

#[derive(Deserialize, Validate, IntoParams)]
pub(crate) struct StreamParams {
    /// Whose view to take; by default your first seat, or else a spectator's.
    seat: Option<Seat>,
    /// Start after this event; by default from the first.
    after: Option<Seq>,
}

/// Follow a match
///
/// Each `Event` is sent as `event: event` with its `seq` as the `id`, and after each batch comes an
/// `event: match` with your `Match`. That also comes alone when an outage moves a deadline.
/// `event: heartbeat` is no news. `event: end` follows the last event
/// of a match that is over; if the stream closes without it, reconnect with `Last-Event-ID`.
#[utoipa::path(
    tag = "matches",
    params(
        MatchPath,
        StreamParams,
        Words,
        ("Last-Event-ID" = Option<Seq>, Header, description = "Resume after this event. It overrides `after`."),
    ),
    responses(
        (status = 200, description = "Server-sent events.", content_type = "text/event-stream"),
        (status = 204, description = "The match is over and you have all its events."),
        (status = 403, description = "`not_your_seat` or `forbidden`: that viewpoint is closed to you."),
    ),
)]
#[get("/v1/matches/{id}/stream")]
pub(crate) async fn stream_events(
    state: State,
    MatchPath { id }: MatchPath,
    Query(params): Query<StreamParams>,
    Query(Words { lang: language }): Query<Words>,
) -> Reply {
    let (field, cursor) = match last_event_id(&state.request) {
        Some(id) => ("Last-Event-ID", id.parse::<Seq>()),
        None => ("after", Ok(params.after.unwrap_or_default())),
    };
    let cursor = cursor.map_err(|error| Invalid::new(field, error.to_string()))?;
    let (me, slot) = (state.session, StreamSlot::take(&state)?);
    let sight = Sight { seat: params.seat, reveal: false };
    state.catch_up().await?;
    let feed = state.on_match(id, async move |node| {
        Ok(node.app.match_feeds.follow(me, id, sight, cursor).await?)
    });
    let mut feed = feed.await?;
    if cursor > feed.latest() {
        return Err(Invalid::new(field, format!("the last event is {}", feed.latest())).into());
    }
    if feed.is_exhausted() {
        return Ok(HttpResponse::NoContent().finish());
    }
    let (missed, feed) = if cursor < feed.latest() {
        // The missed events may be the whole log.
        let catch_up = async move |_: &_| Ok((frames(&[feed.catch_up().await?], language), feed));
        slot.hold(state.bulk(catch_up)).await??
    } else {
        (Vec::new(), feed)
    };
    Ok(event_stream(slot, &missed, Follower { feed, language }))
}

struct Follower {
    feed: MatchFeed,
    language: Option<Language>,
}

impl Subscriber for Follower {
    async fn ready(&self) {
        if !self.feed.is_exhausted() {
            self.feed.ready().await;
        }
    }

    async fn frames(mut self) -> Option<(Vec<u8>, Self)> {
        if self.feed.is_exhausted() {
            return None;
        }
        Some((frames(&self.feed.take().await.ok()?, self.language), self))
    }
}

fn frames(scenes: &[Scene], language: Option<Language>) -> Vec<u8> {
    let Some(last) = scenes.last() else { return Vec::new() };
    let mut bytes = Vec::with_capacity(4096);
    for scene in scenes {
        bytes.extend_from_slice(&scene.render_events(language, event_frames));
    }
    bytes.extend(b"event: match\ndata: ");
    bytes.extend_from_slice(&last.render(language, to_json));
    bytes.extend(b"\n\n");
    if last.is_over() {
        bytes.extend(b"event: end\ndata: {}\n\n");
    }
    bytes
}

fn event_frames(events: &[Event]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(512);
    for event in events {
        write!(bytes, "event: event\nid: {}\ndata: ", event.seq).ok();
        write_json(&mut bytes, event);
        bytes.extend(b"\n\n");
    }
    bytes
}
