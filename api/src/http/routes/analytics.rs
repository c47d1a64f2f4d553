//! The bulk export, statistics and leaderboards.

use actix_web::http::header;
use actix_web::middleware::Compress;
use actix_web::web::Bytes;
use actix_web::{HttpRequest, HttpResponse, get};
use futures_util::{StreamExt, stream};
use kharman_domain::app::store::Place;
use kharman_domain::app::{Ranked, StatsFilter};
use kharman_domain::game::RulesVersion;
use kharman_domain::registry::GameId;
use kharman_domain::stats::Stats;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use validator::Validate;

use super::catalogue::{check_edition, first_edition};
use super::csv;
use crate::http::connection::Connection;
use crate::http::extract::{GamePath, Params};
use crate::http::problem::Problem;
use crate::http::reply::{Reply, found, tagged, write_json};
use crate::http::streams::StreamPlace;
use crate::http::{State, places};

/// Few enough matches that making them never keeps a move waiting for long.
const PAGE: u32 = 8;

#[derive(Deserialize, Validate, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct BulkParams {
    /// Only matches of this game.
    game: Option<GameId>,
    /// The `cursor` of the last line that you have; by default from the start.
    #[validate(range(min = 0, message = "pass the `cursor` of a line"))]
    #[param(value_type = Option<String>, pattern = "^[0-9]+$")]
    cursor: Option<i64>,
    /// The most matches to send.
    #[validate(range(min = 1, max = 1_000_000, message = "a limit is from 1 to 1000000"))]
    #[param(minimum = 1, maximum = 1_000_000, default = 1000)]
    limit: Option<u32>,
}

/// Export public finished matches
///
/// One `Export` a line, each with its `cursor`, in finishing order. Read on until an answer is
/// empty: you get each match exactly once, however many finish meanwhile.
#[utoipa::path(tag = "analytics", params(BulkParams), responses(
    (status = 200, description = "NDJSON.", body = String, content_type = "application/x-ndjson"),
    (status = 406, description = "`not_acceptable`: allow `gzip` or `identity`."),
))]
#[get("/v1/exports", wrap = "Compress::default()")]
pub(super) async fn export_matches(
    state: State,
    request: HttpRequest,
    Params(BulkParams { game, cursor, limit }): Params<BulkParams>,
) -> Reply {
    // Only closing its connection frees the memory of an export that is not being read.
    let closer = Connection::of(&request).map(|it| it.closer.clone()).unwrap_or_default();
    let stream = StreamPlace::take(&state, &request)?;
    let export = state.limits.exports.take_with(state.account(), closer)?;
    let (after, left) = (Place(cursor.unwrap_or_default()), limit.unwrap_or(1000));
    let mut bulk = Bulk { state, game, after, left, stream, _export: export };
    // A failure here can still be a problem; a later one can only break the connection.
    let first = bulk.next_lines().await?;
    let rest = stream::try_unfold(bulk, async |mut bulk| {
        Ok::<_, Problem>(bulk.next_lines().await?.map(|lines| (lines, bulk)))
    });
    Ok(HttpResponse::Ok()
        .content_type("application/x-ndjson")
        .insert_header((header::CACHE_CONTROL, "no-store"))
        .streaming(stream::iter(first.map(Ok)).chain(rest)))
}

struct Bulk {
    state: State,
    game: Option<GameId>,
    after: Place,
    left: u32,
    stream: StreamPlace,
    _export: places::Place,
}

impl Bulk {
    /// The next page. A caller who has had their lines for this second is slowed, not refused.
    async fn next_lines(&mut self) -> Result<Option<Bytes>, Problem> {
        let (game, after, limit) = (self.game, self.after, self.left.min(PAGE));
        if limit == 0 {
            return Ok(None);
        }
        let origin = self.state.account().origin;
        self.stream.hold(self.state.limits.exported_lines.pace(origin)).await?;
        let page = self.state.bulk_patiently(async move |node| {
            let (mut lines, mut last, mut count) = (Vec::new(), after, 0);
            for (place, mut export) in node.app.exports.after(game, after, limit).await? {
                export.cursor = Some(place.0.to_string());
                write_json(&mut lines, &export);
                lines.push(b'\n');
                (last, count) = (place, count + 1);
            }
            node.limits.exported_lines.charge(origin, count);
            Ok((lines, last, count))
        });
        let (lines, last, count) = self.stream.hold(page).await??;
        (self.after, self.left) = (last, self.left - count);
        Ok((count > 0).then(|| lines.into()))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum Format {
    Json,
    Csv,
}

#[derive(Deserialize, Validate, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct StatsParams {
    /// The edition of the rules.
    #[param(value_type = Option<u16>, minimum = 1, maximum = 65_535, default = 1)]
    rules_version: Option<RulesVersion>,
    /// Only matches with this many seats.
    #[validate(range(min = 2, max = 5, message = "a match has 2 to 5 seats"))]
    #[param(minimum = 2, maximum = 5)]
    players: Option<u8>,
    /// Only matches with a bot's seat, or only those without.
    bots: Option<bool>,
    /// `json` by default.
    #[param(inline)]
    format: Option<Format>,
}

/// Read a game's statistics
///
/// They count public, unseeded matches that were played to their end.
#[utoipa::path(tag = "analytics", params(GamePath, StatsParams), responses(
    (status = 200, description = "The figures.", content((Stats = "application/json"), (String = "text/csv"))),
))]
#[get("/v1/stats/{game}")]
pub(super) async fn get_stats(
    state: State,
    request: HttpRequest,
    Params(params): Params<StatsParams>,
    GamePath { game }: GamePath,
) -> Reply {
    let StatsParams { rules_version, players, bots, format } = params;
    let rules_version = check_edition(game, rules_version.unwrap_or_else(first_edition))?.version();
    let mut filter = StatsFilter::under(rules_version);
    filter.players = players;
    filter.bots = bots;
    let figures =
        state.bulk(async move |node| Ok(node.app.statistics.of(game, filter).await?)).await?;
    Ok(match format {
        Some(Format::Csv) => tagged(&request, csv::MEDIA_TYPE, csv::of_stats(&figures)),
        _ => found(&request, &figures),
    })
}

#[derive(Deserialize, Validate, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct LeaderboardParams {
    /// How many players to send.
    #[validate(range(min = 1, max = 1000, message = "a limit is from 1 to 1000"))]
    #[param(minimum = 1, maximum = 1000, default = 100)]
    limit: Option<u32>,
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
    items: Vec<Ranked>,
}

/// Read a game's leaderboard
///
/// Only rated matches count, and suspended players are left out.
#[utoipa::path(tag = "analytics", params(GamePath, LeaderboardParams), responses(
    (status = 200, description = "The leaders.", content((Leaderboard = "application/json"), (String = "text/csv"))),
))]
#[get("/v1/leaderboards/{game}")]
pub(super) async fn get_leaderboard(
    state: State,
    request: HttpRequest,
    Params(params): Params<LeaderboardParams>,
    GamePath { game }: GamePath,
) -> Reply {
    let (min_matches, limit) = (params.min_matches.unwrap_or(0), params.limit.unwrap_or(100));
    let items = state
        .bulk(async move |node| Ok(node.app.ratings.leaderboard(game, min_matches, limit).await?))
        .await?;
    Ok(match params.format {
        Some(Format::Csv) => tagged(&request, csv::MEDIA_TYPE, csv::of_leaders(&items)),
        _ => found(&request, &Leaderboard { game, items }),
    })
}
