//! Finding opponents.

use std::time::Duration;

use actix_web::{delete, get, post};
use kharman_domain::app::{Demand, Seek, SeekTerms};
use kharman_domain::game::RulesVersion;
use kharman_domain::matches::{Clock, JoinWithin};
use kharman_domain::registry::{GameId, Options};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use validator::Validate;

use crate::http::State;
use crate::http::admission::streams::StreamSlot;
use crate::http::body::{Body, RetryHeader};
use crate::http::extract::{Bearer, Query, SeekPath};
use crate::http::paging::{cut, listing};
use crate::http::reply::{Reply, created, done};

const TERMS_A_PAGE: u32 = 200;

/// The match that you would like.
#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SeekRequest {
    game: GameId,
    /// The number of seats; 2 by default.
    #[schema(minimum = 2, maximum = 5)]
    players: Option<u8>,
    /// The newest edition by default.
    #[schema(value_type = Option<u16>, minimum = 1, maximum = 65_535)]
    rules_version: Option<RulesVersion>,
    options: Option<Options>,
    /// 120 seconds a move by default.
    clock: Option<Clock>,
    rated: Option<bool>,
    /// 30 seconds by default.
    join_within: Option<JoinWithin>,
    /// The seconds for which to seek; 120 by default.
    #[schema(minimum = 1, maximum = 86_400)]
    expires_in: Option<u32>,
}

/// Seek a match
///
/// Seeks with equal terms, `join_within` among them, make a public match in which each player is
/// invited to a random seat. Rated seeks prefer near ratings, less so as they wait.
#[utoipa::path(
    tag = "seeks", security(("bearer" = [])), params(RetryHeader), request_body = SeekRequest,
    responses((status = 201, description = "The seek, which may have its match already.", body = Seek)),
)]
#[post("/v1/seeks")]
pub(crate) async fn create_seek(Bearer(state): Bearer, body: Body<SeekRequest>) -> Reply {
    let (retry, wish) = (body.retry()?, body.value);
    let mut terms = SeekTerms::new(wish.game);
    terms.players = wish.players.unwrap_or(terms.players);
    terms.rules_version = wish.rules_version.unwrap_or(terms.rules_version);
    terms.options = wish.options.unwrap_or_default();
    terms.clock = wish.clock.unwrap_or(terms.clock);
    terms.rated = wish.rated.unwrap_or_default();
    terms.join_within = wish.join_within.unwrap_or_default();
    let lifetime = Duration::from_secs(wish.expires_in.unwrap_or(120).into());
    let seek =
        state.uninterrupted(retry, async move |app, me| app.seeks.open(me, terms, lifetime).await);
    seek.await.map(|seek| created(format!("/v1/seeks/{}", seek.id), &seek))
}

#[derive(Deserialize, Validate, IntoParams)]
pub(crate) struct WaitParams {
    /// The most seconds to wait while the seek is `waiting`.
    #[validate(range(max = 30, message = "wait from 0 to 30 seconds"))]
    #[param(maximum = 30)]
    wait: Option<u32>,
}

/// Read one of your seeks
///
/// With `wait` it is a long poll for the seek's match.
#[utoipa::path(
    tag = "seeks", security(("bearer" = [])), params(SeekPath, WaitParams),
    responses((status = 200, description = "The seek.", body = Seek)),
)]
#[get("/v1/seeks/{id}")]
pub(crate) async fn get_seek(
    Bearer(state): Bearer,
    SeekPath { id }: SeekPath,
    Query(WaitParams { wait }): Query<WaitParams>,
) -> Reply {
    let (seeks, me) = (&state.app.seeks, state.session);
    if let Some(wait @ 1..) = wait {
        let slot = StreamSlot::take(&state)?;
        slot.long_poll(Duration::from_secs(wait.into()), seeks.wait_until_closed(me, id)).await?;
    }
    Ok(state.cacheable(&seeks.get(me, id).await?))
}

/// Cancel one of your seeks
///
/// One that is no longer `waiting` stays as it is. If it is `matched`, join or decline its match.
#[utoipa::path(
    tag = "seeks", security(("bearer" = [])), params(SeekPath),
    responses((status = 200, description = "The seek as it now stands.", body = Seek)),
)]
#[delete("/v1/seeks/{id}")]
pub(crate) async fn cancel_seek(Bearer(state): Bearer, SeekPath { id }: SeekPath) -> Reply {
    let seek =
        state.uninterrupted(None, async move |app, me| app.seeks.cancel(me.session, id).await);
    Ok(done(&seek.await?))
}

#[derive(Deserialize, Validate, IntoParams)]
pub(crate) struct DemandParams {
    /// Only seeks for this game.
    game: Option<GameId>,
    /// The `next_cursor` of the page before.
    #[param(value_type = Option<String>, pattern = "^[0-9]{1,9}$")]
    cursor: Option<u32>,
}

listing!(DemandList: a page of Demand, "The terms that are being sought.");

/// List what is being sought
///
/// 200 sets of terms a page, the most sought first. Seek the same terms to meet those who wait.
#[utoipa::path(tag = "seeks", params(DemandParams), responses(
    (status = 200, description = "The terms, with how many wait.", body = DemandList),
))]
#[get("/v1/seeks")]
pub(crate) async fn list_seeks(
    state: State,
    Query(DemandParams { game, cursor }): Query<DemandParams>,
) -> Reply {
    let page = state.cacheable_in_bulk(async move |node| {
        let (skipped, limit) = (cursor.unwrap_or(0), TERMS_A_PAGE);
        let mut items = node.app.seeks.demand(game, skipped, limit + 1).await?;
        Ok(DemandList {
            next_cursor: cut(&mut items, limit, |_| skipped.saturating_add(limit)),
            items,
        })
    });
    page.await
}
