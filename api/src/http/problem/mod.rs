//! Errors as RFC 9457 problems.

mod code;

use std::fmt;

use actix_web::http::{StatusCode, header};
use actix_web::{HttpResponse, ResponseError};
use kharman_domain::app::{Error, ErrorKind};
use kharman_domain::game::Language;
use kharman_domain::json::Invalid;
use kharman_domain::matches::{PreviewError, Rejection, Seq};
use serde::Serialize;
use utoipa::ToSchema;

pub(crate) use self::code::Code;

/// A detail may quote the request, which must not make it as long as the request.
const MAX_CHARS: usize = 1500;

/// A refusal, on its way to the client.
#[derive(Debug)]
pub(crate) struct Problem {
    pub(crate) code: Code,
    document: Box<Document>,
    /// The detail in Persian, if there is more to say than the code does.
    persian: Option<String>,
    /// What failed, if the server did.
    pub(crate) cause: Option<ErrorKind>,
    retry_after: u32,
}

/// Why a request was refused (RFC 9457). Act on `code`, and show `detail`.
#[derive(Debug, Clone, Default, Serialize, ToSchema)]
#[schema(as = Problem)]
pub(crate) struct Document {
    /// Always `about:blank`: `code` tells problems apart.
    r#type: &'static str,
    /// The name of the HTTP status.
    title: &'static str,
    /// The HTTP status.
    status: u16,
    /// The OpenAPI document lists [`Code::ALL`] here.
    code: &'static str,
    /// What is wrong and what to do, in English, or in Persian if `Accept-Language` prefers it.
    detail: String,
    /// The field, parameter or header at fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    field: Option<String>,
    /// The id of the rule that an illegal move breaks.
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<&'static str>,
    /// The match's last event, for `stale_seq`.
    #[serde(skip_serializing_if = "Option::is_none")]
    seq: Option<Seq>,
    /// The cursor that skips a damaged match in the bulk export.
    #[serde(skip_serializing_if = "Option::is_none")]
    cursor: Option<String>,
    /// What failed, for some `unavailable`: `database`, `queue_full`, `contention`, `backlog`,
    /// `internal`, or `damaged_match`, for which a retry is of no use.
    /// Later versions may add to these.
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<&'static str>,
}

impl Problem {
    pub(crate) fn new(code: Code, detail: impl fmt::Display) -> Self {
        let document = Document {
            r#type: "about:blank",
            title: code.status().canonical_reason().unwrap_or_default(),
            status: code.status().as_u16(),
            code: code.as_str(),
            detail: detail.to_string().chars().take(MAX_CHARS).collect(),
            ..Document::default()
        };
        Self { code, document: document.into(), persian: None, cause: None, retry_after: 1 }
    }

    /// Says how many seconds to wait, for a 429 or 503.
    pub(crate) fn retry_after(self, seconds: u32) -> Self {
        Self { retry_after: seconds, ..self }
    }

    /// The problem as it is sent.
    pub(crate) fn document(&self, language: Language) -> Document {
        let (english, meaning) = (&self.document.detail, self.code.persian());
        let detail = match &self.persian {
            _ if language != Language::Fa => english.clone(),
            Some(detail) => detail.clone(),
            None if self.code.is_broad() => with_english(meaning, english),
            None => meaning.to_owned(),
        };
        Document { detail, cause: self.cause.map(ErrorKind::as_str), ..*self.document.clone() }
    }
}

/// Persian, with English in brackets. The marks keep that from changing the direction of the rest.
fn with_english(persian: &str, english: impl fmt::Display) -> String {
    format!("{persian} (\u{2066}{english}\u{2069})")
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.code.as_str())
    }
}

impl std::error::Error for Problem {}

impl ResponseError for Problem {
    fn status_code(&self) -> StatusCode {
        self.code.status()
    }

    fn error_response(&self) -> HttpResponse {
        let mut response = HttpResponse::build(self.code.status());
        if matches!(self.code, Code::RateLimited | Code::Unavailable) {
            response.insert_header((header::RETRY_AFTER, self.retry_after));
        } else if self.code == Code::Unauthorized {
            response.insert_header((header::WWW_AUTHENTICATE, "Bearer"));
        }
        response.content_type("application/problem+json").json(self.document(Language::En))
    }
}

impl From<Invalid> for Problem {
    fn from(invalid: Invalid) -> Self {
        let field = (!invalid.field.is_empty()).then(|| invalid.field.chars().take(200).collect());
        let mut problem = Self::new(Code::InvalidRequest, invalid);
        problem.document.field = field;
        problem
    }
}

impl From<Rejection> for Problem {
    fn from(rejection: Rejection) -> Self {
        Error::from(rejection).into()
    }
}

impl From<PreviewError> for Problem {
    fn from(error: PreviewError) -> Self {
        let mut problem = Self::from(error.rejection);
        let of_the_move = error.index.map(|index| format!("moves[{index}]"));
        problem.document.field = problem.document.field.take().or(of_the_move);
        problem
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        let (kind, code) = (error.kind(), Code::of(error.kind()));
        // What the database or the system said is for the log alone.
        let mut problem = match error {
            Error::Rejected(Rejection::Invalid(invalid)) => return invalid.into(),
            Error::Rejected(Rejection::Illegal(ref refusal)) => Self::new(code, &refusal.reason),
            Error::Unavailable(_) => {
                Self::new(code, "the database is unavailable; retry, with the same Idempotency-Key")
            }
            Error::Internal(_) => Self::new(code, "this node has failed; retry"),
            _ => Self::new(code, &error),
        };
        problem.cause = (code == Code::Unavailable).then_some(kind);
        if problem.cause.is_some() && !matches!(error, Error::ReviewFailed(_)) {
            tracing::error!(cause = kind.as_str(), %error, "a request failed");
        }
        let seconds = |seconds: u64| seconds.try_into().unwrap_or(u32::MAX);
        match error {
            Error::Rejected(Rejection::Illegal(refusal)) => {
                problem.persian = Some(refusal.reason_in(Language::Fa).into());
                problem.document.rule = Some(refusal.rule);
            }
            Error::Rejected(Rejection::Stale(seq)) => problem.document.seq = Some(seq),
            Error::Unreadable(_, place) => problem.document.cursor = Some(place.0.to_string()),
            // These codes' own Persian speaks of matches.
            Error::Tournament(_) if code.status() == StatusCode::CONFLICT => {
                problem.persian = Some(with_english("وضع تورنمنت اجازهٔ این کار را نمی‌دهد", error));
            }
            Error::KeepsFailingToJoin(wait) => problem.retry_after = seconds(wait.as_secs() + 1),
            Error::ReviewFailed(wait) => problem.retry_after = seconds(wait.as_secs()),
            _ if code == Code::RateLimited => problem.retry_after = 10,
            _ => {}
        }
        problem
    }
}
