//! Reading tournaments.

use std::time::Duration;

use actix_web::get;
use kharman_domain::app::TournamentFilter;
use kharman_domain::json::Invalid;
use kharman_domain::matches::{Seq, Status};
use kharman_domain::registry::GameId;
use kharman_domain::tournament::{Event, Summary, TournamentId, View};
use serde::Deserialize;
use utoipa::IntoParams;
use validator::Validate;

use super::create_tables;
use crate::http::State;
use crate::http::admission::streams::StreamSlot;
use crate::http::extract::{Query, TournamentPath};
use crate::http::paging::{EventRange, cut, listing};
use crate::http::reply::{JSON, Reply, to_json};
use crate::http::routes::csv::{self, Format};

#[derive(Deserialize, Validate, IntoParams)]
struct TournamentParams {
    /// With `wait`: answer as soon as the tournament's `seq` is above this.
    after: Option<Seq>,
    /// The most seconds to wait for that. Then the tournament is sent as it is.
    #[validate(range(max = 30, message = "wait from 0 to 30 seconds"))]
    #[param(maximum = 30)]
    wait: Option<u32>,
    /// `json` by default; `csv` gives the standings alone.
    #[param(inline)]
    format: Option<Format>,
}

/// Read a tournament
///
/// Now, or as a long poll that waits for its next event.
#[utoipa::path(tag = "tournaments", params(TournamentPath, TournamentParams), responses(
    (status = 200, description = "The tournament.", content((View = "application/json"), (String = "text/csv"))),
))]
#[get("/v1/tournaments/{id}")]
pub(crate) async fn get_tournament(
    state: State,
    TournamentPath { id }: TournamentPath,
    Query(TournamentParams { after, wait, format }): Query<TournamentParams>,
) -> Reply {
    if let Some(wait @ 1..) = wait {
        let after = after.ok_or_else(|| Invalid::new("after", "say which `seq` to wait past"))?;
        let slot = StreamSlot::take(&state)?;
        if let Some(subscription) = state.app.tournaments.watch(state.session, id, after).await? {
            slot.long_poll(Duration::from_secs(wait.into()), subscription.wait_past(after)).await?;
        }
    }
    let answer = state.bulk(async move |node| {
        let tournament = node.app.tournaments.get(id).await?;
        Ok(match format {
            Some(Format::Csv) => (csv::MEDIA_TYPE, csv::of_standings(&tournament.standings)),
            _ => (JSON, to_json(&tournament)),
        })
    });
    let (media_type, body) = answer.await?;
    create_tables(&state, id).await?;
    Ok(state.tagged(media_type, body))
}

listing!(TournamentEventList: a page of Event, "A tournament's events in order.");

/// Read a tournament's events
///
/// They never change, and each one's hash covers all before it.
#[utoipa::path(tag = "tournaments", params(TournamentPath, EventRange), responses(
    (status = 200, description = "The events.", body = TournamentEventList),
))]
#[get("/v1/tournaments/{id}/events")]
pub(crate) async fn list_tournament_events(
    state: State,
    TournamentPath { id }: TournamentPath,
    Query(range): Query<EventRange>,
) -> Reply {
    let (after, limit) = range.settled();
    let page = state.cacheable_in_bulk(async move |node| {
        let mut items = node.app.tournaments.events(id, after, limit + 1).await?;
        Ok(TournamentEventList { next_cursor: cut(&mut items, limit, |it| it.seq), items })
    });
    let page = page.await?;
    create_tables(&state, id).await.map(|()| page)
}

#[derive(Deserialize, Validate, IntoParams)]
struct TournamentListParams {
    /// Only tournaments of this game.
    game: Option<GameId>,
    /// Only tournaments with this status.
    status: Option<Status>,
    /// The most tournaments to send.
    #[validate(range(min = 1, max = 200, message = "a limit is from 1 to 200"))]
    #[param(minimum = 1, maximum = 200, default = 50)]
    limit: Option<u32>,
    /// The `next_cursor` of the page before.
    #[param(value_type = Option<String>, pattern = "^[0-9a-f]{32}$")]
    cursor: Option<TournamentId>,
}

listing!(TournamentPage: a page of Summary, "A page of tournaments, newest first.");

/// List tournaments
///
/// Newest first, without their rounds and standings.
#[utoipa::path(tag = "tournaments", params(TournamentListParams), responses(
    (status = 200, description = "One page.", body = TournamentPage),
))]
#[get("/v1/tournaments")]
pub(crate) async fn list_tournaments(
    state: State,
    Query(params): Query<TournamentListParams>,
) -> Reply {
    let limit = params.limit.unwrap_or(50);
    let filter = TournamentFilter {
        game: params.game,
        status: params.status,
        before: params.cursor,
        limit: limit + 1,
    };
    let page = state.cacheable_in_bulk(async move |node| {
        let mut items = node.app.tournaments.list(&filter).await?;
        Ok(TournamentPage { next_cursor: cut(&mut items, limit, |it| it.id), items })
    });
    page.await
}
