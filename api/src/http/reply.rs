//! Successful answers.

use actix_web::http::{StatusCode, header};
use actix_web::web::Bytes;
use actix_web::{HttpRequest, HttpResponse, HttpResponseBuilder};
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::problem::Problem;

pub(super) type Reply = Result<HttpResponse, Problem>;

pub(super) const JSON: &str = "application/json";

/// Appends `value` to `bytes` as JSON.
pub(super) fn write_json(bytes: &mut Vec<u8>, value: &impl Serialize) {
    // Writing to memory fails only for a map with keys that are not strings, and none is sent.
    serde_json::to_writer(bytes, value).ok();
}

fn to_json(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(2048);
    write_json(&mut bytes, value);
    bytes
}

/// The answer to a command, which no cache may keep.
pub(super) fn done(mut response: HttpResponseBuilder, value: &impl Serialize) -> HttpResponse {
    response.insert_header((header::CACHE_CONTROL, "no-store"));
    response.content_type(JSON).body(to_json(value))
}

/// The answer to a read, as JSON.
pub(super) fn found(request: &HttpRequest, value: &impl Serialize) -> HttpResponse {
    tagged(request, JSON, to_json(value))
}

/// The answer to a read, or 304 if the client has it. The tag is a hash of the body as sent, so it
/// can tell nothing that the body does not.
pub(super) fn tagged(
    request: &HttpRequest,
    media_type: &str,
    body: impl Into<Bytes>,
) -> HttpResponse {
    let body = body.into();
    let tag = format!("\"{}\"", hex::encode(&Sha256::digest(&body)[..16]));
    let held = request.headers().get_all(header::IF_NONE_MATCH).filter_map(|it| it.to_str().ok());
    let mut held = held.flat_map(|list| list.split(',')).map(str::trim);
    let unchanged = held.any(|it| it == "*" || it.trim_start_matches("W/") == tag);

    let mut response = HttpResponse::Ok();
    response
        .insert_header((header::ETAG, tag))
        .insert_header((header::CACHE_CONTROL, "private, no-cache"))
        .insert_header((header::VARY, "Authorization"));
    if unchanged {
        return response.status(StatusCode::NOT_MODIFIED).finish();
    }
    response.content_type(media_type).body(body)
}
