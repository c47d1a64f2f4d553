//! A player's tokens.

use actix_web::{HttpResponse, delete, get, post};
use kharman_domain::app::{App, Author};
use kharman_domain::player::{Grant, Name, Scope, Token};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use validator::Validate;

use crate::http::body::{self, Body, RetryHeader};
use crate::http::extract::{Bearer, Query, TokenPath};
use crate::http::paging::listing;
use crate::http::reply::{Reply, created};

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
pub(crate) async fn create_token(Bearer(state): Bearer, body: Body<TokenRequest>) -> Reply {
    let (retry, name, scope) = (body.retry()?, Name::chosen(&body.value.name)?, body.value.scope);
    let bearer = state.bearer()?;
    let issue = state.uninterrupted(retry, async move |app, me| {
        app.accounts.issue_token(me, &bearer, name, scope).await
    });
    let (grant, token) = issue.await?;
    Ok(created(format!("/v1/players/me/tokens/{}", grant.id), &IssuedToken { grant, token }))
}

listing!(TokenList: all of Grant, "All of a player's tokens, oldest first.");

/// List your tokens
///
/// The one that you were made with is named `first`, and has your own id.
#[utoipa::path(tag = "players", security(("bearer" = [])), responses(
    (status = 200, description = "The tokens, without their secrets.", body = TokenList),
))]
#[get("/v1/players/me/tokens")]
pub(crate) async fn list_tokens(Bearer(state): Bearer) -> Reply {
    Ok(state.cacheable(&TokenList { items: state.app.accounts.tokens(state.session).await? }))
}

#[derive(Deserialize, Validate, IntoParams)]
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
    tag = "players", security(("bearer" = [])), params(TokenPath, RevokeParams, RetryHeader),
    responses(
        (status = 204, description = "The token is revoked."),
        (status = 403, description = "`forbidden`: your token does not allow this, or that is your last `full` one."),
    ),
)]
#[delete("/v1/players/me/tokens/{id}")]
pub(crate) async fn revoke_token(
    Bearer(state): Bearer,
    TokenPath { id }: TokenPath,
    Query(params): Query<RevokeParams>,
) -> Reply {
    let cascade = params.cascade.unwrap_or_default();
    let retry = body::retry(&state.request, &cascade.then_some("cascade").into())?;
    let revoke = async move |app: &App, me: Author<'_>| app.accounts.revoke(me, id, cascade).await;
    state.uninterrupted(retry, revoke).await?;
    Ok(HttpResponse::NoContent().finish())
}
