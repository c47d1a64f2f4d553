//! Pages of any origin may call the API, since it has no cookies.
//!
//! `actix-cors` marks only the answers to requests with an `Origin`, and so must vary them by it.
//! Here every answer has the same headers, and a cache can give it to any page.

use actix_web::HttpResponse;
use actix_web::http::header::{self, HeaderMap, HeaderValue};

/// The metrics need no token, so a stranger's page must not read them through a browser that is
/// inside the operator's network.
pub(crate) fn is_open(path: &str) -> bool {
    path != "/metrics"
}

pub(crate) fn allow_any_origin(headers: &mut HeaderMap) {
    let exposed =
        HeaderValue::from_static("Allow, ETag, Link, Location, Retry-After, X-Request-Id");
    headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*"));
    headers.insert(header::ACCESS_CONTROL_EXPOSE_HEADERS, exposed);
}

pub(crate) fn preflight() -> HttpResponse {
    let headers = "Authorization, Content-Encoding, Content-Type, Idempotency-Key, If-None-Match, Kharman-User, Last-Event-ID, Traceparent, Tracestate";
    HttpResponse::NoContent()
        .insert_header((header::ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, PUT, PATCH, DELETE"))
        .insert_header((header::ACCESS_CONTROL_ALLOW_HEADERS, headers))
        .insert_header((header::ACCESS_CONTROL_MAX_AGE, "86400"))
        .finish()
}
