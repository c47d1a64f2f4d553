//! A row from either database, read by the names of its columns into the domain's types.

use std::str::FromStr;

use kharman_domain::app::store::{Bookmark, Place};
use kharman_domain::time::Timestamp;
use serde::de::DeserializeOwned;
use sqlx::postgres::PgRow;
use sqlx::sqlite::SqliteRow;
use sqlx::{Decode, Postgres, Row as _, Sqlite, Type};

use super::error::{Result, StoreError};

pub(super) enum Row {
    Sqlite(SqliteRow),
    Postgres(PgRow),
}

impl Row {
    pub(super) fn get<'r, T>(&'r self, column: &str) -> Result<T>
    where
        T: Decode<'r, Sqlite> + Type<Sqlite> + Decode<'r, Postgres> + Type<Postgres>,
    {
        let value = match self {
            Self::Sqlite(row) => row.try_get(column),
            Self::Postgres(row) => row.try_get(column),
        };
        value.map_err(|_| damaged(column))
    }

    /// An integer column, as a narrower type.
    pub(super) fn number<T: TryFrom<i64>>(&self, column: &str) -> Result<T> {
        self.get::<i64>(column)?.try_into().map_err(|_| damaged(column))
    }

    /// A text column, such as an id.
    pub(super) fn parse<T: FromStr>(&self, column: &str) -> Result<T> {
        self.get::<&str>(column)?.parse().map_err(|_| damaged(column))
    }

    pub(super) fn json<T: DeserializeOwned>(&self, column: &str) -> Result<T> {
        serde_json::from_str(self.get(column)?).map_err(|_| damaged(column))
    }

    /// A column of 32 bytes, such as a hash.
    pub(super) fn bytes<T: From<[u8; 32]>>(&self, column: &str) -> Result<T> {
        let bytes = <[u8; 32]>::try_from(self.get::<&[u8]>(column)?);
        bytes.map(T::from).map_err(|_| damaged(column))
    }

    /// A column of milliseconds since 1970.
    pub(super) fn time(&self, column: &str) -> Result<Timestamp> {
        self.get(column).map(Timestamp::from_millis)
    }
}

/// The bookmark in the columns `place` and `revision` of the only one of `rows`. If there is
/// none, `column` is what is damaged.
pub(super) fn bookmark(rows: &[Row], column: &str) -> Result<Bookmark> {
    let row = rows.first().ok_or_else(|| damaged(column))?;
    Ok(Bookmark { place: Place(row.get("place")?), revision: row.get("revision")? })
}

/// The failure to read a column.
pub(super) fn damaged(column: &str) -> StoreError {
    StoreError::Damaged(column.to_owned())
}
