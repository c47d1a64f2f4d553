//! A player's blocks.

use actix_web::{HttpRequest, HttpResponse, delete, get, put};
use kharman_domain::app::{Author, Blocked};
use serde::Serialize;
use utoipa::ToSchema;

use crate::http::extract::{Bearer, PlayerPath};
use crate::http::reply::{Reply, cacheable_in_bulk};
use crate::http::routes::matches::commands::{RetryHeader, uninterrupted};
use crate::http::{State, body};

/// Block a player
///
/// They cannot invite you, join a match that you made, or be paired with you. Seats and invitations
/// that exist already stay. It needs a `full` token.
#[utoipa::path(tag = "players", security(("bearer" = [])), params(PlayerPath, RetryHeader), responses(
    (status = 204, description = "The player is blocked."),
))]
#[put("/v1/players/me/blocks/{id}")]
pub(crate) async fn block_player(
    state: State,
    request: HttpRequest,
    Bearer(me): Bearer,
    PlayerPath { id }: PlayerPath,
) -> Reply {
    let retry = body::retry_without_body(&request)?;
    uninterrupted(
        async move { state.app.blocks.set(Author::new(me, retry.as_ref()), id, true).await },
    )
    .await?;
    Ok(HttpResponse::NoContent().finish())
}

/// Unblock a player
///
/// It needs a `full` token.
#[utoipa::path(tag = "players", security(("bearer" = [])), params(PlayerPath, RetryHeader), responses(
    (status = 204, description = "The player is not blocked."),
))]
#[delete("/v1/players/me/blocks/{id}")]
pub(crate) async fn unblock_player(
    state: State,
    request: HttpRequest,
    Bearer(me): Bearer,
    PlayerPath { id }: PlayerPath,
) -> Reply {
    let retry = body::retry_without_body(&request)?;
    uninterrupted(
        async move { state.app.blocks.set(Author::new(me, retry.as_ref()), id, false).await },
    )
    .await?;
    Ok(HttpResponse::NoContent().finish())
}

/// All whom a player blocks, in the order of their ids.
#[derive(Serialize, ToSchema)]
struct BlockList {
    items: Vec<Blocked>,
}

/// List whom you block
///
/// Nobody else can read this list.
#[utoipa::path(tag = "players", security(("bearer" = [])), responses(
    (status = 200, description = "The blocked players.", body = BlockList),
))]
#[get("/v1/players/me/blocks")]
pub(crate) async fn list_blocks(state: State, request: HttpRequest, Bearer(me): Bearer) -> Reply {
    cacheable_in_bulk(&state, &request, async move |node| {
        Ok(BlockList { items: node.app.blocks.list(me).await? })
    })
    .await
}
