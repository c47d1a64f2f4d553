//! What the items of a stream or an NDJSON answer are.
//!
//! OpenAPI says that with `itemSchema` only from 3.2, so an extension stands in for it. A `schema`
//! would make generated clients decode the whole body as one item.

use serde_json::{Value, json};

use super::entries_mut;
use super::schemas::reference;

pub(super) fn describe_items(document: &mut Value) {
    let snapshot = event("MatchFrame", "match", &reference("Match"));
    let end = event("EndFrame", "end", &json!({"type": "object"}));
    let beat = event("HeartbeatFrame", "heartbeat", &json!({"type": "object"}));
    let start = event("CursorFrame", "cursor", &json!({"type": "object"}));
    let of_a_player = json!({"title": "PlayerStreamFrame", "oneOf": [snapshot, start, beat]});
    let frames = json!([event("EventFrame", "event", &reference("Event")), snapshot, end, beat]);
    let of_a_match = json!({"title": "MatchStreamFrame", "oneOf": frames});
    let frames = [event("ActivityFrame", "activity", &reference("ActivityItem")), start, beat];
    for (path, item) in [
        ("/v1/activity/stream", json!({"title": "ActivityStreamFrame", "oneOf": frames})),
        ("/v1/exports", reference("Export")),
        ("/v1/matches/{id}/stream", of_a_match),
        ("/v1/players/me/stream", of_a_player),
    ] {
        let answer = &mut document["paths"][path]["get"]["responses"]["200"];
        if let Some((_, media)) = entries_mut(&mut answer["content"]).next() {
            media["x-itemSchema"] = item;
        }
    }
}

/// A server-sent event whose `data` is JSON.
fn event(title: &str, name: &str, data: &Value) -> Value {
    json!({
        "title": title,
        "type": "object",
        "required": ["event", "data"],
        "properties": {
            "event": {"type": "string", "enum": [name]},
            "id": {"type": "string"},
            "data": {"type": "string", "contentMediaType": "application/json", "contentSchema": data},
        },
    })
}
