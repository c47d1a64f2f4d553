//! SQL that both databases understand, with its parameters.
//!
//! The text is put together from `&'static str` alone, so no user's text can become SQL.

use std::fmt::Write;

use kharman_domain::app::store::Place;
use kharman_domain::game::Seats;
use kharman_domain::matches::{MatchId, Seq, Status};
use kharman_domain::player::PlayerId;
use kharman_domain::registry::GameId;
use kharman_domain::time::Timestamp;
use sqlx::query::Query;
use sqlx::{AssertSqlSafe, Encode, Postgres, Sqlite, Type};

/// The most rows in one statement. Each length is prepared and cached by itself.
const ROWS: usize = 64;

/// A parameter. Even a null has a type, because PostgreSQL asks for one.
#[derive(Debug, Clone)]
pub(super) enum Param {
    Int(Option<i64>),
    Real(f64),
    Text(Option<String>),
    Bytes(Option<Vec<u8>>),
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
    f64 => |number| Self::Real(number);
    String => |text| Self::Text(Some(text));
    &str, MatchId, PlayerId, GameId => |text| text.to_string().into();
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

/// SQL with its parameters, which it calls `$1`, `$2` and so on.
#[derive(Debug, Default)]
pub(super) struct Statement {
    text: String,
    /// The text for PostgreSQL, where that differs.
    on_postgres: Option<&'static str>,
    params: Vec<Param>,
    /// Whether the same text is unlikely to come again, and so is not worth keeping prepared.
    is_one_off: bool,
}

/// A statement that reads the same on both databases.
pub(super) fn sql<const N: usize>(text: &'static str, params: [Param; N]) -> Statement {
    Statement::default().then(text, params)
}

/// The texts of a statement that each database needs in its own words. Both use every parameter.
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

impl Statement {
    /// Adds to the statement.
    pub(super) fn then<const N: usize>(mut self, text: &'static str, params: [Param; N]) -> Self {
        self.text.push_str(text);
        self.params.extend(params);
        self
    }

    /// Adds `(?, ?, …)`.
    fn tuple(mut self, values: impl IntoIterator<Item = Param>) -> Self {
        for (index, value) in values.into_iter().enumerate() {
            self = self.then(if index == 0 { "(?" } else { ",?" }, [value]);
        }
        self.then(")", [])
    }

    /// As many statements `head (…), (…) tail` as it takes to hold all of `rows`.
    pub(super) fn for_rows<R: IntoIterator<Item = Param>>(
        head: &'static str,
        rows: impl IntoIterator<Item = R>,
        tail: &'static str,
    ) -> Vec<Self> {
        let mut rows = rows.into_iter();
        let mut statements = Vec::new();
        while let Some(first) = rows.next() {
            let start = sql(head, []).then(" ", []).tuple(first);
            let all =
                rows.by_ref().take(ROWS - 1).fold(start, |it, row| it.then(",", []).tuple(row));
            statements.push(all.then(" ", []).then(tail, []));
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
            let list = sql(head, []).then(" ", []).tuple(padded.map(|&key| key.into()));
            list.then(" ", []).then(tail, [])
        };
        keys.chunks(ROWS).map(statement).collect()
    }

    /// Several statements as one, which only SQLite can run. It stops at the first that fails.
    pub(super) fn script(statements: impl IntoIterator<Item = Self>) -> Self {
        let mut script = Self { is_one_off: true, ..Self::default() };
        for mut statement in statements {
            // The caller rolls back after a failure, so SQLite need not journal each statement.
            match statement.text.strip_prefix("INSERT") {
                Some(rest) => script.text.extend(["INSERT OR FAIL", rest, ";"]),
                None => script.text.extend([&statement.text, ";"]),
            }
            script.params.append(&mut statement.params);
        }
        script
    }

    pub(super) fn for_sqlite(self) -> Query<'static, Sqlite, sqlx::sqlite::SqliteArguments> {
        bind(self.text, self.params).persistent(!self.is_one_off)
    }

    pub(super) fn for_postgres(self) -> Query<'static, Postgres, sqlx::postgres::PgArguments> {
        if let Some(text) = self.on_postgres {
            return bind(text.to_owned(), self.params);
        }
        let mut pieces = self.text.split('?');
        let mut numbered = String::from(pieces.next().unwrap_or_default());
        for (number, piece) in (1..).zip(pieces) {
            write!(numbered, "${number}{piece}").ok();
        }
        bind(numbered, self.params)
    }
}

fn bind<DB: sqlx::Database>(text: String, params: Vec<Param>) -> Query<'static, DB, DB::Arguments>
where
    for<'q> Option<i64>: Encode<'q, DB> + Type<DB>,
    for<'q> f64: Encode<'q, DB> + Type<DB>,
    for<'q> Option<String>: Encode<'q, DB> + Type<DB>,
    for<'q> Option<Vec<u8>>: Encode<'q, DB> + Type<DB>,
{
    params.into_iter().fold(sqlx::query(AssertSqlSafe(text)), |query, param| match param {
        Param::Int(value) => query.bind(value),
        Param::Real(value) => query.bind(value),
        Param::Text(value) => query.bind(value),
        Param::Bytes(value) => query.bind(value),
    })
}
