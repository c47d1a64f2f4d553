//! Players.

use actix_web::{HttpResponse, delete, get, patch, post};
use kharman_domain::app::{Author, Profile, Reason};
use kharman_domain::player::{Name, PlayerId, Token};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use validator::Validate;

use crate::http::State;
use crate::http::body::{Body, RetryHeader};
use crate::http::extract::{Bearer, PlayerPath};
use crate::http::problem::Problem;
use crate::http::reply::{Reply, created, done};

/// What a player or an app is to be called.
#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct NameRequest {
    /// It must show something, and hold no control character, line break or character that reorders
    /// the text around it. It need not be unique.
    #[validate(length(
        min = 1,
        max = "Name::MAX_CHARS",
        message = "a name has 1 to 40 characters"
    ))]
    #[schema(min_length = 1, max_length = 40)]
    #[schema(pattern = "^[^\\x00-\\x1f\\x7f-\\x9f]*\
        [^\\x00-\\x20\\x7f-\\xa0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000]\
        [^\\x00-\\x1f\\x7f-\\x9f]*$")]
    pub(crate) name: String,
}

/// A player with a token that will never be shown again.
#[derive(Serialize, ToSchema)]
struct Credentials {
    id: PlayerId,
    name: Name,
    token: Token,
}

/// Create a player
///
/// Keep the token: it is shown once, and it is all that identifies the player.
#[utoipa::path(tag = "players", request_body = NameRequest, responses(
    (status = 201, description = "The new player.", body = Credentials),
))]
#[post("/v1/players")]
pub(crate) async fn create_player(state: State, body: Result<Body<NameRequest>, Problem>) -> Reply {
    state.limits.registrations.spend(state.client.origin)?;
    let name = Name::chosen(&body?.value.name)?;
    let (id, token) = state.app.accounts.register(&name).await?;
    Ok(created(format!("/v1/players/{id}"), &Credentials { id, name, token }))
}

/// Read your own profile
///
/// It tells whose token you hold, with that player's ratings.
#[utoipa::path(tag = "players", security(("bearer" = [])), responses(
    (status = 200, description = "The token's player.", body = Profile),
))]
#[get("/v1/players/me")]
pub(crate) async fn get_me(Bearer(state): Bearer) -> Reply {
    Ok(state.cacheable(&state.app.ratings.profile(state.session.player()?).await?))
}

/// Change your name
///
/// Events name players by id, so the new name shows in past matches too.
#[utoipa::path(tag = "players", security(("bearer" = [])), request_body = NameRequest, responses(
    (status = 200, description = "The renamed player.", body = Profile),
))]
#[patch("/v1/players/me")]
pub(crate) async fn rename_me(Bearer(state): Bearer, body: Body<NameRequest>) -> Reply {
    state.app.accounts.rename(state.session, Name::chosen(&body.value.name)?).await?;
    Ok(done(&state.app.ratings.profile(state.session.player()?).await?))
}

/// Erase yourself
///
/// The name, tokens and blocks go, seats in open matches are left, and seats in play are forfeited.
/// The id stays in the logs.
#[utoipa::path(tag = "players", security(("bearer" = [])), responses(
    (status = 204, description = "The player is erased."),
))]
#[delete("/v1/players/me")]
pub(crate) async fn erase_me(Bearer(state): Bearer) -> Reply {
    state.uninterrupted(None, async |app, me| app.accounts.erase(me.session).await).await?;
    Ok(HttpResponse::NoContent().finish())
}

/// Read a player's profile
///
/// An erased player still has one, without a name.
#[utoipa::path(tag = "players", params(PlayerPath), responses(
    (status = 200, description = "The player.", body = Profile),
))]
#[get("/v1/players/{id}")]
pub(crate) async fn get_player(state: State, PlayerPath { id }: PlayerPath) -> Reply {
    Ok(state.cacheable(&state.app.ratings.profile(id).await?))
}

/// What the operator changes about a player. Whatever is absent stays as it is.
#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct AmendPlayerRequest {
    /// It follows the rules for a name that a player chooses.
    #[schema(min_length = 1, max_length = 40)]
    name: Option<String>,
    /// A suspended player forfeits live seats, can only read, and is off the leaderboards.
    suspended: Option<bool>,
    /// One line for the audit log, which the player can read.
    #[schema(min_length = 1, max_length = 200)]
    reason: Option<String>,
}

/// Rename, suspend or reinstate a player
///
/// Only the operator may. It takes effect at once on every node.
#[utoipa::path(
    tag = "players", security(("bearer" = [])), params(PlayerPath, RetryHeader), request_body = Option<AmendPlayerRequest>,
    responses((status = 200, description = "The player as they are now.", body = Profile)),
)]
#[patch("/v1/players/{id}")]
pub(crate) async fn amend_player(
    Bearer(state): Bearer,
    PlayerPath { id }: PlayerPath,
    body: Body<AmendPlayerRequest>,
) -> Reply {
    let (retry, AmendPlayerRequest { name, suspended, reason }) = (body.retry()?, body.value);
    let name = name.as_deref().map(Name::chosen).transpose()?;
    let reason = reason.map(Reason::new).transpose()?;
    let amended = state.uninterrupted(retry, async move |app, me| {
        app.accounts
            .moderate(Author { reason: reason.as_ref(), ..me }, id, name, suspended)
            .await?;
        app.ratings.profile(id).await
    });
    Ok(done(&amended.await?))
}
