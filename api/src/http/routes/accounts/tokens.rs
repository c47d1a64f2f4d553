//! A player's tokens.

use actix_web::http::header;
use actix_web::{HttpRequest, HttpResponse, delete, get, post};
use kharman_domain::app::{Author, Error};
use kharman_domain::player::{Grant, Name, Scope, Token, TokenId};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use validator::Validate;

use crate::http::State;
use crate::http::admission::gate;
use crate::http::body::{self, Body};
use crate::http::extract::{Bearer, Params};
use crate::http::reply::{Reply, cacheable, done};
use crate::http::routes::matches::commands::{RetryHeader, uninterrupted};

/// A token to make.
#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct TokenRequest {
    /// For you to tell it by. It follows the rules for a player's name.
    #[schema(min_length = 1, max_length = 40)]
    name: String,
    scope: Scope,
}

/// A token with its secret, which no listing shows.
#[derive(Serialize, ToSchema)]
struct IssuedToken {
    #[serde(flatten)]
    grant: Grant,
    token: Token,
}

/// Make another token
///
/// It needs a `full` token. A retry with the same `Idempotency-Key`, sent with the same token, is
/// shown the same secret for as long as that is valid.
#[utoipa::path(
    tag = "players", security(("bearer" = [])), params(RetryHeader), request_body = TokenRequest,
    responses((status = 201, description = "The new token.", body = IssuedToken)),
)]
#[post("/v1/players/me/tokens")]
pub(crate) async fn create_token(
    state: State,
    request: HttpRequest,
    Bearer(me): Bearer,
    body: Body<TokenRequest>,
) -> Reply {
    let (retry, name, scope) = (body.retry()?, Name::chosen(&body.value.name)?, body.value.scope);
    let bearer = gate::bearer(&request)?.ok_or(Error::Unauthorized)?.to_owned();
    let issue = async move {
        state.app.tokens.issue(Author::new(me, retry.as_ref()), &bearer, name, scope).await
    };
    let (grant, token) = uninterrupted(issue).await?;
    let mut created = HttpResponse::Created();
    created.insert_header((header::LOCATION, format!("/v1/players/me/tokens/{}", grant.id)));
    Ok(done(created, &IssuedToken { grant, token }))
}

/// All of a player's tokens, oldest first.
#[derive(Serialize, ToSchema)]
struct TokenList {
    items: Vec<Grant>,
}

/// List your tokens
///
/// The one that you were made with is named `first`, and has your own id.
#[utoipa::path(tag = "players", security(("bearer" = [])), responses(
    (status = 200, description = "The tokens, without their secrets.", body = TokenList),
))]
#[get("/v1/players/me/tokens")]
pub(crate) async fn list_tokens(state: State, request: HttpRequest, Bearer(me): Bearer) -> Reply {
    Ok(cacheable(&request, &TokenList { items: state.app.tokens.list(me).await? }))
}

#[derive(Deserialize, Validate, IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct RevokeParams {
    /// Also revoke the tokens that this one made, and those that they made, as after a leak. The
    /// token that you send stays, with those that it made.
    cascade: Option<bool>,
}

/// Revoke a token
///
/// It needs a `full` token. The revoked one stops working at once on every node, and its streams
/// and long polls end.
#[utoipa::path(
    tag = "players",
    security(("bearer" = [])),
    params(("id" = TokenId, Path, description = "The token's id."), RevokeParams, RetryHeader),
    responses(
        (status = 204, description = "The token is revoked."),
        (status = 403, description = "`forbidden`: your token does not allow this, or that is your last `full` one."),
    ),
)]
#[delete("/v1/players/me/tokens/{id}")]
pub(crate) async fn revoke_token(
    state: State,
    request: HttpRequest,
    Bearer(me): Bearer,
    Params(params): Params<RevokeParams>,
) -> Reply {
    // A malformed id becomes one that no token has, so that a 401 or 403 still comes before its 404.
    let id = request.match_info().query("id").parse().unwrap_or([0; 16].into());
    let cascade = params.cascade.unwrap_or_default();
    let retry = body::retry(&request, &cascade.then_some("cascade").into())?;
    uninterrupted(async move {
        state.app.tokens.revoke(Author::new(me, retry.as_ref()), id, cascade).await
    })
    .await?;
    Ok(HttpResponse::NoContent().finish())
}
