//! What every request passes through: who is asking, whether they may now, and the record of it.

use std::hash::{BuildHasher, RandomState};
use std::rc::Rc;
use std::time::Instant;

use actix_web::body::{BodySize, BodyStream, BoxBody, MessageBody};
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::http::header::{self, HeaderName, HeaderValue};
use actix_web::http::{ConnectionType, Method, StatusCode};
use actix_web::middleware::Next;
use actix_web::web::{Bytes, Data};
use actix_web::{HttpMessage, HttpRequest};
use futures_util::stream;
use kharman_domain::app::{Error, Holder, Session};
use kharman_domain::player::{TokenHash, UserId};
use tokio_util::sync::CancellationToken;

use super::client::{Client, Origin};
use super::visit::{TokenCheck, Visit};
use crate::http::problem::{Code, Problem};
use crate::http::transport::connection::Connection;
use crate::http::transport::{chunked, cors};
use crate::http::{Shared, language, parameters};

const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
const USER: HeaderName = HeaderName::from_static("kharman-user");
const USERS: &str = "/v1/apps/me/users/";

pub(crate) async fn guard(
    shared: Data<Shared>,
    mut request: ServiceRequest,
    next: Next<BoxBody>,
) -> actix_web::Result<ServiceResponse> {
    let start = Instant::now();
    let method = request.method().clone();
    // HEAD is routed as GET. The connection still leaves out the body.
    if method == Method::HEAD && !route_path(&request).ends_with("/stream") {
        request.head_mut().method = Method::GET;
    }

    let is_open_to_pages = cors::is_open(route_path(&request));
    let chunked_body = chunked::Held::if_chunked(&mut request);
    let mut caller = None;
    let mut response =
        if method == Method::OPTIONS && request.headers().contains_key(header::ORIGIN) {
            request.into_response(cors::preflight())
        } else {
            match admit(&shared, &request).await {
                Ok(visit) => {
                    let session = visit.session;
                    caller = (!session.is_anonymous()).then(|| session.actor());
                    answer(&Rc::new(visit), request, next).await?
                }
                Err(problem) => request.error_response(problem),
            }
        };

    response = language::translate(response);
    if method == Method::HEAD && response.response().body().size() == BodySize::Stream {
        // A streamed body would be produced in full, only to be dropped.
        let nothing = stream::empty::<Result<Bytes, Problem>>();
        response = response.map_body(|_, _| BodyStream::new(nothing).boxed());
    }
    if let Some(body) = chunked_body {
        response = body.until_sent(response);
    }
    // A declined upgrade, which Java's client always asks for, ends the connection. Say so.
    if response.request().head().upgrade() {
        response.response_mut().head_mut().set_connection_type(ConnectionType::Close);
    }

    let id = format!("{:016x}", RandomState::new().hash_one(start));
    let headers = response.headers_mut();
    if is_open_to_pages {
        cors::allow_any_origin(headers);
    }
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(REQUEST_ID, HeaderValue::from_str(&id)?);

    let (status, elapsed) = (response.status(), start.elapsed());
    shared.metrics.observe(&method, response.request().match_pattern(), status, elapsed);
    let problem = response.response().error().and_then(actix_web::Error::as_error::<Problem>);
    if let Some(cause) = problem.and_then(|problem| problem.cause) {
        shared.metrics.meters.count_failure("request", cause);
    }
    tracing::info!(
        request_id = id,
        trace_id = trace_id(response.request()),
        caller = caller.map(display),
        method = method.as_str(),
        path = logged_path(response.request()),
        status = status.as_u16(),
        code = problem.map(|problem| problem.code.as_str()),
        micros = u64::try_from(elapsed.as_micros()).unwrap_or(u64::MAX),
        "request",
    );
    Ok(response)
}

/// The trace id in a W3C `traceparent`, if that is well formed.
fn trace_id(request: &HttpRequest) -> Option<&str> {
    let id = request.headers().get("traceparent")?.to_str().ok()?.split('-').nth(1)?;
    let is_hex = id.len() == 32 && id.bytes().all(|it| matches!(it, b'0'..=b'9' | b'a'..=b'f'));
    (is_hex && id.bytes().any(|digit| digit != b'0')).then_some(id)
}

/// The path as the router reads it, with its escapes decoded.
fn route_path(request: &ServiceRequest) -> &str {
    request.match_info().as_str()
}

/// Identifies the caller, charges their limits and waits for their turn.
async fn admit(shared: &Data<Shared>, request: &ServiceRequest) -> Result<Visit, Problem> {
    let limits = &shared.limits;
    let sender = Client::behind(request.request(), &limits.trusted_proxies);
    if !route_path(request).starts_with("/v1/") {
        return Ok(Visit::new(shared.clone(), Session::STRANGER, sender, None));
    }
    let token = bearer(request.request()).map(|token| token.map(TokenHash::of));
    let mut client = match token {
        Ok(Some(token)) => sender.of(holder(shared, token, sender).await?),
        _ => sender,
    };
    let user = user(request.request());
    if let Origin::App(app) = client.origin {
        limits.app_rate.spend(client.origin)?;
        let user = user.as_ref().ok().and_then(Option::as_ref);
        client.player = user.and_then(|user| shared.app.directory.last_player(app, user));
    }
    if let Some(connection) = Connection::of(request.request()) {
        connection.used_by(client);
    }
    if !matches!(client, Client { origin: Origin::App(_), player: None }) {
        limits.request_rate.spend(client.payer())?;
    }
    let slot = limits.requests.take(client)?;
    let permit = slot.hold(limits.active.acquire(client)).await??;
    let session = match (token?, user?) {
        (Some(token), user) => shared.app.directory.authenticate(token, user.as_ref()).await?,
        (None, Some(_)) => return Err(Error::UnknownUser.into()),
        (None, None) => Session::STRANGER,
    };
    Ok(Visit::new(shared.clone(), session, client, Some((slot, permit))))
}

/// Whom a token is charged to. An unknown one is looked up only if its sender has not used up their
/// allowance of bad tokens.
async fn holder(shared: &Shared, token: TokenHash, sender: Client) -> Result<Holder, Problem> {
    let (directory, limits) = (&shared.app.directory, &shared.limits);
    if let Some(holder) = directory.last_holder(token) {
        return Ok(holder);
    }
    // These may be the tokens of a thousand players, so no limit on one caller applies yet.
    let slot = limits.requests.force(sender, CancellationToken::new());
    let _permit = slot.hold(limits.lookups.acquire(sender)).await??;
    limits.bad_tokens.check(sender.origin)?;
    let session = directory.authenticate(token, None).await;
    if matches!(session, Err(Error::Unauthorized)) {
        limits.bad_tokens.charge(sender.origin, 1);
    }
    let session = session?;
    Ok(session
        .app()
        .map_or_else(|| session.player().map(Holder::Player), |it| Ok(Holder::App(it)))?)
}

/// The user for whom an app acts.
fn user(request: &HttpRequest) -> Result<Option<UserId>, Error> {
    let Some(value) = request.headers().get(USER) else { return Ok(None) };
    value.to_str().ok().and_then(|it| UserId::new(it).ok()).map(Some).ok_or(Error::UnknownUser)
}

/// The path to log. It leaves out an app's id for a user, which must not outlive their erasure.
fn logged_path(request: &HttpRequest) -> &str {
    if request.match_info().as_str().starts_with(USERS) {
        return USERS;
    }
    request.path().get(..200).unwrap_or(request.path())
}

pub(crate) fn bearer(request: &HttpRequest) -> Result<Option<&str>, Error> {
    let Some(value) = request.headers().get(header::AUTHORIZATION) else { return Ok(None) };
    match value.to_str().ok().and_then(|it| it.split_once(' ')) {
        Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") => Ok(Some(token.trim())),
        _ => Err(Error::Unauthorized),
    }
}

/// Lets the route answer. A revoked token is told so, before anything else that is wrong with its
/// request, even by a route that had no use for it.
async fn answer(
    visit: &Rc<Visit>,
    request: ServiceRequest,
    next: Next<BoxBody>,
) -> actix_web::Result<ServiceResponse> {
    request.extensions_mut().insert(Rc::clone(visit));
    let mut response = match parameters::check(&request, visit.session) {
        Ok(()) => explained(next.call(request).await?),
        Err(problem) => request.error_response(problem),
    };
    let is_in_doubt = match visit.token.get() {
        TokenCheck::Owed => response.status() != StatusCode::UNAUTHORIZED,
        // An append that refuses a token does not say whether it is revoked or suspended.
        TokenCheck::LeftToTheAppend => response.status().is_client_error(),
        TokenCheck::Made => false,
    };
    if is_in_doubt && let Err(problem) = visit.confirm().await {
        response = response.error_response(problem);
    }
    visit.leave();
    Ok(response)
}

/// Swagger UI and the compressor refuse in their own ways, which are not problems.
fn explained(response: ServiceResponse) -> ServiceResponse {
    let problem = match response.status() {
        _ if response.response().error().is_some() => return response,
        StatusCode::NOT_FOUND => Problem::new(Code::NotFound, "there is no such file"),
        StatusCode::NOT_ACCEPTABLE => {
            Problem::new(Code::NotAcceptable, "`Accept-Encoding` must allow `gzip` or `identity`")
        }
        _ => return response,
    };
    response.error_response(problem)
}
