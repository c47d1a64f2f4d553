//! How one player has fared at one game.

use actix_web::get;
use kharman_domain::app::Place;
use kharman_domain::stats::{RatingPoint, Records};
use serde::Deserialize;
use utoipa::IntoParams;
use validator::Validate;

use crate::http::State;
use crate::http::extract::{GamePath, PlayerPath, Query};
use crate::http::paging::listing;
use crate::http::reply::Reply;

#[derive(Deserialize, Validate, IntoParams)]
pub(crate) struct HistoryParams {
    /// The most ratings to send.
    #[validate(range(min = 1, max = 1000, message = "a limit is from 1 to 1000"))]
    #[param(minimum = 1, maximum = 1000, default = 100)]
    limit: Option<u32>,
    /// The `next_cursor` of the page before.
    #[validate(range(min = 0, message = "pass the `next_cursor` of a page"))]
    #[param(value_type = Option<String>, pattern = "^[0-9]{1,18}$")]
    cursor: Option<i64>,
}

listing!(RatingHistory: a page of RatingPoint, "A page of a player's ratings, newest first.");

/// Read a player's rating history
///
/// Their rating after each match that changed it, newest first.
#[utoipa::path(tag = "analytics", params(PlayerPath, GamePath, HistoryParams), responses(
    (status = 200, description = "One page.", body = RatingHistory),
))]
#[get("/v1/players/{id}/ratings/{game}")]
pub(crate) async fn get_rating_history(
    state: State,
    Query(HistoryParams { limit, cursor }): Query<HistoryParams>,
    PlayerPath { id }: PlayerPath,
    GamePath { game }: GamePath,
) -> Reply {
    let page = state.cacheable_in_bulk(async move |node| {
        let (before, limit) = (cursor.map(Place), limit.unwrap_or(100));
        let (items, next) = node.app.ratings.history(id, game, before, limit).await?;
        Ok(RatingHistory { items, next_cursor: next.map(|place| place.0.to_string()) })
    });
    page.await
}

/// Read a player's record
///
/// Their matches and wins in public, unseeded matches of two seats, against people and against each
/// level of bot. Matches against oneself, and those that a suspension ended, are left out.
#[utoipa::path(tag = "analytics", params(PlayerPath, GamePath), responses(
    (status = 200, description = "The record.", body = Records),
))]
#[get("/v1/players/{id}/records/{game}")]
pub(crate) async fn get_records(
    state: State,
    PlayerPath { id }: PlayerPath,
    GamePath { game }: GamePath,
) -> Reply {
    state.cacheable_in_bulk(async move |node| Ok(node.app.ratings.records(id, game).await?)).await
}
