//! What every request passes through: who is asking, whether they may now, and the record of it.

use std::hash::{BuildHasher, RandomState};
use std::time::Instant;

use actix_web::body::BoxBody;
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::http::header::{self, HeaderName, HeaderValue};
use actix_web::http::{ConnectionType, Method, StatusCode};
use actix_web::middleware::Next;
use actix_web::{HttpMessage, HttpResponse};
use kharman_domain::app::store::Freshness;
use kharman_domain::app::{Error, Session};

use super::problem::{Code, Problem};
use super::{State, chunked};

const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");

const ON_EVERY_ANSWER: [(HeaderName, &str); 3] = [
    (header::ACCESS_CONTROL_ALLOW_ORIGIN, "*"),
    (header::ACCESS_CONTROL_EXPOSE_HEADERS, "ETag, Location, Retry-After, X-Request-Id"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
];

pub(super) async fn guard(
    state: State,
    mut request: ServiceRequest,
    next: Next<BoxBody>,
) -> actix_web::Result<ServiceResponse> {
    let start = Instant::now();
    let method = request.method().clone();
    // The connection remembers that it was asked for the head alone, and drops the body.
    if method == Method::HEAD && !route_path(&request).ends_with("/stream") {
        request.head_mut().method = Method::GET;
    }

    let chunked_body = chunked::Held::if_chunked(&mut request);
    let mut response =
        if method == Method::OPTIONS && request.headers().contains_key(header::ORIGIN) {
            request.into_response(preflight())
        } else if route_path(&request).starts_with("/v1/") {
            match admit(&state, &request).await {
                Ok(unconfirmed) => reconsider(&state, unconfirmed, next.call(request).await?).await,
                Err(problem) => request.error_response(problem),
            }
        } else {
            explain_a_bare_404(next.call(request).await?)
        };
    if let Some(body) = chunked_body {
        response = body.until_sent(response);
    }
    // A declined upgrade, which Java's client always asks for, ends the connection. Say so.
    if response.request().head().upgrade() {
        response.response_mut().head_mut().set_connection_type(ConnectionType::Close);
    }

    let id = format!("{:016x}", RandomState::new().hash_one(start));
    let headers = response.headers_mut();
    for (name, value) in ON_EVERY_ANSWER {
        headers.insert(name, HeaderValue::from_static(value));
    }
    headers.insert(REQUEST_ID, HeaderValue::from_str(&id)?);

    let (status, elapsed) = (response.status(), start.elapsed());
    state.metrics.observe(&method, response.request().match_pattern(), status, elapsed);
    let problem = response.response().error().and_then(actix_web::Error::as_error::<Problem>);
    tracing::info!(
        request_id = id,
        method = method.as_str(),
        path = response.request().path().get(..200).unwrap_or(response.request().path()),
        status = status.as_u16(),
        code = problem.map(|problem| problem.code().as_str()),
        micros = u64::try_from(elapsed.as_micros()).unwrap_or(u64::MAX),
        "request",
    );
    Ok(response)
}

/// The path as the router reads it, with its escapes decoded.
fn route_path(request: &ServiceRequest) -> &str {
    request.match_info().as_str()
}

/// Swagger UI answers for a file that it lacks with no body.
fn explain_a_bare_404(response: ServiceResponse) -> ServiceResponse {
    if response.status() == StatusCode::NOT_FOUND && response.response().error().is_none() {
        return response.error_response(Problem::new(Code::NotFound, "there is no such file"));
    }
    response
}

fn preflight() -> HttpResponse {
    let headers = "Authorization, Content-Type, Idempotency-Key, If-None-Match, Last-Event-ID";
    HttpResponse::NoContent()
        .insert_header((header::ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, PATCH, DELETE"))
        .insert_header((header::ACCESS_CONTROL_ALLOW_HEADERS, headers))
        .insert_header((header::ACCESS_CONTROL_MAX_AGE, "86400"))
        .finish()
}

/// Identifies the caller and charges their limits. Returns the session if only the cache has
/// vouched for its token so far, as is enough for a command, whose append checks it again.
async fn admit(state: &State, request: &ServiceRequest) -> Result<Option<Session>, Problem> {
    let place = state.limits.requests.take()?;
    let session = match request.headers().get(header::AUTHORIZATION).map(bearer) {
        None => Ok(Session::STRANGER),
        Some(Some(token)) => state.app.authenticate(token, Freshness::Recent).await,
        Some(None) => Err(Error::Unauthorized),
    };
    let caller = session.as_ref().ok().map(|session| session.caller());
    let account = state.limits.account(caller, request.request());
    state.limits.charge(account)?;
    let place = place.held_by(account)?;
    let session = session?;

    let is_command =
        request.method() == Method::POST && route_path(request).starts_with("/v1/matches");
    if !is_command {
        state.app.confirm(session, Freshness::Current).await?;
    }
    request.extensions_mut().insert(session);
    request.extensions_mut().insert(place);
    Ok(is_command.then_some(session))
}

/// A revoked token is told so, before anything else that is wrong with its request.
async fn reconsider(
    state: &State,
    unconfirmed: Option<Session>,
    response: ServiceResponse,
) -> ServiceResponse {
    let status = response.status();
    let refused = status.is_client_error() && status != StatusCode::UNAUTHORIZED;
    if let Some(session) = unconfirmed.filter(|_| refused)
        && let Err(error) = state.app.confirm(session, Freshness::Current).await
    {
        return response.error_response(Problem::from(error));
    }
    response
}

fn bearer(value: &HeaderValue) -> Option<&str> {
    let (scheme, token) = value.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}
