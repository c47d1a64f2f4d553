//! SQL with its parameters.
//!
//! Its text is made of constants, the migrations and ids, so no user's text can become SQL.

use std::borrow::Cow;
use std::fmt::Write;
use std::time::Duration;

use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt};
use kharman_domain::app::{Place, Pool, ProjectionId, SeekId, TableStage, WebhookId};
use kharman_domain::game::Seats;
use kharman_domain::matches::{MatchId, Seq, Status};
use kharman_domain::player::{AppId, PlayerId, TokenId};
use kharman_domain::registry::GameId;
use kharman_domain::time::Timestamp;
use kharman_domain::tournament::TournamentId;
use serde::Serialize;
use sqlx::{AssertSqlSafe, PgConnection};

use super::{Connection, Result, Row};

/// The most rows in one statement. Each length is prepared and cached by itself.
const ROWS: usize = 64;

/// A parameter. Even a null has a type, because PostgreSQL asks for one.
#[derive(Debug, Clone)]
pub(crate) enum Param {
    Int(Option<i64>),
    Real(Option<f64>),
    Text(Option<String>),
    Bytes(Option<Vec<u8>>),
}

impl Param {
    pub(crate) fn json(value: &impl Serialize) -> Result<Self> {
        Ok(serde_json::to_string(value).map_err(std::io::Error::from)?.into())
    }

    /// The value as PostgreSQL reads it in a script, which can have no parameters.
    pub(crate) fn literal(&self) -> String {
        match self {
            Self::Int(Some(number)) => number.to_string(),
            Self::Real(Some(number)) => number.to_string(),
            Self::Text(Some(text)) => {
                format!("convert_from(decode('{}', 'hex'), 'UTF8')", hex::encode(text))
            }
            Self::Bytes(Some(bytes)) => format!("decode('{}', 'hex')", hex::encode(bytes)),
            _ => "NULL".to_owned(),
        }
    }
}

/// One column of many rows, as a parameter for PostgreSQL.
#[derive(Debug, Clone)]
pub(crate) enum Array {
    Int(Vec<Option<i64>>),
    Text(Vec<Option<String>>),
    Bytes(Vec<Option<Vec<u8>>>),
}

/// The empty column of each type.
pub(crate) const INT: Array = Array::Int(Vec::new());
pub(crate) const TEXT: Array = Array::Text(Vec::new());
pub(crate) const BYTES: Array = Array::Bytes(Vec::new());

impl Array {
    pub(crate) fn push(&mut self, value: Param) {
        match (self, value) {
            (Self::Int(column), Param::Int(value)) => column.push(value),
            (Self::Text(column), Param::Text(value)) => column.push(value),
            (Self::Bytes(column), Param::Bytes(value)) => column.push(value),
            (_, value) => debug_assert!(false, "{value:?} is not of its column's type"),
        }
    }
}

/// Makes parameters of these types, and of options of them.
macro_rules! params_from {
    ($($($source:ty),+ => $kind:ident(|$value:ident| $stored:expr);)+) => {$($(
        impl From<$source> for Param {
            fn from(value: $source) -> Self {
                Some(value).into()
            }
        }

        impl From<Option<$source>> for Param {
            fn from(value: Option<$source>) -> Self {
                Self::$kind(value.map(|$value| $stored))
            }
        }
    )+)+};
}

params_from! {
    i64 => Int(|number| number);
    bool, u8, u16, u32, Seq => Int(|number| number.into());
    usize, u64 => Int(|count| count.try_into().unwrap_or(i64::MAX));
    Duration => Int(|time| time.as_millis().try_into().unwrap_or(i64::MAX));
    Place => Int(|place| place.0);
    Seats => Int(|seats| seats.bits().into());
    Timestamp => Int(|time| time.millis());
    f64 => Real(|number| number);
    String => Text(|text| text);
    &str => Text(|text| text.into());
    MatchId, PlayerId, GameId, TournamentId, TokenId, SeekId, Pool, AppId, WebhookId => Text(|id| id.to_string());
    Status => Text(|status| status.as_str().into());
    ProjectionId, TableStage => Text(|name| <&str>::from(name).into());
    Vec<u8> => Bytes(|bytes| bytes);
    &[u8; 32] => Bytes(|bytes| bytes.into());
}

/// An array of [`Param`]s from values of different types.
macro_rules! params {
    ($($value:expr),* $(,)?) => {
        [$($crate::sql::db::Param::from($value)),*]
    };
}

pub(crate) use params;

/// SQL with its parameters, which it calls `$1`, `$2` and so on. It may have no other `$`.
#[derive(Debug)]
pub(crate) struct Statement {
    pub(super) text: Cow<'static, str>,
    pub(super) params: Vec<Param>,
    /// Further parameters on PostgreSQL.
    arrays: Vec<Array>,
    /// A script may hold many statements, and has no parameters.
    pub(super) is_script: bool,
}

/// A statement whose text is a constant.
pub(crate) fn sql(text: &'static str, params: impl Into<Vec<Param>>) -> Statement {
    let (text, params) = (text.into(), params.into());
    Statement { text, params, arrays: Vec::new(), is_script: false }
}

/// The texts of a statement that each database needs in its own words.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Dialects {
    pub(crate) sqlite: &'static str,
    pub(crate) postgres: &'static str,
}

impl Dialects {
    pub(crate) const fn of(self, connection: &Connection) -> &'static str {
        if connection.is_postgres() { self.postgres } else { self.sqlite }
    }
}

impl From<Statement> for Vec<Statement> {
    fn from(statement: Statement) -> Self {
        vec![statement]
    }
}

impl Statement {
    /// A text that is put together from constants, or from names in the migrations.
    pub(crate) fn composed(text: String, params: impl Into<Vec<Param>>) -> Self {
        Self { text: text.into(), ..sql("", params) }
    }

    pub(crate) fn script(text: impl Into<Cow<'static, str>>) -> Self {
        Self { text: text.into(), is_script: true, ..sql("", []) }
    }

    pub(crate) fn and_arrays(mut self, arrays: impl IntoIterator<Item = Array>) -> Self {
        self.arrays.extend(arrays);
        self
    }

    /// As many statements `head (…), (…) tail` as it takes to hold all of `rows`.
    pub(crate) fn for_rows<R: IntoIterator<Item = Param>>(
        head: &str,
        rows: impl IntoIterator<Item = R>,
        tail: &str,
    ) -> Vec<Self> {
        let mut rows = rows.into_iter().peekable();
        let mut statements = Vec::new();
        while rows.peek().is_some() {
            let mut params = Vec::new();
            let tuples: Vec<_> =
                rows.by_ref().take(ROWS).map(|it| tuple(it, &mut params)).collect();
            let text = format!("{head} {} {tail}", tuples.join(", "));
            statements.push(Self::composed(text, params));
        }
        statements
    }

    /// As many statements `head (…) tail` as it takes to list all of `keys`.
    pub(crate) fn for_keys<K: Copy + Into<Param>>(head: &str, keys: &[K], tail: &str) -> Vec<Self> {
        let statement = |keys: &[K]| {
            // Repeating keys changes no answer, and leaves only a few lengths to prepare.
            let padded = keys.iter().cycle().take(keys.len().next_power_of_two());
            Self::for_rows(head, [padded.map(|&key| key.into())], tail)
        };
        keys.chunks(ROWS).flat_map(statement).collect()
    }

    pub(super) fn run_on_postgres(self, link: &mut PgConnection) -> BoxStream<'_, Result<Row>> {
        if self.is_script {
            let script = sqlx::raw_sql(AssertSqlSafe(self.text));
            return script.fetch(link).map_ok(Row::Postgres).err_into().boxed();
        }
        let query = match self.text {
            Cow::Borrowed(text) => sqlx::query(text),
            Cow::Owned(text) => sqlx::query(AssertSqlSafe(text)),
        };
        let query = self.params.into_iter().fold(query, |query, param| match param {
            Param::Int(value) => query.bind(value),
            Param::Real(value) => query.bind(value),
            Param::Text(value) => query.bind(value),
            Param::Bytes(value) => query.bind(value),
        });
        let query = self.arrays.into_iter().fold(query, |query, array| match array {
            Array::Int(values) => query.bind(values),
            Array::Text(values) => query.bind(values),
            Array::Bytes(values) => query.bind(values),
        });
        query.fetch(link).map_ok(Row::Postgres).err_into().boxed()
    }
}

/// Adds `values` to `params`, and gives their places there, such as `($3, $4)`.
fn tuple(values: impl IntoIterator<Item = Param>, params: &mut Vec<Param>) -> String {
    let mut text = String::new();
    for value in values {
        params.push(value);
        let separator = if text.is_empty() { "(" } else { ", " };
        write!(text, "{separator}${}", params.len()).ok();
    }
    text + ")"
}
