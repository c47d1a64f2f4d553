//! The routes. Registering one here also puts it in the OpenAPI document.

mod analytics;
mod audit;
mod catalogue;
mod commands;
mod csv;
mod matches;
mod players;
mod probes;
mod site;
mod stream;

use actix_web::http::header;
use actix_web::{HttpRequest, HttpResponse};
pub(super) use site::swagger_ui;
use utoipa_actix_web::service_config::ServiceConfig;

use super::State;
use super::problem::{Code, Problem};

/// Paths are tried in this order, so the busiest come first.
pub(super) fn register(routes: &mut ServiceConfig<'_>) {
    routes
        .service(commands::play_move)
        .service(matches::get_match)
        .service(stream::stream_events)
        .service(matches::list_events)
        .service(matches::list_matches)
        .service(commands::create_match)
        .service(commands::join_match)
        .service(commands::leave_match)
        .service(commands::resign_match)
        .service(commands::abort_match)
        .service(commands::fork_match)
        .service(matches::get_timeline)
        .service(players::create_player)
        .service(players::get_me)
        .service(players::rename_me)
        .service(players::erase_me)
        .service(players::rotate_token)
        .service(players::get_player)
        .service(catalogue::list_games)
        .service(catalogue::get_game)
        .service(catalogue::get_rules)
        .service(audit::export_match)
        .service(audit::verify_export)
        .service(audit::list_keys)
        .service(analytics::export_matches)
        .service(analytics::get_stats)
        .service(analytics::get_leaderboard)
        .service(probes::get_health)
        .service(probes::get_readiness)
        .service(probes::get_metrics)
        .service(site::get_web_table)
        .service(site::get_asset)
        .service(site::get_docs)
        .service(site::get_openapi);
}

/// Answers a request that no route takes.
pub(super) async fn unknown(state: State, request: HttpRequest) -> HttpResponse {
    let Some(allowed) = state.spec.methods(request.path()) else {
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
