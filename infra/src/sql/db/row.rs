//! A row from either database, read by the names of its columns into the domain's types.

use std::str::FromStr;
use std::sync::Arc;

use kharman_domain::time::Timestamp;
use rusqlite::types::{FromSql, Value, ValueRef};
use serde::de::DeserializeOwned;
use sqlx::postgres::PgRow;
use sqlx::{Column, Row as _, TypeInfo};

use super::{Result, StoreError};

pub(crate) enum Row {
    /// The names of the columns, and their values.
    Sqlite(Arc<[String]>, Vec<Value>),
    Postgres(PgRow),
}

impl Row {
    pub(crate) fn has(&self, column: &str) -> bool {
        self.cell(column).is_some()
    }

    /// A number, a flag, text or bytes, or an `Option` of one.
    pub(crate) fn get<T: FromSql>(&self, column: &str) -> Result<T> {
        self.read(column, |cell| T::column_result(cell).ok())
    }

    pub(crate) fn text(&self, column: &str) -> Result<&str> {
        self.read(column, |cell| cell.as_str().ok())
    }

    /// An integer column, as a type of the domain.
    pub(crate) fn number<T: TryFrom<i64>>(&self, column: &str) -> Result<T> {
        self.read(column, |cell| cell.as_i64().ok()?.try_into().ok())
    }

    /// A text column, such as an id.
    pub(crate) fn parse<T: FromStr>(&self, column: &str) -> Result<T> {
        self.text(column)?.parse().map_err(|_| damaged(column))
    }

    pub(crate) fn json<T: DeserializeOwned>(&self, column: &str) -> Result<T> {
        serde_json::from_str(self.text(column)?).map_err(|_| damaged(column))
    }

    /// A column of 32 bytes, such as a hash.
    pub(crate) fn bytes<T: From<[u8; 32]>>(&self, column: &str) -> Result<T> {
        self.get::<[u8; 32]>(column).map(T::from)
    }

    /// A column of milliseconds since 1970.
    pub(crate) fn time(&self, column: &str) -> Result<Timestamp> {
        self.get(column).map(Timestamp::from_millis)
    }

    fn read<'a, T>(
        &'a self,
        column: &str,
        convert: impl FnOnce(ValueRef<'a>) -> Option<T>,
    ) -> Result<T> {
        self.cell(column).and_then(convert).ok_or_else(|| damaged(column))
    }

    fn cell(&self, column: &str) -> Option<ValueRef<'_>> {
        let row = match self {
            Self::Sqlite(names, cells) => {
                return cells.get(names.iter().position(|it| it == column)?).map(ValueRef::from);
            }
            Self::Postgres(row) => row,
        };
        let column = row.try_column(column).ok()?;
        let index = column.ordinal();
        let cell = match column.type_info().name() {
            "INT8" => row.try_get::<Option<_>, _>(index).ok()?.map(ValueRef::Integer),
            "FLOAT8" => row.try_get::<Option<_>, _>(index).ok()?.map(ValueRef::Real),
            "BYTEA" => row.try_get::<Option<_>, _>(index).ok()?.map(ValueRef::Blob),
            _ => row.try_get::<Option<&str>, _>(index).ok()?.map(ValueRef::from),
        };
        Some(cell.unwrap_or(ValueRef::Null))
    }
}

/// The failure to read a column.
pub(crate) fn damaged(column: &str) -> StoreError {
    StoreError::Damaged(column.to_owned())
}
