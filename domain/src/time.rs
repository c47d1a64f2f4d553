//! Time as a value. The domain is told what time it is, and never looks.

use std::fmt;
use std::ops::Add;
use std::str::FromStr;
use std::time::Duration;

use chrono::{DateTime, NaiveDate, SecondsFormat, Utc};
use utoipa::openapi::{KnownFormat, ObjectBuilder, RefOr, Schema, SchemaFormat, Type};
use utoipa::{PartialSchema, ToSchema};

use crate::bytes::serde_as_text;

/// A moment, to the millisecond. It has one spelling, because that spelling is hashed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Timestamp(i64);

impl Timestamp {
    /// The moment this long after the start of 1970.
    pub const fn from_millis(millis: i64) -> Self {
        Self(millis)
    }

    /// The time since the start of 1970.
    pub const fn millis(self) -> i64 {
        self.0
    }

    /// How long after `earlier` this is; nothing if it is before.
    pub(crate) fn since(self, earlier: Self) -> Duration {
        Duration::from_millis(self.0.saturating_sub(earlier.0).try_into().unwrap_or(0))
    }

    /// The first moment that is not before an RFC 3339 time, which may be finer than a millisecond.
    pub fn not_before(text: &str) -> Result<Self, NotATimestamp> {
        let moment = DateTime::parse_from_rfc3339(text).map_err(|_| NotATimestamp)?;
        let is_between = moment.timestamp_subsec_nanos() % 1_000_000 > 0;
        Ok(Self(moment.timestamp_millis() + i64::from(is_between)))
    }

    /// The last moment that is not after an RFC 3339 time.
    pub fn not_after(text: &str) -> Result<Self, NotATimestamp> {
        DateTime::parse_from_rfc3339(text).map(|it| it.to_utc().into()).map_err(|_| NotATimestamp)
    }

    pub(crate) fn day(self) -> Day {
        Day(DateTime::from_timestamp_millis(self.0).unwrap_or_default().date_naive())
    }

    /// Reads RFC 3339 as other tools write it: in any zone, with any number of decimals, and with
    /// an offset that may be `+0330` or `+03`. Nothing is rounded.
    pub(crate) fn from_any_spelling(text: &str) -> Result<Self, NotAnInstant> {
        const TO_SECONDS: usize = "2030-01-31T12:00:00".len();
        let rest = text.get(TO_SECONDS..).filter(|_| text.is_ascii());
        let rest = rest.ok_or(NotAnInstant::Malformed)?;
        let zone = rest.trim_start_matches(|it: char| it == '.' || it.is_ascii_digit());
        let (local, decimals) =
            (&text[..text.len() - zone.len()], &rest[..rest.len() - zone.len()]);
        let moment = match zone.len() {
            0 => DateTime::parse_from_rfc3339(&format!("{text}Z")),
            3 => DateTime::parse_from_rfc3339(&format!("{text}:00")),
            5 => DateTime::parse_from_rfc3339(&format!("{local}{}:{}", &zone[..3], &zone[3..])),
            _ => DateTime::parse_from_rfc3339(text),
        };
        // A leap second would be counted as the second after it.
        let moment = moment.ok().filter(|it| it.timestamp_subsec_millis() < 1000);
        let moment = moment.ok_or(NotAnInstant::Malformed)?;
        if zone.is_empty() {
            Err(NotAnInstant::NoZone)
        } else if decimals.bytes().skip(".000".len()).any(|digit| digit != b'0') {
            Err(NotAnInstant::TooFine)
        } else {
            Ok(moment.to_utc().into())
        }
    }
}

/// Text that names no [`Timestamp`], however it is read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub(crate) enum NotAnInstant {
    /// It could be any of several moments.
    #[error("the time has no time zone; if it is in UTC, end it with Z")]
    NoZone,
    /// It lies between two milliseconds.
    #[error("the time is not a whole millisecond")]
    TooFine,
    /// It is no time at all.
    #[error("{NotATimestamp}")]
    Malformed,
}

impl From<DateTime<Utc>> for Timestamp {
    fn from(moment: DateTime<Utc>) -> Self {
        Self(moment.timestamp_millis())
    }
}

impl Add<Duration> for Timestamp {
    type Output = Self;

    fn add(self, duration: Duration) -> Self {
        Self(self.0.saturating_add(duration.as_millis().try_into().unwrap_or(i64::MAX)))
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let moment = DateTime::from_timestamp_millis(self.0).unwrap_or_default();
        f.write_str(&moment.to_rfc3339_opts(SecondsFormat::Millis, true))
    }
}

/// Text that is not a [`Timestamp`] in its one spelling.
#[derive(Debug, Clone, Copy, thiserror::Error)]
#[error("expected a time such as 2030-01-31T12:00:00.000Z")]
pub struct NotATimestamp;

impl FromStr for Timestamp {
    type Err = NotATimestamp;

    fn from_str(text: &str) -> Result<Self, NotATimestamp> {
        let moment = DateTime::parse_from_rfc3339(text).map(|moment| Self::from(moment.to_utc()));
        moment.ok().filter(|moment| moment.to_string() == text).ok_or(NotATimestamp)
    }
}

serde_as_text!(Timestamp);

impl PartialSchema for Timestamp {
    fn schema() -> RefOr<Schema> {
        ObjectBuilder::new()
            .schema_type(Type::String)
            .format(Some(SchemaFormat::KnownFormat(KnownFormat::DateTime)))
            .description(Some("RFC 3339, in UTC, with milliseconds."))
            .examples(["2030-01-31T12:00:00.000Z"])
            .into()
    }
}

impl ToSchema for Timestamp {}

/// A date in UTC.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Day(NaiveDate);

impl fmt::Display for Day {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Text that is not a [`Day`].
#[derive(Debug, Clone, Copy, thiserror::Error)]
#[error("expected a date such as 2030-01-31")]
pub struct NotADay;

impl FromStr for Day {
    type Err = NotADay;

    /// Takes only years of four digits, so that days are in the order of their text.
    fn from_str(text: &str) -> Result<Self, NotADay> {
        let day = text.parse().ok().map(Self).filter(|_| text.len() == "2030-01-31".len());
        day.filter(|day| day.to_string() == text).ok_or(NotADay)
    }
}

serde_as_text!(Day);
