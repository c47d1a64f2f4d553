//! Errors as RFC 9457 problems.

mod code;

use std::borrow::Cow;
use std::fmt;

use actix_web::http::{StatusCode, header};
use actix_web::{HttpResponse, ResponseError};
use kharman_domain::app::{Error, ErrorKind, Place};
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
    code: Code,
    detail: String,
    /// The detail in Persian, if there is more to say than the code does.
    persian: Option<Box<str>>,
    field: Option<String>,
    rule: Option<&'static str>,
    seq: Option<Seq>,
    cursor: Option<Place>,
    cause: Option<ErrorKind>,
    retry_after: u32,
}

/// Why a request was refused (RFC 9457). Act on `code`, and show `detail`.
#[derive(Serialize, ToSchema)]
#[schema(as = Problem)]
pub(crate) struct Document<'a> {
    /// Always `about:blank`: `code` tells problems apart.
    r#type: &'a str,
    /// The name of the HTTP status.
    title: &'a str,
    /// The HTTP status.
    status: u16,
    /// The OpenAPI document lists [`Code::ALL`] here.
    code: &'a str,
    /// What is wrong and what to do, in English, or in Persian if `Accept-Language` prefers it.
    #[schema(value_type = String)]
    detail: Cow<'a, str>,
    /// The field, parameter or header at fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    field: Option<&'a str>,
    /// The id of the rule that an illegal move breaks.
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<&'a str>,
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
    cause: Option<&'a str>,
}

impl Problem {
    pub(crate) fn new(code: Code, detail: impl fmt::Display) -> Self {
        let detail = detail.to_string().chars().take(MAX_CHARS).collect();
        Self {
            code,
            detail,
            persian: None,
            field: None,
            rule: None,
            seq: None,
            cursor: None,
            cause: None,
            retry_after: 1,
        }
    }

    /// Says how many seconds to wait, for a 429 or 503.
    pub(crate) fn retry_after(self, seconds: u32) -> Self {
        Self { retry_after: seconds, ..self }
    }

    pub(crate) const fn code(&self) -> Code {
        self.code
    }

    fn detail_in(&self, language: Language) -> Cow<'_, str> {
        let meaning = self.code.persian();
        match &self.persian {
            _ if language != Language::Fa => Cow::Borrowed(&self.detail),
            Some(detail) => Cow::Borrowed(detail),
            None if self.code.is_broad() => with_english(meaning, &self.detail).into(),
            None => meaning.into(),
        }
    }

    /// The problem as it is sent.
    pub(crate) fn document(&self, language: Language) -> Document<'_> {
        let status = self.code.status();
        Document {
            r#type: "about:blank",
            title: status.canonical_reason().unwrap_or_default(),
            status: status.as_u16(),
            code: self.code.as_str(),
            detail: self.detail_in(language),
            field: self.field.as_deref(),
            rule: self.rule,
            seq: self.seq,
            cursor: self.cursor.map(|place| place.0.to_string()),
            cause: self.cause.map(ErrorKind::as_str),
        }
    }

    /// What failed, if the server did.
    pub(crate) const fn cause(&self) -> Option<ErrorKind> {
        self.cause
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
        Self { field, ..Self::new(Code::InvalidRequest, invalid) }
    }
}

impl From<Rejection> for Problem {
    fn from(rejection: Rejection) -> Self {
        Error::from(rejection).into()
    }
}

impl From<PreviewError> for Problem {
    fn from(error: PreviewError) -> Self {
        let problem = Self::from(error.rejection);
        let field = error.index.map(|index| format!("moves[{index}]"));
        Self { field: problem.field.or(field), ..problem }
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        let kind = error.kind();
        let code = Code::of(kind);
        match error {
            Error::Rejected(Rejection::Invalid(invalid)) => invalid.into(),
            Error::Rejected(Rejection::Illegal(refusal)) => {
                let persian = Some(refusal.reason_in(Language::Fa).into());
                Self { rule: Some(refusal.rule), persian, ..Self::new(code, refusal.reason) }
            }
            Error::Rejected(Rejection::Stale(seq)) => {
                Self { seq: Some(seq), ..Self::new(code, error) }
            }
            // These codes' own Persian speaks of matches.
            Error::Tournament(_) if code.status() == StatusCode::CONFLICT => {
                let persian = with_english("وضع تورنمنت اجازهٔ این کار را نمی‌دهد", &error);
                Self { persian: Some(persian.into()), ..Self::new(code, error) }
            }
            Error::KeepsFailingToJoin(wait) => Self::new(code, error)
                .retry_after((wait.as_secs() + 1).try_into().unwrap_or(u32::MAX)),
            Error::Unreadable(_, place) => Self { cursor: Some(place), ..Self::failure(&error) },
            Error::ReviewFailed(wait) => Self { cause: Some(kind), ..Self::new(code, error) }
                .retry_after(wait.as_secs().try_into().unwrap_or(u32::MAX)),
            _ if code == Code::RateLimited => Self::new(code, error).retry_after(10),
            _ if code == Code::Unavailable => Self::failure(&error),
            _ => Self::new(code, error),
        }
    }
}

impl Problem {
    /// A failure of the server's. What the database or the system said is for the log alone.
    fn failure(error: &Error) -> Self {
        let cause = error.kind();
        let problem = match cause {
            ErrorKind::Database => {
                let advice = "the database is unavailable; retry, with the same Idempotency-Key";
                Self::new(Code::Unavailable, advice)
            }
            ErrorKind::Internal => Self::new(Code::Unavailable, "this node has failed; retry"),
            _ => Self::new(Code::Unavailable, error),
        };
        tracing::error!(cause = cause.as_str(), %error, "a request failed");
        Self { cause: Some(cause), ..problem }
    }
}
