//! Creating, entering and running tournaments.

use actix_web::{HttpResponse, delete, post};
use kharman_domain::app::Author;
use kharman_domain::bot::Level;
use kharman_domain::game::RulesVersion;
use kharman_domain::matches::{Clock, JoinWithin, MatchId};
use kharman_domain::registry::{GameId, Options};
use kharman_domain::tournament::{
    AppealWithin, Command, Format, Points, Terms, TournamentId, View,
};
use serde::Deserialize;
use serde_json::Value;
use utoipa::ToSchema;
use validator::Validate;

use super::create_tables;
use crate::http::State;
use crate::http::body::{Body, RetryHeader, retry};
use crate::http::extract::{Bearer, EntrantPath, TournamentPath};
use crate::http::reply::{Reply, created, done_as_json, to_json};

/// The terms of a new tournament.
#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
struct CreateTournamentRequest {
    /// It is public, and cannot be changed or erased.
    #[schema(min_length = 1, max_length = 100)]
    name: String,
    game: GameId,
    format: Format,
    /// Only for a Swiss. By default as many as halve the entrants down to one. It takes about twice
    /// as many entrants as rounds to start, as `min_entrants` shows.
    #[schema(minimum = 1, maximum = 63)]
    rounds: Option<u16>,
    /// How many matches a pairing plays, swapping seats; 2 by default.
    #[schema(minimum = 1, maximum = 32)]
    legs: Option<u8>,
    /// House bots that enter. Their tables are unrated.
    #[schema(max_items = 256)]
    bots: Option<Vec<Level>>,
    /// The newest edition by default.
    #[schema(value_type = Option<u16>, minimum = 1, maximum = 65_535)]
    rules_version: Option<RulesVersion>,
    options: Option<Options>,
    /// Seven days a move by default.
    clock: Option<Clock>,
    rated: Option<bool>,
    /// How long entrants have to join each table. By default it is one period of the clock, but at
    /// least 30 seconds and at most a day.
    join_within: Option<JoinWithin>,
    /// How long after the last table rulings are still taken; 0 by default.
    appeal_within: Option<AppealWithin>,
}

/// Create a tournament
///
/// It is open for entries until you start it. You are not entered unless you join.
#[utoipa::path(
    tag = "tournaments", security(("bearer" = [])), params(RetryHeader),
    request_body = CreateTournamentRequest,
    responses((status = 201, description = "The new tournament.", body = View)),
)]
#[post("/v1/tournaments")]
pub(crate) async fn create_tournament(
    Bearer(state): Bearer,
    body: Body<CreateTournamentRequest>,
) -> Reply {
    let (me, retry, wish) = (state.session, body.retry()?, body.value);
    let clock = wish.clock.unwrap_or_default();
    let terms = Terms {
        name: wish.name,
        format: wish.format,
        round_count: wish.rounds,
        legs: wish.legs.unwrap_or(2),
        bots: wish.bots.unwrap_or_default(),
        game: wish.game,
        rules_version: wish.rules_version.unwrap_or(wish.game.about().newest_edition()),
        options: wish.options.unwrap_or_default(),
        clock,
        rated: wish.rated.unwrap_or_default(),
        join_within: wish.join_within.unwrap_or(JoinWithin::suiting(clock)),
        appeal_within: wish.appeal_within,
    };
    let tournament = state.bulk(async move |node| {
        Ok(node.app.tournaments.create(Author::new(me, retry.as_ref()), terms).await?)
    });
    tournament.await.map(|new| created(format!("/v1/tournaments/{}", new.summary.id), &new))
}

/// The answer is as large as the tournament, and a command may pair a round, so it is bulk work.
async fn carry_out(state: &State, id: TournamentId, body: &Value, command: Command) -> Reply {
    let (me, retry) = (state.session, retry(&state.request, body)?);
    let answer = state.bulk(async move |node| {
        let author = Author::new(me, retry.as_ref());
        Ok(to_json(&node.app.tournaments.command(author, id, command).await?))
    });
    let answer = answer.await?;
    // The command is stored, and due work makes up for a failure here.
    create_tables(state, id).await.ok();
    Ok(done_as_json(HttpResponse::Ok(), answer))
}

/// Enter a tournament
///
/// Your tables then come as invitations among your changes. Entering again changes nothing.
#[utoipa::path(
    tag = "tournaments", security(("bearer" = [])), params(TournamentPath, RetryHeader),
    responses(
        (status = 200, description = "The tournament.", body = View),
        (status = 409, description = "`match_not_open`: it has started. `match_not_playing`: it is over. `match_full`."),
    ),
)]
#[post("/v1/tournaments/{id}/join")]
pub(crate) async fn join_tournament(
    Bearer(state): Bearer,
    TournamentPath { id }: TournamentPath,
) -> Reply {
    carry_out(&state, id, &Value::Null, Command::Join).await
}

/// Withdraw from a tournament
///
/// After the start you cannot come back. You keep your points, unless you give up more than half of
/// a round robin. Your tables that have not started are declined, and those in play are still yours.
#[utoipa::path(
    tag = "tournaments", security(("bearer" = [])), params(TournamentPath, RetryHeader),
    responses(
        (status = 200, description = "The tournament.", body = View),
        (status = 409, description = "`match_not_playing`: it is over."),
    ),
)]
#[post("/v1/tournaments/{id}/leave")]
pub(crate) async fn leave_tournament(
    Bearer(state): Bearer,
    TournamentPath { id }: TournamentPath,
) -> Reply {
    carry_out(&state, id, &Value::Null, Command::Leave).await
}

/// Remove an entrant
///
/// For the tournament's creator or the operator; a creator cannot remove their own opponent. The
/// entrant is out as if they had withdrawn, and cannot enter again.
#[utoipa::path(
    tag = "tournaments", security(("bearer" = [])), params(TournamentPath, EntrantPath, RetryHeader),
    responses(
        (status = 200, description = "The tournament.", body = View),
        (status = 409, description = "`match_not_playing`: it is over."),
    ),
)]
#[delete("/v1/tournaments/{id}/entrants/{player}")]
pub(crate) async fn remove_entrant(
    Bearer(state): Bearer,
    TournamentPath { id }: TournamentPath,
    EntrantPath { player }: EntrantPath,
) -> Reply {
    carry_out(&state, id, &Value::Null, Command::Expel(player)).await
}

/// Start a tournament
///
/// For its creator or the operator. It pairs the first round, and the others follow by themselves.
#[utoipa::path(
    tag = "tournaments", security(("bearer" = [])), params(TournamentPath, RetryHeader),
    responses(
        (status = 200, description = "The tournament, with its first round.", body = View),
        (status = 409, description = "`match_not_open`: it has started. `match_not_playing`: it is over."),
    ),
)]
#[post("/v1/tournaments/{id}/start")]
pub(crate) async fn start_tournament(
    Bearer(state): Bearer,
    TournamentPath { id }: TournamentPath,
) -> Reply {
    carry_out(&state, id, &Value::Null, Command::Start).await
}

/// End the time for appeals
///
/// For the tournament's creator or the operator, while it shows `appeal_by`. The standings are then
/// final.
#[utoipa::path(
    tag = "tournaments", security(("bearer" = [])), params(TournamentPath, RetryHeader),
    responses(
        (status = 200, description = "The finished tournament.", body = View),
        (status = 409, description = "`match_not_over`: it has tables to play. `match_not_playing`: it is over."),
    ),
)]
#[post("/v1/tournaments/{id}/finish")]
pub(crate) async fn finish_tournament(
    Bearer(state): Bearer,
    TournamentPath { id }: TournamentPath,
) -> Reply {
    carry_out(&state, id, &Value::Null, Command::Finish).await
}

/// Abort a tournament
///
/// For its creator or the operator. Tables that have not started are aborted too, and those in play
/// go on as ordinary matches.
#[utoipa::path(
    tag = "tournaments", security(("bearer" = [])), params(TournamentPath, RetryHeader),
    responses(
        (status = 200, description = "The tournament.", body = View),
        (status = 409, description = "`match_not_playing`: it is over."),
    ),
)]
#[post("/v1/tournaments/{id}/abort")]
pub(crate) async fn abort_tournament(
    Bearer(state): Bearer,
    TournamentPath { id }: TournamentPath,
) -> Reply {
    carry_out(&state, id, &Value::Null, Command::Abort).await
}

/// What a table is to count for.
#[derive(Deserialize, Validate, ToSchema)]
#[serde(deny_unknown_fields)]
struct RulingRequest {
    /// The table's match.
    #[serde(rename = "match")]
    table: MatchId,
    /// For each seat 0, 0.5 or 1, and together at most 1.
    #[schema(min_items = 2, max_items = 2)]
    points: [Points; 2],
    /// It is public, and cannot be changed or erased.
    #[schema(min_length = 1, max_length = 500)]
    reason: String,
}

/// Rule on a table
///
/// For the tournament's creator or the operator, until it is over; nobody rules on their own table.
/// The match is left alone, and its round no longer waits for it. Rounds that are paired stay so.
#[utoipa::path(
    tag = "tournaments", security(("bearer" = [])), params(TournamentPath, RetryHeader),
    request_body = RulingRequest,
    responses(
        (status = 200, description = "The tournament.", body = View),
        (status = 409, description = "`match_not_playing`: it is over."),
    ),
)]
#[post("/v1/tournaments/{id}/rulings")]
pub(crate) async fn rule_on_table(
    Bearer(state): Bearer,
    TournamentPath { id }: TournamentPath,
    body: Body<RulingRequest>,
) -> Reply {
    let RulingRequest { table, points, reason } = body.value;
    carry_out(&state, id, &body.json, Command::Rule { table, points, reason }).await
}
