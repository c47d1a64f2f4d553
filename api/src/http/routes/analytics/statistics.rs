//! Statistics and leaderboards.

use actix_web::get;
use actix_web::http::header;
use kharman_domain::app::{Period, Ranked, StatsFilter};
use kharman_domain::game::RulesVersion;
use kharman_domain::json::Invalid;
use kharman_domain::registry::GameId;
use kharman_domain::stats::Stats;
use kharman_domain::time::Day;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use validator::Validate;

use crate::http::State;
use crate::http::extract::{GamePath, Query};
use crate::http::reply::Reply;
use crate::http::routes::catalogue::edition;
use crate::http::routes::csv::{self, Format};

#[derive(Deserialize, Validate, IntoParams)]
pub(crate) struct StatsParams {
    /// The edition of the rules; by default the newest.
    #[param(value_type = Option<u16>, minimum = 1, maximum = 65_535)]
    rules_version: Option<RulesVersion>,
    /// Only matches with this many seats.
    #[validate(range(min = 2, max = 5, message = "a match has 2 to 5 seats"))]
    #[param(minimum = 2, maximum = 5)]
    players: Option<u8>,
    /// Only matches with a bot's seat, or only those without.
    bots: Option<bool>,
    /// Only matches that finished on this day, in UTC, or later.
    #[param(value_type = Option<String>, format = Date)]
    since: Option<Day>,
    /// Only matches that finished on this day, in UTC, or earlier.
    #[param(value_type = Option<String>, format = Date)]
    until: Option<Day>,
    /// `json` by default.
    #[param(inline)]
    format: Option<Format>,
}

/// Read a game's statistics
///
/// They count public, unseeded matches that were played to their end, and say how many others they
/// leave out.
#[utoipa::path(tag = "analytics", params(GamePath, StatsParams), responses(
    (status = 200, description = "The figures.", content((Stats = "application/json"), (String = "text/csv"))),
))]
#[get("/v1/stats/{game}")]
pub(crate) async fn get_stats(
    state: State,
    Query(params): Query<StatsParams>,
    GamePath { game }: GamePath,
) -> Reply {
    let StatsParams { rules_version, players, bots, since, until, format } = params;
    if since.zip(until).is_some_and(|(since, until)| until < since) {
        return Err(Invalid::new("until", "it is before `since`").into());
    }
    let rules_version = edition(game, rules_version)?.version();
    let filter = StatsFilter { rules_version, players, bots, period: Period { since, until } };
    let figures =
        state.bulk(async move |node| Ok(node.app.statistics.of(game, filter).await?)).await?;
    Ok(match format {
        Some(Format::Csv) => state.tagged(csv::MEDIA_TYPE, csv::of_stats(&figures)),
        _ => state.cacheable(&figures),
    })
}

#[derive(Deserialize, Validate, IntoParams)]
pub(crate) struct LeaderboardParams {
    /// How many players to send.
    #[validate(range(min = 1, max = 1000, message = "a limit is from 1 to 1000"))]
    #[param(minimum = 1, maximum = 1000, default = 100)]
    limit: Option<u32>,
    /// The `next_cursor` of the page before.
    #[param(value_type = Option<String>, pattern = "^[0-9]{1,9}$")]
    cursor: Option<u32>,
    /// `json` by default.
    #[param(inline)]
    format: Option<Format>,
    /// Only players with at least this many rated matches, ranked among themselves.
    #[param(minimum = 0, maximum = 4_294_967_295_u32)]
    min_matches: Option<u32>,
}

/// The best-rated players of a game, the best first.
#[derive(Serialize, ToSchema)]
struct Leaderboard {
    game: GameId,
    /// How the ratings are counted. Absent while they are being counted anew after an upgrade.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(examples("weng_lin_tau"))]
    method: Option<&'static str>,
    items: Vec<Ranked>,
    /// Present if more players follow.
    #[serde(skip_serializing_if = "Option::is_none")]
    next_cursor: Option<String>,
}

/// Read a game's leaderboard
///
/// Only rated matches count, and suspended players are left out. If more players follow, CSV has
/// a `Link` header with `rel="next"` in place of `next_cursor`.
#[utoipa::path(tag = "analytics", params(GamePath, LeaderboardParams), responses(
    (status = 200, description = "The leaders.", content((Leaderboard = "application/json"), (String = "text/csv"))),
))]
#[get("/v1/leaderboards/{game}")]
pub(crate) async fn get_leaderboard(
    state: State,
    Query(params): Query<LeaderboardParams>,
    GamePath { game }: GamePath,
) -> Reply {
    let (min_matches, limit) = (params.min_matches.unwrap_or(0), params.limit.unwrap_or(100));
    let skipped = params.cursor.unwrap_or(0);
    let page = state.bulk(async move |node| {
        let method = node.app.ratings.method().await?;
        Ok((method, node.app.ratings.leaderboard(game, min_matches, skipped, limit).await?))
    });
    let (method, (items, next)) = page.await?;
    if params.format != Some(Format::Csv) {
        let next_cursor = next.map(|it| it.to_string());
        return Ok(state.cacheable(&Leaderboard { game, method, items, next_cursor }));
    }
    let mut response = state.tagged(csv::MEDIA_TYPE, csv::of_leaders(&items));
    if let Some(cursor) = next
        && let query = format!("format=csv&min_matches={min_matches}&limit={limit}&cursor={cursor}")
        && let Ok(link) = format!("</v1/leaderboards/{game}?{query}>; rel=\"next\"").parse()
    {
        response.headers_mut().insert(header::LINK, link);
    }
    Ok(response)
}
