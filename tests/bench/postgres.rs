//! A throw-away PostgreSQL cluster.

use std::process::Stdio;

use anyhow::{Context, Result};
use sqlx::{Connection, PgConnection};
use tokio::process::{Child, Command};

use crate::command::in_tests;
use crate::server::lines_of;
use crate::usage::Process;

/// It lives until its script's input closes, so it cannot outlast this process.
pub(crate) struct Cluster {
    pub(crate) url: String,
    pub(crate) postmaster: Process,
    script: Child,
}

impl Cluster {
    pub(crate) async fn start() -> Result<Self> {
        let mut command = Command::new(in_tests("postgres"));
        command.args(["run", "sh", "-c", r#"echo "$KHARMAN_TEST_POSTGRES" && cat"#]);
        let mut script = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let url = lines_of(&mut script)?.next_line().await?;
        let url = url.context("PostgreSQL did not start; is it installed?")? + "?sslmode=disable";

        let mut connection = PgConnection::connect(&url).await?;
        let query =
            sqlx::query_scalar("SELECT split_part(pg_read_file('postmaster.pid'), E'\\n', 1)");
        let id: String = query.fetch_one(&mut connection).await?;
        connection.close().await?;
        Ok(Self { url, postmaster: Process(id.parse()?), script })
    }

    pub(crate) async fn stop(mut self) -> Result<()> {
        self.script.wait().await?;
        Ok(())
    }
}
