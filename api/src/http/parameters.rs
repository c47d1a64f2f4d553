//! Refusing a query parameter that a route does not declare, or that has no value.

use std::sync::LazyLock;

use actix_web::dev::ServiceRequest;
use actix_web::http::Method;
use kharman_domain::app::Error;
use kharman_domain::json::Invalid;
use kharman_domain::player::Caller;
use utoipa::openapi::RefOr;
use utoipa::openapi::path::{HttpMethod, ParameterIn};

use super::problem::Problem;
use super::routes;

/// What a route declares in the OpenAPI document.
pub(crate) struct Declaration {
    methods: Vec<HttpMethod>,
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
        Self {
            methods: Route::methods(),
            path: Route::path(),
            parameters: in_query.collect(),
            needs_token: operation.security.is_some(),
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
        let mut segments = request.match_info().as_str().split('/');
        let fits = |own: &str| segments.next().is_some_and(|it| it == own || own.starts_with('{'));
        self.methods.contains(&method)
            && self.path.split('/').all(fits)
            && segments.next().is_none()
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

/// Ignoring a misspelt name or an unset variable would answer another question than was asked.
pub(crate) fn check(request: &ServiceRequest, caller: Caller) -> Result<(), Problem> {
    static ROUTES: LazyLock<Vec<Declaration>> = LazyLock::new(routes::declarations);

    if !request.query_string().is_empty()
        && request.match_info().as_str().starts_with("/v1/")
        && let Some(route) = ROUTES.iter().find(|route| route.takes(request))
        && let Some(fault) = route.first_fault(request.query_string())
    {
        if route.needs_token && caller == Caller::Stranger {
            return Err(Error::Unauthorized.into());
        }
        return Err(fault.into());
    }
    Ok(())
}
