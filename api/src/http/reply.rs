//! Successful answers.

use actix_web::http::header::{self, ETag, EntityTag, IfNoneMatch};
use actix_web::web::Bytes;
use actix_web::{HttpMessage, HttpResponse, HttpResponseBuilder};
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::State;
use super::admission::visit::Work;
use super::problem::Problem;

pub(crate) type Reply = Result<HttpResponse, Problem>;

pub(crate) const JSON: &str = "application/json";

/// What JSON may leave unescaped, but Unicode and some readers take for the end of a line.
const LINE_BREAKS: [(char, &str); 3] =
    [('\u{85}', "\\u0085"), ('\u{2028}', "\\u2028"), ('\u{2029}', "\\u2029")];

/// Appends `value` to `bytes` as JSON that is one line to every reader.
pub(crate) fn write_json(bytes: &mut Vec<u8>, value: &impl Serialize) {
    let start = bytes.len();
    // Writing to memory fails only for a map with keys that are not strings, and none is sent.
    serde_json::to_writer(&mut *bytes, value).ok();
    if !bytes[start..].is_ascii()
        && let Ok(json) = str::from_utf8(&bytes[start..])
        && LINE_BREAKS.iter().any(|&(line_break, _)| json.contains(line_break))
    {
        let escape = |json: String, (line_break, escape)| json.replace(line_break, escape);
        let escaped = LINE_BREAKS.into_iter().fold(json.to_owned(), escape);
        bytes.splice(start.., escaped.into_bytes());
    }
}

pub(crate) fn to_json(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(2048);
    write_json(&mut bytes, value);
    bytes
}

/// The answer to a command, which no cache may keep.
pub(crate) fn done(value: &impl Serialize) -> HttpResponse {
    done_as_json(HttpResponse::Ok(), to_json(value))
}

/// Like [`done`], for a command that has made something at `location`.
pub(crate) fn created(location: String, value: &impl Serialize) -> HttpResponse {
    let mut response = HttpResponse::Created();
    response.insert_header((header::LOCATION, location));
    done_as_json(response, to_json(value))
}

/// Like [`done`], with a body that is written already.
pub(crate) fn done_as_json(mut head: HttpResponseBuilder, json: impl Into<Bytes>) -> HttpResponse {
    head.insert_header((header::CACHE_CONTROL, "no-store")).content_type(JSON).body(json.into())
}

impl State {
    /// The answer to a read, as JSON.
    pub(crate) fn cacheable(&self, value: &impl Serialize) -> HttpResponse {
        self.tagged(JSON, to_json(value))
    }

    /// The answer to a read of a whole log or list, which is made and written as bulk work.
    pub(crate) async fn cacheable_in_bulk<T: Serialize>(&self, read: impl Work<T>) -> Reply {
        Ok(self.tagged(JSON, self.bulk(async |node| Ok(to_json(&read(node).await?))).await?))
    }

    /// The answer to a read, or 304 if the client has it. The tag is a hash of the body as sent, so
    /// it can tell nothing that the body does not.
    pub(crate) fn tagged(&self, media_type: &str, body: impl Into<Bytes>) -> HttpResponse {
        let body = body.into();
        let (mut head, is_held) = self.revalidated(&[&body]);
        if is_held { head.finish() } else { head.content_type(media_type).body(body) }
    }

    /// Tags the answer to a read with the hash of `parts`, which must settle what its body is.
    /// If the client holds that already, the answer is a 304 and needs no body.
    pub(crate) fn revalidated(&self, parts: &[&[u8]]) -> (HttpResponseBuilder, bool) {
        let hash = parts.iter().fold(Sha256::new(), Digest::chain_update).finalize();
        let tag = EntityTag::new_strong(hex::encode(&hash[..16]));
        let is_held = self.request.get_header().is_some_and(|held| match held {
            IfNoneMatch::Any => true,
            IfNoneMatch::Items(tags) => tags.iter().any(|it| it.weak_eq(&tag)),
        });

        let mut head = if is_held { HttpResponse::NotModified() } else { HttpResponse::Ok() };
        head.insert_header(ETag(tag))
            .insert_header((header::CACHE_CONTROL, "private, no-cache"))
            .insert_header((header::VARY, "Authorization"));
        (head, is_held)
    }
}
