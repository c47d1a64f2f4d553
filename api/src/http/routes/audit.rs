//! Exports, and checking them.

use actix_web::http::header;
use actix_web::{HttpRequest, HttpResponse, get, post, web};
use kharman_domain::json::Invalid;
use kharman_domain::matches::Seq;
use kharman_domain::proof::{self, Export, PublicKey, VerifyError};
use serde::Serialize;
use utoipa::ToSchema;

use crate::http::extract::{Anyone, MatchPath};
use crate::http::problem::Problem;
use crate::http::reply::{Reply, done, found, found_in_bulk};
use crate::http::{State, body};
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
pub(super) async fn export_match(
    state: State,
    request: HttpRequest,
    Anyone(session): Anyone,
    MatchPath { id }: MatchPath,
) -> Reply {
    let export = found_in_bulk(&state, &request, async move |node| {
        Ok(node.app.exports.of(session, id).await?)
    });
    let mut response = export.await?;
    if let Ok(name) = format!("inline; filename=\"kharman-{id}.json\"").parse() {
        response.headers_mut().insert(header::CONTENT_DISPOSITION, name);
    }
    Ok(response)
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
/// or is of a newer format, is `invalid_request`.
#[utoipa::path(tag = "audit", request_body = Export, responses(
    (status = 200, description = "The verdict.", body = Verification),
))]
#[post("/v1/verifications")]
pub(super) async fn verify_export(state: State, request: HttpRequest, body: web::Payload) -> Reply {
    let place = state.limits.verifications.take(state.account())?;
    let verification = place.hold(async {
        let bytes = body::receive(&request, body.into_inner(), EXPORT_LIMIT).await?;
        let keys = state.app.exports.public_keys().await?;
        state.calculate(move || judge(&bytes, &keys)).await
    });
    Ok(done(HttpResponse::Ok(), &verification.await??))
}

fn judge(bytes: &[u8], keys: &[PublicKey]) -> Result<Verification, Problem> {
    let document = body::parse(bytes)?;
    let signer_known = keys.iter().any(|key| document["signature"]["key"] == key.to_string());
    let (seq, reason) = match proof::verify(&document, None) {
        Ok(_) => (None, None),
        Err(VerifyError::Invalid(flaw)) => (flaw.seq, Some(flaw.reason)),
        Err(VerifyError::Unreadable(cause)) => return Err(Invalid::new("", cause).into()),
    };
    Ok(Verification { valid: reason.is_none(), signer_known, seq, reason })
}

/// Every public key that has signed this server's exports.
#[derive(Serialize, ToSchema)]
struct KeyList {
    items: Vec<SigningKey>,
}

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
pub(super) async fn list_keys(state: State, request: HttpRequest) -> Reply {
    let items =
        state.app.exports.public_keys().await?.into_iter().map(|key| SigningKey { key }).collect();
    Ok(found(&request, &KeyList { items }))
}
