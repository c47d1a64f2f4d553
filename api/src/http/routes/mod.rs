//! The routes. One list both serves them and puts them in the OpenAPI document.

mod analytics;
mod audit;
mod blocks;
mod bulk;
mod careers;
mod catalogue;
mod changes;
mod commands;
mod csv;
mod ledger;
mod lookahead;
mod matches;
mod players;
mod probes;
mod reviews;
mod seeks;
mod site;
mod stream;
mod tokens;
mod tournaments;

use actix_web::http::header;
use actix_web::{HttpRequest, HttpResponse, web};
pub(super) use site::swagger_ui;
use utoipa_actix_web::service_config::ServiceConfig;

use super::Spec;
use super::parameters::Declaration;
use super::problem::{Code, Problem};

macro_rules! routes {
    ($($route:path,)+) => {
        /// Serves every route.
        pub(super) fn register(routes: &mut web::ServiceConfig) {
            routes$(.service($route))+;
        }

        /// Describes every route.
        pub(super) fn describe(routes: &mut ServiceConfig<'_>) {
            routes$(.service($route))+;
        }

        /// What every route declares, in the order in which they are tried.
        pub(super) fn declarations() -> Vec<Declaration> {
            vec![$(Declaration::of(&$route)),+]
        }
    };
}

// Paths are tried in this order, so the busiest come first.
routes! {
    commands::play_move,
    lookahead::play_turn,
    matches::get_match,
    stream::stream_events,
    matches::list_events,
    matches::list_matches,
    lookahead::preview_moves,
    commands::create_match,
    commands::join_match,
    commands::leave_match,
    commands::resign_match,
    commands::abort_match,
    commands::fork_match,
    commands::rematch,
    changes::list_changes,
    changes::stream_changes,
    seeks::create_seek,
    seeks::get_seek,
    seeks::cancel_seek,
    seeks::list_seeks,
    tournaments::reads::get_tournament,
    tournaments::reads::list_tournament_events,
    tournaments::reads::list_tournaments,
    tournaments::commands::create_tournament,
    tournaments::commands::join_tournament,
    tournaments::commands::leave_tournament,
    tournaments::commands::start_tournament,
    tournaments::commands::abort_tournament,
    tournaments::commands::rule_on_table,
    tournaments::export::export_tournament,
    matches::get_timeline,
    reviews::get_review,
    players::create_player,
    players::get_me,
    players::rename_me,
    players::erase_me,

    players::get_player,
    players::amend_player,
    tokens::create_token,
    tokens::list_tokens,
    tokens::revoke_token,
    blocks::list_blocks,
    blocks::block_player,
    blocks::unblock_player,
    careers::get_rating_history,
    careers::get_records,
    catalogue::list_games,
    catalogue::get_game,
    catalogue::get_rules,
    audit::export_match,
    audit::verify_export,
    audit::list_keys,
    audit::get_receipt,
    ledger::get_checkpoint,
    ledger::list_leaves,
    ledger::prove_inclusion,
    ledger::prove_consistency,
    bulk::export_matches,
    analytics::get_stats,
    analytics::get_leaderboard,
    probes::get_health,
    probes::get_readiness,
    probes::get_metrics,
    site::get_web_table,
    site::get_asset,
    site::get_docs,
    site::get_openapi,
    site::get_openapi_3_0,
}

/// Answers a request that no route takes.
pub(super) async fn unknown(request: HttpRequest) -> HttpResponse {
    let path = request.match_info().as_str();
    let Some(allowed) = Spec::get().ok().and_then(|spec| spec.methods(path)) else {
        let problem = Problem::new(Code::NotFound, "there is no such route; see /docs");
        return HttpResponse::from_error(problem);
    };
    let problem = Problem::new(Code::MethodNotAllowed, format!("this route takes {allowed}"));
    let mut response = HttpResponse::from_error(problem);
    if let Ok(allowed) = allowed.parse() {
        response.headers_mut().insert(header::ALLOW, allowed);
    }
    response
}
