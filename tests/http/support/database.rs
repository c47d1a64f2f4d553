//! Throw-away databases, and SQL behind the server's back.

use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::{env, fs};

use sqlx::{AssertSqlSafe, Connection, PgConnection, SqliteConnection};
use tempfile::TempDir;

use super::{Run, kharman, path};

pub(crate) struct Database {
    pub(crate) url: String,
    dir: TempDir,
}

impl Database {
    /// An empty database of the kind that the suite is run on.
    pub(crate) fn fresh() -> Arc<Self> {
        match env::var("KHARMAN_TEST_STORE").as_deref() {
            Ok("postgres") => Self::postgres(),
            Ok("sqlite") | Err(_) => Self::sqlite(),
            Ok(other) => panic!("KHARMAN_TEST_STORE is sqlite or postgres, not {other}"),
        }
    }

    pub(crate) fn sqlite() -> Arc<Self> {
        let dir = TempDir::new().unwrap();
        let url = format!("sqlite://{}", dir.path().join("kharman.db").display());
        Arc::new(Self { url, dir })
    }

    pub(crate) fn sqlite_from(file: &Path) -> Arc<Self> {
        let database = Self::sqlite();
        fs::copy(file, database.file()).unwrap();
        database
    }

    pub(crate) fn postgres() -> Arc<Self> {
        Self::postgres_with("")
    }

    /// An empty database, made with these options of `CREATE DATABASE`.
    pub(crate) fn postgres_with(options: &str) -> Arc<Self> {
        static MADE: AtomicU32 = AtomicU32::new(0);
        let url = env::var("KHARMAN_TEST_POSTGRES").expect("run this under `tests/postgres run`");
        let name = format!("test_{}_{}", process::id(), MADE.fetch_add(1, Ordering::Relaxed));
        Self::at(&url).execute(&format!("CREATE DATABASE {name} {options}")).unwrap();
        Self::at(&format!("{}/{name}", url.rsplit_once('/').unwrap().0))
    }

    pub(crate) fn at(url: &str) -> Arc<Self> {
        Arc::new(Self { url: url.to_owned(), dir: TempDir::new().unwrap() })
    }

    /// Where a SQLite database is.
    pub(crate) fn file(&self) -> PathBuf {
        self.dir.path().join("kharman.db")
    }

    /// The host and port of a PostgreSQL database.
    pub(crate) fn address(&self) -> &str {
        self.url.split(['@', '/']).nth(3).unwrap()
    }

    /// Runs a command of the binary on this database.
    pub(crate) fn run(&self, args: &[&str]) -> Run {
        Run::of(kharman(args).args(["--database-url", &self.url]))
    }

    pub(crate) fn execute(&self, sql: &str) -> sqlx::Result<()> {
        self.during(sql, || ())
    }

    /// Runs `sql`, and keeps its connection open until `job` is done.
    pub(crate) fn during<T>(&self, sql: &str, job: impl FnOnce() -> T) -> sqlx::Result<T> {
        let sql = sqlx::raw_sql(AssertSqlSafe(sql));
        let runtime = runtime();
        if self.is_sqlite() {
            let mut connection = runtime.block_on(SqliteConnection::connect(&self.url))?;
            let outcome = runtime.block_on(sql.execute(&mut connection)).map(|_| job());
            runtime.block_on(connection.close()).and(outcome)
        } else {
            let mut connection = runtime.block_on(PgConnection::connect(&self.url))?;
            let outcome = runtime.block_on(sql.execute(&mut connection)).map(|_| job());
            runtime.block_on(connection.close()).and(outcome)
        }
    }

    /// The position of the last commit.
    pub(crate) fn position(&self) -> String {
        self.texts("SELECT CAST(position AS TEXT) FROM head").concat()
    }

    /// Loses the commits after `position`, as a failover does. `undo` takes back what they wrote.
    pub(crate) fn go_back_to(&self, position: &str, undo: &str) {
        self.tamper(&format!(
            "BEGIN; {undo}; DELETE FROM commits WHERE position > {position};
            UPDATE head SET position = {position}, tag = (SELECT tag FROM commits WHERE position = {position});
            COMMIT"
        ));
    }

    /// The rows of a query that gives one column of text.
    pub(crate) fn texts(&self, query: &str) -> Vec<String> {
        let query = AssertSqlSafe(query);
        let rows = runtime().block_on(async {
            if self.is_sqlite() {
                let mut connection = SqliteConnection::connect(&self.url).await?;
                let rows = sqlx::query_scalar(query).fetch_all(&mut connection).await;
                connection.close().await.and(rows)
            } else {
                let mut connection = PgConnection::connect(&self.url).await?;
                sqlx::query_scalar(query).fetch_all(&mut connection).await
            }
        });
        rows.unwrap()
    }

    /// Makes it as if no match had ever been created.
    pub(crate) fn lose_matches(&self) {
        let tables = ["events", "secrets", "progress", "listings", "members"];
        self.tamper(&tables.map(|table| format!("DELETE FROM {table};")).concat());
    }

    /// Runs `sql` as an operator who has first removed the guards on events.
    pub(crate) fn tamper(&self, sql: &str) {
        let unguard = if self.is_sqlite() {
            "DROP TRIGGER IF EXISTS events_are_never_updated;
             DROP TRIGGER IF EXISTS events_are_never_deleted"
        } else {
            "DROP TRIGGER IF EXISTS events_are_immutable ON events"
        };
        self.execute(&format!("{unguard}; {sql}")).unwrap();
    }

    /// Counts this PostgreSQL database's other connections that meet `condition`.
    pub(crate) fn connections(&self, condition: &str) -> i64 {
        let sql = format!(
            "SELECT COUNT(*) FROM pg_stat_activity JOIN pg_stat_ssl USING (pid)
             WHERE datname = current_database() AND pid <> pg_backend_pid() AND {condition}"
        );
        runtime().block_on(async {
            let mut connection = PgConnection::connect(&self.url).await.unwrap();
            sqlx::query_scalar(AssertSqlSafe(sql)).fetch_one(&mut connection).await.unwrap()
        })
    }

    /// Counts the rows of a table, which may be followed by a `WHERE`.
    pub(crate) fn count(&self, rows: &str) -> i64 {
        let sql = AssertSqlSafe(format!("SELECT COUNT(*) FROM {rows}"));
        let counting = async {
            if self.is_sqlite() {
                sqlx::query_scalar(sql)
                    .fetch_one(&mut SqliteConnection::connect(&self.url).await?)
                    .await
            } else {
                sqlx::query_scalar(sql)
                    .fetch_one(&mut PgConnection::connect(&self.url).await?)
                    .await
            }
        };
        runtime().block_on(counting).unwrap()
    }

    /// Runs `job` while every insert into `table` is refused.
    pub(crate) fn refusing_inserts(&self, table: &str, job: impl FnOnce()) {
        let trigger = format!("CREATE TRIGGER refusal BEFORE INSERT ON {table} FOR EACH ROW");
        let (refuse, relent) = if self.is_sqlite() {
            (format!("{trigger} BEGIN SELECT RAISE(ABORT, 'refused'); END"), "DROP TRIGGER refusal")
        } else {
            let function = "CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql
                AS $$ BEGIN RAISE EXCEPTION 'refused'; END $$";
            (
                format!("{function}; {trigger} EXECUTE FUNCTION refuse()"),
                "DROP FUNCTION refuse CASCADE",
            )
        };
        self.execute(&refuse).unwrap();
        job();
        self.execute(relent).unwrap();
    }

    pub(crate) fn is_sqlite(&self) -> bool {
        self.url.starts_with("sqlite:")
    }
}

fn runtime() -> tokio::runtime::Runtime {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap()
}

/// A PostgreSQL server of the test's own, which it may crash.
pub(crate) struct Cluster(TempDir);

impl Cluster {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// Starts it, always on the same port, and returns its URL.
    pub(crate) fn start(&self) -> String {
        self.script("start").ends(0, "postgres://").output.lines().next().unwrap().to_owned()
    }

    pub(crate) fn crash(&self) {
        self.script("crash").ends(0, "");
    }

    pub(crate) fn certificate(&self) -> PathBuf {
        self.data().join("server.crt")
    }

    pub(crate) fn data(&self) -> PathBuf {
        self.0.path().join("data")
    }

    fn script(&self, verb: &str) -> Run {
        Run::of(Command::new(path("tests/postgres")).arg(verb).arg(self.0.path()))
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        self.script("crash");
    }
}
