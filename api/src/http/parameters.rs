//! Refusing a query parameter that a route does not declare.

use std::sync::LazyLock;

use actix_web::dev::{ResourceDef, ServiceRequest};
use actix_web::http::Method;
use kharman_domain::app::Error;
use kharman_domain::json::Invalid;
use kharman_domain::player::Caller;
use utoipa::openapi::RefOr;
use utoipa::openapi::path::{HttpMethod, ParameterIn};

use super::problem::Problem;
use super::routes;

/// The operations that were released ignoring unknown parameters, and so refuse one only when
/// asked to. Nothing is ever added here.
const LENIENT: &str = "\
    abort_match create_match create_player erase_me export_match export_matches fork_match \
    get_asset get_docs get_game get_health get_leaderboard get_match get_me get_metrics \
    get_openapi get_player get_readiness get_rules get_stats get_timeline get_web_table join_match \
    leave_match list_events list_games list_keys list_matches play_move rename_me resign_match \
    rotate_token stream_events verify_export";

/// What a route declares in the OpenAPI document.
pub(super) struct Declaration {
    methods: Vec<HttpMethod>,
    path: ResourceDef,
    parameters: Vec<String>,
    needs_token: bool,
    is_lenient: bool,
}

impl Declaration {
    pub(super) fn of<Route: utoipa::Path>(_: &Route) -> Self {
        let operation = Route::operation();
        let in_query = operation.parameters.into_iter().flatten().filter_map(|it| match it {
            RefOr::T(it) if it.parameter_in == ParameterIn::Query => Some(it.name),
            _ => None,
        });
        Self {
            methods: Route::methods(),
            path: ResourceDef::new(Route::path()),
            parameters: in_query.collect(),
            needs_token: operation.security.is_some(),
            is_lenient: LENIENT.split(' ').any(|it| Some(it) == operation.operation_id.as_deref()),
        }
    }

    fn takes(&self, request: &ServiceRequest) -> bool {
        let method = match *request.method() {
            Method::GET => HttpMethod::Get,
            Method::POST => HttpMethod::Post,
            Method::PUT => HttpMethod::Put,
            Method::PATCH => HttpMethod::Patch,
            Method::DELETE => HttpMethod::Delete,
            _ => return false,
        };
        self.methods.contains(&method) && self.path.is_match(request.match_info().as_str())
    }
}

/// Refuses an unknown parameter, unless the route is lenient and the caller content with that.
pub(super) fn check(request: &ServiceRequest, caller: Caller) -> Result<(), Problem> {
    static ROUTES: LazyLock<Vec<Declaration>> = LazyLock::new(routes::declarations);

    let query = request.query_string();
    if !query.is_empty()
        && let Some(route) = ROUTES.iter().find(|route| route.takes(request))
        && (!route.is_lenient || prefers_strict(request))
        && let Some((name, _)) = form_urlencoded::parse(query.as_bytes())
            .find(|(name, _)| route.parameters.iter().all(|known| known != name))
    {
        if route.needs_token && caller == Caller::Stranger {
            return Err(Error::Unauthorized.into());
        }
        let known = if route.parameters.is_empty() { "none" } else { &route.parameters.join(", ") };
        let reason = format!("unknown query parameter; this route takes {known}");
        return Err(Invalid::new(name, reason).into());
    }
    Ok(())
}

/// Whether the request has `Prefer: handling=strict`. As RFC 7240 says, the first mention counts.
fn prefers_strict(request: &ServiceRequest) -> bool {
    let lists =
        request.headers().get_all("prefer").filter_map(|it| str::from_utf8(it.as_ref()).ok());
    let preferences = lists.flat_map(|list| list.split(','));
    let mut pairs = preferences.filter_map(|it| it.split(';').next()?.split_once('='));
    let handling = pairs.find(|(name, _)| name.trim().eq_ignore_ascii_case("handling"));
    handling.is_some_and(|(_, value)| value.trim().trim_matches('"').eq_ignore_ascii_case("strict"))
}
