//! The tables of one version of the schema, found by running its migrations in memory. Nothing lists
//! them by hand, so a copy can miss none.

use super::{Param, Result, Row, Statement, damaged, params, schema, sql, sqlite};

pub(crate) struct Table {
    name: String,
    /// The name and the SQLite type of each.
    columns: Vec<(String, String)>,
    /// How many rows the migrations put in it.
    pub(crate) seeded_rows: usize,
}

impl Table {
    pub(crate) fn all(version: i64) -> Result<Vec<Self>> {
        let model = rusqlite::Connection::open_in_memory()?;
        for (_, (_, migration)) in (1..=version).zip(schema::MIGRATIONS) {
            model.execute_batch(migration.sqlite)?;
        }
        let fetch = |query| sqlite::fetch(&model, [query]);
        let names =
            "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*'";
        let table = |row: &Row| {
            let name: String = row.get("name")?;
            let columns =
                fetch(sql("SELECT name, type FROM pragma_table_info($1)", params![&*name]))?;
            let columns = columns
                .iter()
                .map(|it| Ok((it.get("name")?, it.get("type")?)))
                .collect::<Result<_>>()?;
            let seeded_rows =
                fetch(Statement::composed(format!(r#"SELECT 1 FROM "{name}""#), []))?.len();
            Ok(Self { name, columns, seeded_rows })
        };
        fetch(sql(names, []))?.iter().map(table).collect()
    }

    pub(crate) fn select_all(&self) -> Statement {
        Statement::composed(format!(r#"SELECT {} FROM "{}""#, self.column_list(), self.name), [])
    }

    /// Gives a row if the table has more than it was seeded with.
    pub(crate) fn select_unseeded(&self) -> Statement {
        let Self { name, seeded_rows, .. } = self;
        Statement::composed(format!(r#"SELECT 1 FROM "{name}" LIMIT 1 OFFSET {seeded_rows}"#), [])
    }

    pub(crate) fn delete_all(&self) -> Statement {
        Statement::composed(format!(r#"DELETE FROM "{}""#, self.name), [])
    }

    /// Writes rows that [`Self::select_all`] read from another database.
    pub(crate) fn insert(&self, rows: &[Row]) -> Result<Vec<Statement>> {
        let head = format!(r#"INSERT INTO "{}" ({}) VALUES"#, self.name, self.column_list());
        let rows = rows.iter().map(|row| self.values(row)).collect::<Result<Vec<_>>>()?;
        Ok(Statement::for_rows(&head, rows, ""))
    }

    fn values(&self, row: &Row) -> Result<Vec<Param>> {
        let value = |(name, kind): &(String, String)| match &**kind {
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
