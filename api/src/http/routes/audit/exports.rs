//! Exports, and checking them.

use actix_web::http::header;
use actix_web::{get, post, web};
use kharman_domain::json::Invalid;
use kharman_domain::matches::Seq;
use kharman_domain::proof::{self, Claims, Export, Leaf, PublicKey, Receipt, VerifyError};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::{IntoParams, ToSchema};
use validator::Validate;

use crate::http::extract::{MatchPath, Query};
use crate::http::paging::listing;
use crate::http::problem::Problem;
use crate::http::reply::{Reply, done};
use crate::http::{Shared, State, body};
use crate::text::EXPORT_LIMIT;

/// Export a match that is over
///
/// The file holds all that is needed to check the match offline, with `kharman verify`.
#[utoipa::path(tag = "audit", params(MatchPath), responses(
    (status = 200, description = "The signed export.", body = Export),
    (status = 403, description = "`forbidden`: an aborted seeded match opens only to its creator."),
    (status = 409, description = "`match_not_over`."),
))]
#[get("/v1/matches/{id}/export")]
pub(crate) async fn export_match(state: State, MatchPath { id }: MatchPath) -> Reply {
    let me = state.session;
    let export = state.cacheable_in_bulk(async move |node| Ok(node.app.exports.of(me, id).await?));
    let mut response = export.await?;
    if let Ok(name) = format!("inline; filename=\"kharman-{id}.json\"").parse() {
        response.headers_mut().insert(header::CONTENT_DISPOSITION, name);
    }
    Ok(response)
}

#[derive(Deserialize, Validate, IntoParams)]
pub(crate) struct ReceiptParams {
    /// The event to sign for; by default the latest.
    #[param(value_type = Option<u32>, minimum = 1, maximum = 2_147_483_647)]
    at: Option<Seq>,
}

/// Get a signed receipt for an event
///
/// It binds the server to the log up to that event, also during play. If the export later differs,
/// `kharman verify --receipt` shows it to anyone.
#[utoipa::path(tag = "audit", params(MatchPath, ReceiptParams), responses(
    (status = 200, description = "The receipt.", body = Receipt),
))]
#[get("/v1/matches/{id}/receipt")]
pub(crate) async fn get_receipt(
    state: State,
    MatchPath { id }: MatchPath,
    Query(ReceiptParams { at }): Query<ReceiptParams>,
) -> Reply {
    let session = state.session;
    let receipt = async move |node: &Shared| Ok(node.app.exports.receipt(session, id, at).await?);
    match at {
        Some(_) => state.cacheable_in_bulk(receipt).await,
        None => Ok(state.cacheable(&state.on_match(id, receipt).await?)),
    }
}

/// The verdict on an export.
#[derive(Serialize, ToSchema)]
struct Verification {
    /// Whether all of it holds together, its signature included.
    valid: bool,
    /// Whether the key that it names is one of this server's. A forger can sign with their own.
    signer_known: bool,
    /// The first bad event.
    #[serde(skip_serializing_if = "Option::is_none")]
    seq: Option<Seq>,
    /// What is wrong.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

/// Verify an export
///
/// The body may be up to 8 MiB. Anything that says it is an export gets a verdict; what does not,
/// or is of a newer format, is `invalid_request`. A JSON list of exports gets one verdict for all.
/// Send a file in gzip with `Content-Encoding: gzip`.
#[utoipa::path(tag = "audit", request_body = Export, responses(
    (status = 200, description = "The verdict.", body = Verification),
))]
#[post("/v1/verifications")]
pub(crate) async fn verify_export(state: State, body: web::Payload) -> Reply {
    let slot = state.limits.verifications.take(state.client)?;
    let verification = slot.hold(async {
        let body = body::receive(&state.request, body.into_inner(), EXPORT_LIMIT).await?;
        let keys = state.app.exports.public_keys().await?;
        state.hand_to(&state.limits.calculations, async move |_| judge(&body.parse()?, &keys)).await
    });
    Ok(done(&verification.await??))
}

fn judge(document: &Value, keys: &[PublicKey]) -> Result<Verification, Problem> {
    let list = document.as_array().filter(|list| !list.is_empty());
    let exports = list.map_or(std::slice::from_ref(document), Vec::as_slice);
    let is_known = |it: &Value| keys.iter().any(|key| it["signature"]["key"] == key.to_string());
    let signer_known = exports.iter().all(is_known);

    let mut claims = Claims::default();
    for (item, export) in (1..).zip(exports) {
        let prefix = list.map(|_| format!("item {item}: ")).unwrap_or_default();
        let (seq, reason) = match proof::verify(export, None) {
            Ok(verified) => match claims.add_ending(Leaf::of(&verified.log), item) {
                Ok(()) => continue,
                Err(clash) => (None, format!("it contradicts item {}: {clash}", clash.earlier)),
            },
            Err(VerifyError::Invalid(flaw)) => (flaw.seq, flaw.reason),
            Err(VerifyError::Unreadable(cause)) => {
                return Err(Invalid::new("", prefix + &cause).into());
            }
        };
        let reason = Some(prefix + &reason);
        return Ok(Verification { valid: false, signer_known, seq, reason });
    }
    Ok(Verification { valid: true, signer_known, seq: None, reason: None })
}

listing!(KeyList: all of SigningKey, "Every public key that has signed this server's exports.");

/// A key that signs exports.
#[derive(Serialize, ToSchema)]
struct SigningKey {
    key: PublicKey,
}

/// List the signing keys
///
/// An export is this server's only if its signature's `key` is one of these.
#[utoipa::path(tag = "audit", responses((status = 200, description = "Oldest first.", body = KeyList)))]
#[get("/v1/keys")]
pub(crate) async fn list_keys(state: State) -> Reply {
    let keys = state.app.exports.public_keys().await?.into_iter();
    Ok(state.cacheable(&KeyList { items: keys.map(|key| SigningKey { key }).collect() }))
}
