//! SQL with its parameters.
//!
//! Its text comes from `&'static str` or from the migrations, so no user's text can become SQL.

use std::borrow::Cow;
use std::fmt::Write;

use kharman_domain::app::store::Place;
use kharman_domain::game::Seats;
use kharman_domain::matches::{MatchId, Seq, Status};
use kharman_domain::player::PlayerId;
use kharman_domain::registry::GameId;
use kharman_domain::time::Timestamp;
use kharman_domain::tournament::TournamentId;
use serde::{Serialize, Serializer};
use sqlx::query::Query;
use sqlx::{AssertSqlSafe, Encode, Postgres, Sqlite, Type};

use super::error::Result;

/// The most rows in one statement. Each length is prepared and cached by itself.
const ROWS: usize = 64;

/// A parameter. Even a null has a type, because PostgreSQL asks for one.
#[derive(Debug, Clone)]
pub(super) enum Param {
    Int(Option<i64>),
    Real(Option<f64>),
    Text(Option<String>),
    Bytes(Option<Vec<u8>>),
}

impl Param {
    /// Any number of rows as one parameter: a JSON list.
    pub(super) fn json(rows: impl IntoIterator<Item: Serialize>) -> Result<Self> {
        let mut json = Vec::new();
        serde_json::Serializer::new(&mut json).collect_seq(rows).map_err(std::io::Error::from)?;
        Ok(String::from_utf8(json).map_err(std::io::Error::other)?.into())
    }
}

/// One column of many rows, which PostgreSQL reads much faster than their JSON.
#[derive(Debug)]
pub(super) enum Array {
    Int(Vec<Option<i64>>),
    Text(Vec<String>),
    Bytes(Vec<Option<Vec<u8>>>),
}

impl Array {
    pub(super) fn int<R, T: Into<Option<i64>>>(rows: &[R], column: impl Fn(&R) -> T) -> Self {
        Self::Int(rows.iter().map(|row| column(row).into()).collect())
    }

    pub(super) fn text<'a, R, T: ToString>(rows: &'a [R], column: impl Fn(&'a R) -> T) -> Self {
        Self::Text(rows.iter().map(|row| column(row).to_string()).collect())
    }

    pub(super) fn bytes<'a, R>(rows: &'a [R], column: impl Fn(&'a R) -> Option<&'a [u8]>) -> Self {
        Self::Bytes(rows.iter().map(|row| column(row).map(Vec::from)).collect())
    }
}

macro_rules! params_from {
    ($($($source:ty),+ => |$value:ident| $param:expr;)+) => {$($(
        impl From<$source> for Param {
            fn from($value: $source) -> Self {
                $param
            }
        }
    )+)+};
}

params_from! {
    i64 => |number| Self::Int(Some(number));
    bool, u8, u16, u32, Seq => |number| i64::from(number).into();
    Place => |place| place.0.into();
    Seats => |seats| seats.bits().into();
    Timestamp => |time| time.millis().into();
    f64 => |number| Self::Real(Some(number));
    String => |text| Self::Text(Some(text));
    &str, MatchId, PlayerId, GameId, TournamentId => |text| text.to_string().into();
    Status => |status| status.as_str().into();
    &[u8; 32] => |bytes| Self::Bytes(Some(bytes.into()));
}

/// An array of [`Param`]s from values of different types.
macro_rules! params {
    ($($value:expr),* $(,)?) => {
        [$($crate::sql::statement::Param::from($value)),*]
    };
}

pub(super) use params;

/// SQL with its parameters, which it calls `$1`, `$2` and so on. It may have no other `$`.
#[derive(Debug)]
pub(super) struct Statement {
    text: Cow<'static, str>,
    /// The text for PostgreSQL, where that differs.
    on_postgres: Option<&'static str>,
    params: Vec<Param>,
    /// Further parameters on PostgreSQL.
    arrays: Vec<Array>,
}

/// A statement that reads the same on both databases.
pub(super) fn sql<const N: usize>(text: &'static str, params: [Param; N]) -> Statement {
    Statement { text: text.into(), on_postgres: None, params: params.into(), arrays: Vec::new() }
}

/// The texts of a statement that each database needs in its own words. Both use every [`Param`].
#[derive(Debug, Clone, Copy)]
pub(super) struct Dialects {
    pub(super) sqlite: &'static str,
    pub(super) postgres: &'static str,
}

impl Dialects {
    pub(super) fn with<const N: usize>(self, params: [Param; N]) -> Statement {
        Statement { on_postgres: Some(self.postgres), ..sql(self.sqlite, params) }
    }
}

/// The [`Dialects`] in a pair of files in `queries`.
macro_rules! dialects {
    ($name:literal) => {
        $crate::sql::statement::Dialects {
            sqlite: include_str!(concat!("queries/", $name, ".sqlite.sql")),
            postgres: include_str!(concat!("queries/", $name, ".postgres.sql")),
        }
    };
}

pub(super) use dialects;

impl Statement {
    /// A text with the names of tables or columns in it, which must come from the migrations.
    pub(super) fn from_schema(text: String) -> Self {
        Self { text: text.into(), ..sql("", []) }
    }

    pub(super) fn and_params(mut self, params: impl IntoIterator<Item = Param>) -> Self {
        self.params.extend(params);
        self
    }

    pub(super) fn and_arrays(mut self, arrays: impl IntoIterator<Item = Array>) -> Self {
        self.arrays.extend(arrays);
        self
    }

    /// As many statements `head (…), (…) tail` as it takes to hold all of `rows`.
    pub(super) fn for_rows<R: IntoIterator<Item = Param>>(
        head: &'static str,
        rows: impl IntoIterator<Item = R>,
        tail: &'static str,
    ) -> Vec<Self> {
        Self::for_schema_rows(head, rows, tail)
    }

    /// As [`Self::for_rows`], with a text that is [from the schema](Self::from_schema).
    pub(super) fn for_schema_rows<R: IntoIterator<Item = Param>>(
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
            statements.push(Self { params, ..Self::from_schema(text) });
        }
        statements
    }

    /// As many statements `head (…) tail` as it takes to list all of `keys`.
    pub(super) fn for_keys<K: Copy + Into<Param>>(
        head: &'static str,
        keys: &[K],
        tail: &'static str,
    ) -> Vec<Self> {
        let statement = |keys: &[K]| {
            // Repeating keys changes no answer, and leaves only a few lengths to prepare.
            let padded = keys.iter().cycle().take(keys.len().next_power_of_two());
            Self::for_rows(head, [padded.map(|&key| key.into())], tail)
        };
        keys.chunks(ROWS).flat_map(statement).collect()
    }

    pub(super) fn for_sqlite(self) -> Query<'static, Sqlite, sqlx::sqlite::SqliteArguments> {
        // If SQLite's planner has looked at a parameter, as it does at a limit, every run parses the
        // statement again. A unary plus hides the parameter from it, and changes no value.
        bind(self.text.replace('$', "+$").into(), self.params)
    }

    pub(super) fn for_postgres(self) -> Query<'static, Postgres, sqlx::postgres::PgArguments> {
        let query = bind(self.on_postgres.map_or(self.text, Cow::Borrowed), self.params);
        self.arrays.into_iter().fold(query, |query, array| match array {
            Array::Int(values) => query.bind(values),
            Array::Text(values) => query.bind(values),
            Array::Bytes(values) => query.bind(values),
        })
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

fn bind<DB: sqlx::Database>(
    text: Cow<'static, str>,
    params: Vec<Param>,
) -> Query<'static, DB, DB::Arguments>
where
    for<'q> Option<i64>: Encode<'q, DB> + Type<DB>,
    for<'q> Option<f64>: Encode<'q, DB> + Type<DB>,
    for<'q> Option<String>: Encode<'q, DB> + Type<DB>,
    for<'q> Option<Vec<u8>>: Encode<'q, DB> + Type<DB>,
{
    let query = match text {
        Cow::Borrowed(text) => sqlx::query(text),
        Cow::Owned(text) => sqlx::query(AssertSqlSafe(text)),
    };
    params.into_iter().fold(query, |query, param| match param {
        Param::Int(value) => query.bind(value),
        Param::Real(value) => query.bind(value),
        Param::Text(value) => query.bind(value),
        Param::Bytes(value) => query.bind(value),
    })
}
