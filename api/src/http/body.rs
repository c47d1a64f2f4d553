//! Request bodies, judged in the contract's order: size, media type, syntax, and then meaning.

use std::fmt::Display;
use std::io::Read;
use std::time::Duration;

use actix_web::dev::Payload;
use actix_web::http::header;
use actix_web::{FromRequest, HttpMessage, HttpRequest};
use flate2::read::MultiGzDecoder;
use futures_util::StreamExt;
use futures_util::future::LocalBoxFuture;
use kharman_domain::app::Retry;
use kharman_domain::json::{self, Invalid};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};
use utoipa::openapi::{RefOr, Schema};
use utoipa::{IntoParams, PartialSchema};
use validator::Validate;

use super::State;
use super::extract::validated;
use super::problem::{Code, Problem};
use crate::text::as_utf8;

const LIMIT: usize = 64 << 10;
/// How long a client may take to send a body.
const TIMEOUT: Duration = Duration::from_secs(20);

/// A valid JSON body. An empty or `null` one means `{}`, and a `null` field is an absent one.
pub(crate) struct Body<T> {
    pub(crate) value: T,
    pub(crate) json: Value,
    request: HttpRequest,
}

impl<T> Body<T> {
    /// The request's `Idempotency-Key`, bound to its method, path and JSON.
    pub(crate) fn retry(&self) -> Result<Option<Retry>, Invalid> {
        retry(&self.request, &self.json)
    }
}

/// Describes the header that [`retry`] reads.
#[derive(IntoParams)]
#[into_params(parameter_in = Header)]
#[expect(dead_code, reason = "it is here for the OpenAPI document")]
pub(crate) struct RetryHeader {
    /// Any text that you use for no other request. A retry with it gets the first success's answer
    /// again and changes nothing.
    #[param(rename = "Idempotency-Key", min_length = 1, max_length = 255, pattern = "^[ -~]+$")]
    key: Option<String>,
}

/// Like [`Body::retry`], with `json` standing for what the request asks beside its path.
pub(crate) fn retry(request: &HttpRequest, json: &Value) -> Result<Option<Retry>, Invalid> {
    let Some(key) = request.headers().get("idempotency-key") else { return Ok(None) };
    let is_printable = |key: &&str| key.bytes().all(|byte| (b' '..=b'~').contains(&byte));
    let key = key.to_str().ok().filter(is_printable).filter(|it| (1..=255).contains(&it.len()));
    let reason = "a key is 1 to 255 printable ASCII characters";
    let key = key.ok_or_else(|| Invalid::new("Idempotency-Key", reason))?.to_owned();
    let (method, path) = (request.method(), request.path());
    // A value is written with its keys in order, so spacing and order make no other request.
    let asked = format!("{method} {path} {json}");
    Ok(Some(Retry { key, fingerprint: <[u8; 32]>::from(Sha256::digest(asked)).into() }))
}

impl<T: DeserializeOwned + Validate + PartialSchema> FromRequest for Body<T> {
    type Error = Problem;
    type Future = LocalBoxFuture<'static, Result<Self, Problem>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        let (request, payload) = (request.clone(), payload.take());
        Box::pin(async move {
            let mut json = receive(&request, payload, LIMIT).await?.parse()?;
            // Generated Java clients send `null` for an optional body that was not given.
            if json.is_null() {
                json = Map::new().into();
            }
            drop_nulls_and_check_shape::<T>(&mut json, "", 0)?;
            Ok(Self { value: validated(json::read(&json)?)?, json, request })
        })
    }
}

/// Takes in up to `limit` bytes that claim to be JSON.
pub(crate) async fn receive(
    request: &HttpRequest,
    mut payload: Payload,
    limit: usize,
) -> Result<Received, Problem> {
    let declared = request.headers().get(header::CONTENT_LENGTH).and_then(|it| it.to_str().ok());
    if declared.and_then(|it| it.parse::<u64>().ok()).is_some_and(|it| it > limit as u64) {
        return Err(too_large(limit));
    }
    let mut bytes = Vec::new();
    let collect = async {
        while let Some(chunk) = payload.next().await {
            bytes.extend_from_slice(&chunk.map_err(broken)?);
            if bytes.len() > limit {
                return Err(too_large(limit));
            }
        }
        Ok(())
    };
    let too_slow = |_| Problem::new(Code::RequestTimeout, "send the body within 20 seconds");
    let collect = tokio::time::timeout(TIMEOUT, collect);
    State::unconfirmed(request)?.await_client(collect).await?.map_err(too_slow)??;

    let is_json = request.content_type().eq_ignore_ascii_case("application/json");
    let encoding = request
        .headers()
        .get(header::CONTENT_ENCODING)
        .map_or(&b"identity"[..], |it| it.as_bytes());
    let is_gzip = encoding.eq_ignore_ascii_case(b"gzip");
    if !(bytes.is_empty() || (is_json && (is_gzip || encoding.eq_ignore_ascii_case(b"identity")))) {
        let advice = "send `Content-Type: application/json`, and no `Content-Encoding` but `gzip`";
        return Err(Problem::new(Code::UnsupportedMediaType, advice));
    }
    Ok(Received { bytes, is_gzip, limit })
}

fn too_large(limit: usize) -> Problem {
    Problem::new(Code::PayloadTooLarge, format!("send at most {limit} bytes, counted unpacked"))
}

/// A body as it was sent, which may be a file as an editor saved it.
pub(crate) struct Received {
    bytes: Vec<u8>,
    is_gzip: bool,
    limit: usize,
}

impl Received {
    pub(crate) fn parse(self) -> Result<Value, Problem> {
        let Self { mut bytes, is_gzip, limit } = self;
        if bytes.is_empty() {
            return Ok(Map::new().into());
        }
        if is_gzip {
            bytes = read_all(MultiGzDecoder::new(&bytes[..]).take(limit as u64 + 1))?;
            if bytes.len() > limit {
                return Err(too_large(limit));
            }
        }
        json::parse(&read_all(as_utf8(&bytes[..]))?)
            .map_err(|error| Problem::new(Code::MalformedJson, format!("bad JSON: {error}")))
    }
}

fn read_all(mut source: impl Read) -> Result<Vec<u8>, Problem> {
    let mut bytes = Vec::new();
    source.read_to_end(&mut bytes).map_err(broken)?;
    Ok(bytes)
}

fn broken(cause: impl Display) -> Problem {
    Problem::new(Code::MalformedJson, format!("broken body: {cause}"))
}

/// Drops nulls, and refuses two shapes that the OpenAPI document forbids but serde accepts: a list
/// in place of an object, and `{"easy": null}` in place of `"easy"`. So a list stands only where
/// the schema of `T` has one, and objects nest only two deep.
fn drop_nulls_and_check_shape<T: PartialSchema>(
    value: &mut Value,
    path: &str,
    depth: u8,
) -> Result<(), Invalid> {
    match value {
        Value::Object(_) if depth == 2 => Err(Invalid::new(path, "an object is not expected here")),
        Value::Object(object) => {
            object.retain(|_, field| !field.is_null());
            let mut fields = object.iter_mut();
            fields.try_for_each(|(key, it)| {
                drop_nulls_and_check_shape::<T>(it, key, depth + 1).map_err(|it| it.under(path))
            })
        }
        Value::Array(items) if is_list::<T>(path) => {
            let mut items = items.iter_mut().enumerate();
            items.try_for_each(|(at, it)| {
                drop_nulls_and_check_shape::<T>(it, &format!("{path}[{at}]"), depth)
            })
        }
        Value::Array(_) => Err(Invalid::new(path, "a list is not expected here")),
        _ => Ok(()),
    }
}

fn is_list<T: PartialSchema>(field: &str) -> bool {
    let RefOr::T(Schema::Object(body)) = T::schema() else { return false };
    matches!(body.properties.get(field), Some(RefOr::T(Schema::Array(_))))
}
