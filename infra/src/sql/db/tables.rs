//! The tables of one version of the schema, found by running its migrations in memory. Nothing lists
//! them by hand, so a copy can miss none.

use sqlx::{AssertSqlSafe, Connection, SqliteConnection};

use super::error::Result;
use super::row::{Row, damaged};
use super::schema;
use super::statement::{Param, Statement};

pub(super) struct Table {
    name: String,
    /// The name and the SQLite type of each.
    columns: Vec<(String, String)>,
    /// How many rows the migrations put in it.
    pub(super) seeded_rows: i64,
}

impl Table {
    pub(super) async fn all(version: i64) -> Result<Vec<Self>> {
        let mut model = SqliteConnection::connect("sqlite::memory:").await?;
        schema::SQLITE.run_direct(Some(version), &mut model, false).await?;
        let names = "SELECT name FROM sqlite_schema
            WHERE type = 'table' AND name NOT GLOB 'sqlite_*' AND name <> '_sqlx_migrations'";
        let mut tables = Vec::new();
        for name in sqlx::query_scalar::<_, String>(names).fetch_all(&mut model).await? {
            let columns = sqlx::query_as("SELECT name, type FROM pragma_table_info($1)");
            let columns = columns.bind(&name).fetch_all(&mut model).await?;
            let count = AssertSqlSafe(format!(r#"SELECT count(*) FROM "{name}""#));
            let seeded_rows = sqlx::query_scalar(count).fetch_one(&mut model).await?;
            tables.push(Self { name, columns, seeded_rows });
        }
        model.close().await?;
        Ok(tables)
    }

    pub(super) fn select_all(&self) -> Statement {
        Statement::from_schema(format!(r#"SELECT {} FROM "{}""#, self.column_list(), self.name))
    }

    /// Gives a row if the table has more than it was seeded with.
    pub(super) fn select_unseeded(&self) -> Statement {
        let Self { name, seeded_rows, .. } = self;
        Statement::from_schema(format!(r#"SELECT 1 FROM "{name}" LIMIT 1 OFFSET {seeded_rows}"#))
    }

    pub(super) fn delete_all(&self) -> Statement {
        Statement::from_schema(format!(r#"DELETE FROM "{}""#, self.name))
    }

    /// Writes rows that [`Self::select_all`] read from another database.
    pub(super) fn insert(&self, rows: &[Row]) -> Result<Vec<Statement>> {
        let head = format!(r#"INSERT INTO "{}" ({}) VALUES"#, self.name, self.column_list());
        let rows = rows.iter().map(|row| self.values(row)).collect::<Result<Vec<_>>>()?;
        Ok(Statement::for_schema_rows(&head, rows, ""))
    }

    fn values(&self, row: &Row) -> Result<Vec<Param>> {
        let value = |(name, kind): &(String, String)| match &**kind {
            // A stamp orders the writes of one database, and means nothing in another.
            "INTEGER" if name == "stamp" => Ok(Param::Int(Some(0))),
            "INTEGER" => row.get(name).map(Param::Int),
            "REAL" => row.get(name).map(Param::Real),
            "TEXT" => row.get(name).map(Param::Text),
            "BLOB" => row.get(name).map(Param::Bytes),
            _ => Err(damaged(name)),
        };
        self.columns.iter().map(value).collect()
    }

    fn column_list(&self) -> String {
        let quoted: Vec<_> = self.columns.iter().map(|(name, _)| format!(r#""{name}""#)).collect();
        quoted.join(", ")
    }
}
