//! A player's blocks.

use actix_web::{HttpResponse, delete, get, put};
use kharman_domain::app::Blocked;
use kharman_domain::player::PlayerId;
use serde_json::Value;

use crate::http::State;
use crate::http::body::{RetryHeader, retry};
use crate::http::extract::{Bearer, PlayerPath};
use crate::http::paging::listing;
use crate::http::reply::Reply;

/// Block a player
///
/// They cannot invite you, join a match that you made, or be paired with you. Their invitations are
/// declined, and seats that are taken stay. It needs a `full` token.
#[utoipa::path(tag = "players", security(("bearer" = [])), params(PlayerPath, RetryHeader), responses(
    (status = 204, description = "The player is blocked."),
))]
#[put("/v1/players/me/blocks/{id}")]
pub(crate) async fn block_player(Bearer(state): Bearer, PlayerPath { id }: PlayerPath) -> Reply {
    set_block(&state, id, true).await
}

/// Unblock a player
///
/// It needs a `full` token.
#[utoipa::path(tag = "players", security(("bearer" = [])), params(PlayerPath, RetryHeader), responses(
    (status = 204, description = "The player is not blocked."),
))]
#[delete("/v1/players/me/blocks/{id}")]
pub(crate) async fn unblock_player(Bearer(state): Bearer, PlayerPath { id }: PlayerPath) -> Reply {
    set_block(&state, id, false).await
}

async fn set_block(state: &State, id: PlayerId, is_on: bool) -> Reply {
    let retry = retry(&state.request, &Value::Null)?;
    state
        .uninterrupted(retry, async move |app, me| app.accounts.block(me, id, is_on).await)
        .await?;
    Ok(HttpResponse::NoContent().finish())
}

listing!(BlockList: all of Blocked, "All whom a player blocks, in the order of their ids.");

/// List whom you block
///
/// Nobody else can read this list.
#[utoipa::path(tag = "players", security(("bearer" = [])), responses(
    (status = 200, description = "The blocked players.", body = BlockList),
))]
#[get("/v1/players/me/blocks")]
pub(crate) async fn list_blocks(Bearer(state): Bearer) -> Reply {
    let me = state.session;
    let items = state.bulk(async move |node| Ok(node.app.accounts.blocked(me).await?));
    Ok(state.cacheable(&BlockList { items: items.await? }))
}
