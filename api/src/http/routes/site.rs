//! The pages that are built into the binary: the web table and the API's docs.

use std::borrow::Cow;

use actix_web::http::header::{self, HeaderValue};
use actix_web::web::Bytes;
use actix_web::{HttpResponse, get};
use rust_embed::Embed;
use utoipa_swagger_ui::{Config, SwaggerUi};

use crate::http::problem::{Code, Problem};
use crate::http::reply::{JSON, Reply};
use crate::http::{Spec, State};

/// Nothing inline and nothing from elsewhere, so that a name can never become a script.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types worker";

#[derive(Embed)]
#[folder = "web"]
struct Web;

/// Open the web table
#[utoipa::path(tag = "site", responses(
    (status = 200, description = "The page.", body = String, content_type = "text/html"),
))]
#[get("/")]
pub(super) async fn get_web_table(state: State) -> Reply {
    asset(&state, "index.html")
}

/// Fetch a script, style or picture of the web table
#[utoipa::path(
    tag = "site",
    params(("path" = String, Path, description = "The file's path.", example = "index.html")),
    responses(
        (status = 200, description = "The file.", body = String, content_type = "text/plain"),
        (status = 404, description = "`not_found`: there is no such file."),
    ),
)]
#[get("/assets/{path:.*}")]
pub(super) async fn get_asset(state: State) -> Reply {
    asset(&state, state.request.match_info().query("path"))
}

fn asset(state: &State, path: &str) -> Reply {
    let file =
        Web::get(path).ok_or_else(|| Problem::new(Code::NotFound, "there is no such file"))?;
    let media_type = match file.metadata.mimetype() {
        text if text.starts_with("text/") => format!("{text}; charset=utf-8"),
        other => other.to_owned(),
    };
    let body = match file.data {
        Cow::Borrowed(bytes) => Bytes::from_static(bytes),
        Cow::Owned(bytes) => bytes.into(),
    };
    let mut response = state.tagged(&media_type, body);
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("no-referrer"));
    Ok(response)
}

/// Browse this document
#[utoipa::path(tag = "site", responses(
    (status = 200, description = "The page, after the redirect.", body = String, content_type = "text/html"),
    (status = 308, description = "The page is at `/docs/`."),
))]
#[get("/docs")]
pub(super) async fn get_docs() -> HttpResponse {
    HttpResponse::PermanentRedirect().insert_header((header::LOCATION, "docs/")).finish()
}

/// Download this document
#[utoipa::path(tag = "site", responses((status = 200, description = "OpenAPI 3.1.", content_type = "application/json")))]
#[get("/openapi.json")]
pub(super) async fn get_openapi(state: State) -> Reply {
    let spec = Spec::get().map_err(|error| Problem::new(Code::Unavailable, error))?;
    Ok(state.tagged(JSON, spec.json.as_str()))
}

/// Download this document as OpenAPI 3.0
///
/// It is for tools that cannot read 3.1, and for OpenAPI Generator's Rust and C#.
#[utoipa::path(tag = "site", responses((status = 200, description = "OpenAPI 3.0.", content_type = "application/json")))]
#[get("/openapi-3.0.json")]
pub(super) async fn get_openapi_3_0(state: State) -> Reply {
    let json = Spec::get().and_then(Spec::json_3_0);
    Ok(state.tagged(JSON, json.map_err(|error| Problem::new(Code::Unavailable, error))?))
}

pub(in crate::http) fn swagger_ui() -> SwaggerUi {
    // By default the page would send the document to a validator on the internet.
    let config = Config::from("../openapi.json").validator_url("none").use_base_layout();
    SwaggerUi::new("/docs/{_:.*}").config(config)
}
