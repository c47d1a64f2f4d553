//! The routes. One list both serves them and puts them in the OpenAPI document.

mod accounts;
mod analytics;
mod apps;
mod audit;
mod catalogue;
mod csv;
mod live;
mod matches;
mod matchmaking;
mod probes;
mod site;
mod tournaments;

use actix_web::http::header;
use actix_web::{HttpRequest, HttpResponse, web};
pub(super) use site::swagger_ui;
use utoipa_actix_web::service_config::ServiceConfig;

use super::parameters::{self, Declaration};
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
    matches::commands::play_move,
    matches::turns::play_turn,
    matches::reads::get_match,
    live::stream::stream_events,
    matches::reads::list_events,
    matches::reads::list_matches,
    matches::turns::preview_moves,
    matches::commands::create_match,
    matches::commands::join_match,
    matches::commands::leave_match,
    matches::commands::resign_match,
    matches::commands::abort_match,
    matches::commands::fork_match,
    matches::commands::rematch,
    live::changes::list_changes,
    live::changes::stream_changes,
    matchmaking::create_seek,
    matchmaking::get_seek,
    matchmaking::cancel_seek,
    matchmaking::list_seeks,
    tournaments::reads::get_tournament,
    tournaments::reads::list_tournament_events,
    tournaments::reads::list_tournaments,
    tournaments::commands::create_tournament,
    tournaments::commands::join_tournament,
    tournaments::commands::leave_tournament,
    tournaments::commands::remove_entrant,
    tournaments::commands::start_tournament,
    tournaments::commands::finish_tournament,
    tournaments::commands::abort_tournament,
    tournaments::commands::rule_on_table,
    tournaments::export::export_tournament,
    matches::reads::get_timeline,
    analytics::reviews::get_review,
    accounts::players::create_player,
    accounts::players::get_me,
    accounts::players::rename_me,
    accounts::players::erase_me,
    accounts::players::get_player,
    accounts::players::amend_player,
    accounts::tokens::create_token,
    accounts::tokens::list_tokens,
    accounts::tokens::revoke_token,
    accounts::blocks::list_blocks,
    accounts::blocks::block_player,
    accounts::blocks::unblock_player,
    apps::activity::list_activity,
    apps::activity::stream_activity,
    apps::users::put_user,
    apps::users::get_user,
    apps::users::erase_user,
    apps::users::create_user_token,
    apps::webhooks::create_webhook,
    apps::webhooks::list_webhooks,
    apps::webhooks::get_webhook,
    apps::webhooks::amend_webhook,
    apps::webhooks::remove_webhook,
    apps::webhooks::rotate_webhook_secret,
    apps::operator::create_app,
    apps::operator::list_apps,
    apps::operator::amend_app,
    apps::operator::replace_app_token,
    analytics::careers::get_rating_history,
    analytics::careers::get_records,
    catalogue::list_games,
    catalogue::get_game,
    catalogue::get_rules,
    audit::exports::export_match,
    audit::exports::verify_export,
    audit::exports::list_keys,
    audit::exports::get_receipt,
    audit::ledger::get_checkpoint,
    audit::ledger::list_leaves,
    audit::ledger::prove_inclusion,
    audit::ledger::prove_consistency,
    audit::audit_log::read_audit_log,
    audit::bulk::export_matches,
    analytics::statistics::get_stats,
    analytics::statistics::get_leaderboard,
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
    let Some(allowed) = parameters::allowed(request.match_info().as_str()) else {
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
