//! The codes by which clients tell problems apart.

use actix_web::http::StatusCode;
use kharman_domain::app::ErrorKind;

macro_rules! codes {
    ($($name:ident $(for $kind:ident)? = $code:literal, $status:ident, $meaning:literal;)+) => {
        /// The stable name of a problem.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Code {
            $($name,)+
        }

        impl Code {
            pub(crate) const ALL: &[Self] = &[$(Self::$name),+];

            /// Every kind that no code is for is a failure of the server's.
            pub(super) const fn of(kind: ErrorKind) -> Self {
                match kind {
                    $($(ErrorKind::$kind => Self::$name,)?)+
                    _ => Self::Unavailable,
                }
            }

            pub(crate) const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$name => $code,)+
                }
            }

            pub(crate) const fn status(self) -> StatusCode {
                match self {
                    $(Self::$name => StatusCode::$status,)+
                }
            }

            /// The code and what it means, as the OpenAPI document says it.
            pub(crate) const fn explained(self) -> &'static str {
                match self {
                    $(Self::$name => concat!("`", $code, "`: ", $meaning, "."),)+
                }
            }
        }
    };
}

codes! {
    RateLimited for OverLimit = "rate_limited", TOO_MANY_REQUESTS, "wait for `Retry-After`";
    Unauthorized for Unauthorized = "unauthorized", UNAUTHORIZED,
        "the token is missing or not valid";
    PayloadTooLarge = "payload_too_large", PAYLOAD_TOO_LARGE, "the body is over the limit";
    RequestTimeout = "request_timeout", REQUEST_TIMEOUT, "the body came too slowly";
    UnsupportedMediaType = "unsupported_media_type", UNSUPPORTED_MEDIA_TYPE,
        "the body is not plain `application/json`";
    MalformedJson = "malformed_json", BAD_REQUEST, "the body is not JSON";
    InvalidRequest for Invalid = "invalid_request", UNPROCESSABLE_ENTITY,
        "a value is not acceptable; see `field`";
    IdempotencyKeyReused for KeyReused = "idempotency_key_reused", UNPROCESSABLE_ENTITY,
        "the key served another request";
    NotFound for NotFound = "not_found", NOT_FOUND, "it does not exist, or is hidden from you";
    MethodNotAllowed = "method_not_allowed", METHOD_NOT_ALLOWED, "see the `Allow` header";
    NotAcceptable = "not_acceptable", NOT_ACCEPTABLE, "allow `gzip` or `identity`";
    NotYourSeat for NotYourSeat = "not_your_seat", FORBIDDEN, "you do not hold that seat";
    Forbidden for Forbidden = "forbidden", FORBIDDEN, "your token does not allow this";
    MatchNotPlaying for NotPlaying = "match_not_playing", CONFLICT,
        "it has not started, or is over";
    MatchNotOpen for NotOpen = "match_not_open", CONFLICT, "it has started";
    MatchFull for Full = "match_full", CONFLICT, "no seat is free for you";
    MatchNotOver for NotOver = "match_not_over", CONFLICT, "it is open or in play";
    MatchNotFinished for NotFinished = "match_not_finished", CONFLICT, "it has no result";
    StaleSeq for Stale = "stale_seq", CONFLICT, "your seat has had a new decision; see `seq`";
    NotYourTurn for NotYourTurn = "not_your_turn", CONFLICT, "your seat is not to move";
    IllegalMove for Illegal = "illegal_move", UNPROCESSABLE_ENTITY,
        "the move breaks the rule in `rule`";
    Unavailable = "unavailable", SERVICE_UNAVAILABLE, "retry after `Retry-After`";
}

impl Code {
    /// What the code means, for a problem that has no Persian of its own.
    pub(super) const fn persian(self) -> &'static str {
        match self {
            Self::RateLimited => "از سهم خود گذشته‌اید؛ کمی بعد دوباره امتحان کنید",
            Self::Unauthorized => "توکن فرستاده نشده یا معتبر نیست",
            Self::PayloadTooLarge => "بدنهٔ درخواست از حد مجاز بزرگ‌تر است",
            Self::RequestTimeout => "بدنهٔ درخواست بیش از حد کند رسید",
            Self::UnsupportedMediaType => "بدنهٔ درخواست باید application/json ساده باشد",
            Self::MalformedJson => "بدنهٔ درخواست JSON درستی نیست",
            Self::InvalidRequest => "مقداری در درخواست پذیرفتنی نیست",
            Self::IdempotencyKeyReused => {
                "این Idempotency-Key برای درخواست دیگری به کار رفته است؛ کلیدی تازه بفرستید"
            }
            Self::NotFound => "چنین چیزی نیست، یا از شما پنهان است",
            Self::MethodNotAllowed => "این مسیر این متد را نمی‌پذیرد؛ سرآیند Allow را ببینید",
            Self::NotAcceptable => "سرآیند Accept-Encoding باید gzip یا identity را بپذیرد",
            Self::NotYourSeat => "این صندلی مال شما نیست",
            Self::Forbidden => "اجازهٔ این کار را ندارید",
            Self::MatchNotPlaying => "مسابقه هنوز آغاز نشده یا تمام شده است",
            Self::MatchNotOpen => "مسابقه آغاز شده است؛ اکنون فقط می‌توانید تسلیم شوید",
            Self::MatchFull => "صندلی خالی برای شما نیست؛ به مسابقهٔ دیگری بپیوندید",
            Self::MatchNotOver => "مسابقه هنوز تمام نشده است",
            Self::MatchNotFinished => "این کار فقط برای مسابقه‌ای است که به نتیجه رسیده باشد",
            Self::StaleSeq => "میز از آخرین باری که دیدید عوض شده است؛ مسابقه را دوباره بخوانید",
            Self::NotYourTurn => "نوبت شما نیست",
            Self::IllegalMove => "این حرکت خلاف قانون بازی است",
            Self::Unavailable => "سرور اکنون نمی‌تواند پاسخ دهد",
        }
    }

    /// Whether the code has so many causes that its meaning alone does not say what to mend.
    pub(super) const fn is_broad(self) -> bool {
        matches!(
            self,
            Self::MalformedJson
                | Self::InvalidRequest
                | Self::Forbidden
                | Self::RateLimited
                | Self::Unavailable
        )
    }
}
