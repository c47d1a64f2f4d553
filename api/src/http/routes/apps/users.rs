//! An app's own users.

use std::time::Duration;

use actix_web::{HttpResponse, delete, get, post, put};
use kharman_domain::app::{App, Author, Identity};
use kharman_domain::player::{Name, PlayerId, Scope, Token, UserId};
use kharman_domain::time::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use validator::Validate;

use crate::http::body::{Body, RetryHeader};
use crate::http::extract::{Bearer, UserPath};
use crate::http::reply::{Reply, created, done};
use crate::http::routes::accounts::players::NameRequest;

/// One of an app's users.
#[derive(Serialize, ToSchema)]
struct AppUser {
    /// Their id as a player, which everyone sees.
    id: PlayerId,
    user: UserId,
    #[schema(value_type = Name)]
    name: Option<Name>,
    /// Whether the operator has suspended them.
    suspended: bool,
}

impl AppUser {
    fn new(user: UserId, Identity { player, is_suspended, .. }: Identity) -> Self {
        Self { id: player.id, user, name: player.name, suspended: is_suspended }
    }
}

/// Make or rename a user
///
/// Repeating it changes nothing, so an app can call it before each of a user's requests.
#[utoipa::path(
    tag = "apps", security(("bearer" = [])), params(UserPath), request_body = NameRequest,
    responses((status = 200, description = "The user's player.", body = AppUser)),
)]
#[put("/v1/apps/me/users/{user}")]
pub(crate) async fn put_user(
    Bearer(state): Bearer,
    UserPath { user }: UserPath,
    body: Body<NameRequest>,
) -> Reply {
    let identity =
        state.app.apps.put_user(state.session, &user, Name::chosen(&body.value.name)?).await?;
    Ok(done(&AppUser::new(user, identity)))
}

/// Read a user
///
/// An app finds only its own.
#[utoipa::path(tag = "apps", security(("bearer" = [])), params(UserPath), responses(
    (status = 200, description = "The user's player.", body = AppUser),
))]
#[get("/v1/apps/me/users/{user}")]
pub(crate) async fn get_user(Bearer(state): Bearer, UserPath { user }: UserPath) -> Reply {
    let identity = state.app.apps.user(state.session, &user).await?;
    Ok(state.cacheable(&AppUser::new(user, identity)))
}

/// Erase a user
///
/// It erases their player, and forgets your id for them. Using that id again makes a new player.
#[utoipa::path(tag = "apps", security(("bearer" = [])), params(UserPath), responses(
    (status = 204, description = "The user is erased."),
))]
#[delete("/v1/apps/me/users/{user}")]
pub(crate) async fn erase_user(Bearer(state): Bearer, UserPath { user }: UserPath) -> Reply {
    state
        .uninterrupted(None, async move |app, me| app.apps.erase_user(me.session, &user).await)
        .await?;
    Ok(HttpResponse::NoContent().finish())
}

/// A token to lend to a user.
#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct UserTokenRequest {
    /// `read` or `play`.
    scope: Scope,
    /// In seconds; an hour by default.
    #[validate(range(
        min = 1,
        max = 86_400,
        message = "a token lasts from 1 second to a day (86400)"
    ))]
    #[schema(minimum = 1, maximum = 86_400)]
    expires_in: Option<u32>,
}

/// A short-lived token of a user's.
#[derive(Serialize, ToSchema)]
struct UserToken {
    token: Token,
    #[schema(value_type = Timestamp)]
    expires_at: Option<Timestamp>,
}

/// Make a token for a user's browser
///
/// It also ends when the app is disabled or gets a new token. A user's twenty-first ends their oldest.
#[utoipa::path(
    tag = "apps", security(("bearer" = [])), params(UserPath, RetryHeader), request_body = UserTokenRequest,
    responses((status = 201, description = "The new token.", body = UserToken)),
)]
#[post("/v1/apps/me/users/{user}/tokens")]
pub(crate) async fn create_user_token(
    Bearer(state): Bearer,
    UserPath { user }: UserPath,
    body: Body<UserTokenRequest>,
) -> Reply {
    let (retry, bearer) = (body.retry()?, state.bearer()?);
    let terms =
        (body.value.scope, Duration::from_secs(body.value.expires_in.unwrap_or(3600).into()));
    let lend =
        async move |app: &App, me: Author<'_>| app.apps.lend_token(me, &bearer, &user, terms).await;
    let (grant, token) = state.uninterrupted(retry, lend).await?;
    let location = format!("/v1/players/me/tokens/{}", grant.id);
    Ok(created(location, &UserToken { token, expires_at: grant.expires_at }))
}
