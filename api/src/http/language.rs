//! The language that a request asks for: by `lang` for words, and by its header for problems.

use actix_web::HttpRequest;
use actix_web::body::BoxBody;
use actix_web::dev::ServiceResponse;
use actix_web::http::header::{self, AcceptLanguage, Header, HeaderValue, Quality};
use kharman_domain::game::Language;
use serde::Deserialize;
use utoipa::IntoParams;
use validator::Validate;

use super::problem::Problem;
use super::reply::to_json;

#[derive(Deserialize, Validate, IntoParams)]
pub(crate) struct Words {
    /// Add words in this language: `text` to each event, and `text` and `move_texts` to each match.
    #[param(inline)]
    pub(crate) lang: Option<Language>,
}

/// Puts a problem into Persian if `Accept-Language` prefers that. Other answers pass unchanged.
pub(super) fn translate(mut response: ServiceResponse) -> ServiceResponse {
    let problem = response.response().error().and_then(actix_web::Error::as_error::<Problem>);
    let Some(problem) = problem else { return response };
    let language = preferred(response.request());
    let persian = (language == Language::Fa).then(|| to_json(&problem.document(language)));
    let headers = response.headers_mut();
    headers.append(header::VARY, HeaderValue::from_static("Accept-Language"));
    let Some(body) = persian else { return response };
    headers.insert(header::CONTENT_LANGUAGE, HeaderValue::from_static("fa"));
    headers.remove(header::CONTENT_ENCODING);
    response.map_body(|_, _| BoxBody::new(body))
}

/// The language that the request ranks highest. A header that cannot be read asks for none.
pub(super) fn preferred(request: &HttpRequest) -> Language {
    let Ok(mut accepted) = AcceptLanguage::parse(request) else { return Language::En };
    accepted.retain(|it| it.quality > Quality::ZERO);
    let known = accepted.ranked().into_iter().find_map(|preference| {
        match preference.item().map(|tag| tag.primary_language().to_ascii_lowercase()).as_deref() {
            Some("fa") => Some(Language::Fa),
            Some("en") | None => Some(Language::En),
            Some(_) => None,
        }
    });
    known.unwrap_or_default()
}
