//! Answers that are server-sent events.

use std::convert::Infallible;
use std::fmt::Display;
use std::time::Duration;

use actix_web::http::header;
use actix_web::web::Bytes;
use actix_web::{HttpRequest, HttpResponse};
use futures_util::{StreamExt, stream};
use tokio::time::{Instant, MissedTickBehavior, interval_at};

use super::admission::streams::StreamSlot;

const HEARTBEAT: Duration = Duration::from_secs(10);

/// Some clients make an event of every frame, even of a comment, so each has a name and JSON.
const HEARTBEAT_FRAME: &[u8] = b"event: heartbeat\ndata: {}\n\n";

/// The source of a stream's frames.
pub(crate) trait Subscriber: Sized + 'static {
    /// Waits until there may be frames. It must be safe to cancel.
    async fn ready(&self);

    /// The next frames, perhaps none. A failure ends the stream, and the client resumes it.
    async fn frames(self) -> Option<(Vec<u8>, Self)>;
}

pub(crate) fn last_event_id(request: &HttpRequest) -> Option<&str> {
    let id = request.headers().get("last-event-id").filter(|id| !id.is_empty())?;
    Some(id.to_str().unwrap_or_default())
}

/// A frame with no news, from which a client can resume.
pub(crate) fn cursor_frame(cursor: impl Display) -> Vec<u8> {
    format!("event: cursor\nid: {cursor}\ndata: {{}}\n\n").into_bytes()
}

/// The first frame also says how soon to reconnect: after its name, which readers look for first.
fn opening(missed: &[u8]) -> Vec<u8> {
    let frames = if missed.is_empty() { HEARTBEAT_FRAME } else { missed };
    let name = frames.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
    [name, b"retry: 1000\n", &frames[name.len()..]].concat()
}

/// An answer with the frames that were `missed`, and then those of `subscriber`.
pub(crate) fn event_stream(
    slot: StreamSlot,
    missed: &[u8],
    subscriber: impl Subscriber,
) -> HttpResponse {
    // The timer and the wait for the end last as long as the stream, so a frame sets up neither.
    let mut heartbeat = interval_at(Instant::now() + HEARTBEAT, HEARTBEAT);
    heartbeat.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let rest = stream::unfold((subscriber, heartbeat), async |(mut subscriber, mut heartbeat)| {
        let mut frames = Vec::new();
        while frames.is_empty() {
            tokio::select! {
                biased;
                () = subscriber.ready() => (frames, subscriber) = subscriber.frames().await?,
                _ = heartbeat.tick() => frames.extend(HEARTBEAT_FRAME),
            }
        }
        Some((frames, (subscriber, heartbeat)))
    });
    let opening = stream::iter([opening(missed)]);
    let frames = opening.chain(rest.take_until(async move { slot.ended().await }));
    HttpResponse::Ok()
        // Without the charset, some clients read any `text/` type as Latin-1.
        .content_type("text/event-stream; charset=utf-8")
        .insert_header((header::CACHE_CONTROL, "no-store, no-transform"))
        .insert_header(("x-accel-buffering", "no"))
        .streaming(frames.map(|it| Ok::<_, Infallible>(Bytes::from(it))))
}
