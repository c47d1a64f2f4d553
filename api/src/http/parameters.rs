//! What the routes declare, by which an unknown method or query parameter is refused.

use std::sync::LazyLock;

use actix_web::dev::ServiceRequest;
use actix_web::http::Method;
use kharman_domain::app::{Error, Session};
use kharman_domain::json::Invalid;
use utoipa::openapi::RefOr;
use utoipa::openapi::path::{HttpMethod, ParameterIn};

use super::problem::Problem;
use super::routes;

static ROUTES: LazyLock<Vec<Declaration>> = LazyLock::new(routes::declarations);

/// What a route declares in the OpenAPI document.
pub(crate) struct Declaration {
    method: Method,
    path: String,
    parameters: Vec<String>,
    needs_token: bool,
}

impl Declaration {
    pub(crate) fn of<Route: utoipa::Path>(_: &Route) -> Self {
        let operation = Route::operation();
        let in_query = operation.parameters.into_iter().flatten().filter_map(|it| match it {
            RefOr::T(it) if it.parameter_in == ParameterIn::Query => Some(it.name),
            _ => None,
        });
        let method = match Route::methods().first() {
            Some(HttpMethod::Post) => Method::POST,
            Some(HttpMethod::Put) => Method::PUT,
            Some(HttpMethod::Patch) => Method::PATCH,
            Some(HttpMethod::Delete) => Method::DELETE,
            _ => Method::GET,
        };
        Self {
            method,
            path: Route::path(),
            parameters: in_query.collect(),
            needs_token: operation.security.is_some(),
        }
    }

    fn has(&self, path: &str) -> bool {
        let mut segments = path.split('/');
        let fits = |own: &str| {
            segments.next().is_some_and(|it| it == own || (own.starts_with('{') && !it.is_empty()))
        };
        // The path of an asset goes on for any number of segments.
        self.path.split('/').all(fits)
            && (segments.next().is_none() || self.path.ends_with("path}"))
    }

    fn first_fault(&self, query: &str) -> Option<Invalid> {
        form_urlencoded::parse(query.as_bytes()).find_map(|(name, value)| {
            if self.parameters.iter().all(|known| *known != name) {
                let known = self.parameters.join(", ");
                let known = if known.is_empty() { "none" } else { &known };
                let reason = format!("unknown query parameter; this route takes {known}");
                return Some(Invalid::new(name, reason));
            }
            // A loop begins with an empty cursor, which means the start.
            let is_missing = value.is_empty() && name != "cursor";
            is_missing.then(|| Invalid::new(name, "it is empty; give a value or leave it out"))
        })
    }
}

/// The methods of a path as `Allow` lists them. Whatever takes GET takes HEAD, except a stream.
pub(crate) fn allowed(path: &str) -> Option<String> {
    let first = ROUTES.iter().find(|route| route.has(path))?;
    let routes = ROUTES.iter().filter(|route| route.path == first.path);
    let mut methods: Vec<_> = routes.map(|route| route.method.as_str()).collect();
    methods.sort_unstable();
    methods.extend((methods.contains(&"GET") && !path.ends_with("/stream")).then_some("HEAD"));
    Some(methods.join(", "))
}

/// Ignoring a misspelt name or an unset variable would answer another question than was asked.
pub(crate) fn check(request: &ServiceRequest, session: Session) -> Result<(), Problem> {
    let path = request.match_info().as_str();

    if !request.query_string().is_empty()
        && path.starts_with("/v1/")
        && let Some(route) =
            ROUTES.iter().find(|route| route.method == request.method() && route.has(path))
        && let Some(fault) = route.first_fault(request.query_string())
    {
        if route.needs_token && session.is_anonymous() {
            return Err(Error::Unauthorized.into());
        }
        return Err(fault.into());
    }
    Ok(())
}
