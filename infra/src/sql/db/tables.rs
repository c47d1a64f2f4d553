//! The tables of one version of the schema, found by running its migrations in memory. Nothing
//! lists them by hand, so a copy can miss none.

use futures_util::TryStreamExt;

use super::{
    Connection, Param, Result, Row, Statement, StoreError, damaged, params, schema, sql, sqlite,
};

pub(crate) struct Table {
    pub(super) name: String,
    /// The name and the SQLite type of each.
    columns: Vec<(String, String)>,
    /// How many rows the migrations put in it.
    seeded_rows: usize,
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

    pub(super) fn has(&self, column: &str) -> bool {
        self.columns.iter().any(|(name, _)| name == column)
    }

    /// Replaces any seeded rows in `to` with those in `from`, telling `advance` of each page.
    pub(crate) async fn copy(
        &self,
        from: &mut Connection,
        to: &mut Connection,
        mut advance: impl FnMut(usize),
    ) -> Result<()> {
        let quoted: Vec<_> = self.columns.iter().map(|(name, _)| format!(r#""{name}""#)).collect();
        let (name, columns) = (&self.name, quoted.join(", "));
        if self.seeded_rows > 0 {
            to.fetch(Statement::composed(format!(r#"DELETE FROM "{name}""#), [])).await?;
        }
        let select = Statement::composed(format!(r#"SELECT {columns} FROM "{name}""#), []);
        let insert = format!(r#"INSERT INTO "{name}" ({columns}) VALUES"#);
        let mut pages = from.stream(select)?.try_chunks(1024);
        while let Some(page) = pages.try_next().await.map_err(|error| error.1)? {
            let rows = page.iter().map(|row| self.values(row)).collect::<Result<Vec<_>>>()?;
            to.fetch(Statement::for_rows(&insert, rows, "")).await?;
            advance(page.len());
        }
        Ok(())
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
}

/// Fails if any of the tables has more rows than it was seeded with.
pub(crate) async fn check_empty(connection: &mut Connection, tables: &[Table]) -> Result<()> {
    let unseeded = |Table { name, seeded_rows, .. }: &Table| {
        Statement::composed(format!(r#"SELECT 1 FROM "{name}" LIMIT 1 OFFSET {seeded_rows}"#), [])
    };
    let queries: Vec<_> = tables.iter().map(unseeded).collect();
    if connection.fetch(queries).await?.is_empty() { Ok(()) } else { Err(StoreError::NotEmpty) }
}
