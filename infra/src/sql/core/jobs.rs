//! Finding due work, which each feature keeps in its own rows, and leasing it.

use async_trait::async_trait;
use kharman_domain::app::{DUE_PAGE, Job, JobKind, JobStore, Result};
use kharman_domain::time::Timestamp;

use crate::sql::SqlStore;
use crate::sql::db::{Row, Statement, StoreError, params, sql};

/// For each kind, the query whose rows are its jobs: the column `due`, and the column `id`.
const SOURCES: [(JobKind, &str); 7] = [
    (JobKind::Clock, "SELECT due, match_id AS id FROM progress WHERE due IS NOT NULL"),
    (
        JobKind::Arrangement,
        "SELECT due, match_id AS id FROM arrangements WHERE due IS NOT NULL AND tournament IS NULL",
    ),
    (
        JobKind::Table,
        "SELECT due, match_id AS id FROM arrangements
        WHERE due IS NOT NULL AND tournament IS NOT NULL",
    ),
    (JobKind::Pool, "SELECT due, pool AS id FROM seeks WHERE status = 'waiting'"),
    (
        JobKind::Tournament,
        "SELECT due, id FROM tournaments WHERE due IS NOT NULL
        UNION SELECT 0, tournament FROM tournament_tables WHERE stage <> 'live'",
    ),
    (
        JobKind::Withdrawal,
        "SELECT withdraw_at AS due, id FROM players WHERE withdraw_at IS NOT NULL",
    ),
    (JobKind::Review, "SELECT due, match_id AS id FROM review_queue"),
];

/// Also clears away leases that have run out, without waiting for one that is being taken.
const LEASE: &str = "
    WITH cleared AS (
        DELETE FROM leases WHERE job IN (
            SELECT job FROM leases WHERE expires_at <= $3 AND job <> $1 FOR UPDATE SKIP LOCKED)
    )
    INSERT INTO leases (job, holder, expires_at) VALUES ($1, $2, $4)
    ON CONFLICT (job) DO UPDATE SET holder = excluded.holder, expires_at = excluded.expires_at
        WHERE leases.holder = excluded.holder OR leases.expires_at <= $3
    RETURNING job";

#[async_trait]
impl JobStore for SqlStore {
    async fn first_due(&self) -> Result<Vec<(JobKind, Timestamp)>> {
        let first =
            |(kind, jobs)| format!(r#"(SELECT min(due) FROM ({jobs}) AS jobs) AS "{kind:?}""#);
        let query = Statement::composed(format!("SELECT {}", SOURCES.map(first).join(", ")), []);
        let read = |row: &Row| {
            Ok(SOURCES.map(|(kind, _)| Some((kind, row.time(&format!("{kind:?}")).ok()?))))
        };
        Ok(self.database.one(query, read).await?.into_iter().flatten().flatten().collect())
    }

    async fn due(
        &self,
        kind: JobKind,
        now: Timestamp,
        after: Option<(Timestamp, Job)>,
    ) -> Result<Vec<(Timestamp, Job)>> {
        let Some((_, jobs)) = SOURCES.iter().find(|(it, _)| *it == kind) else {
            return Ok(Vec::new());
        };
        let (time, id) =
            after.map_or((i64::MIN, String::new()), |(due, job)| (due.millis(), job.to_string()));
        let text = format!(
            "SELECT due, id FROM ({jobs}) AS jobs WHERE due <= $1 AND (due, id) > ($2, $3)
            ORDER BY due, id LIMIT $4"
        );
        let read = |row: &Row| {
            let job = match kind {
                JobKind::Clock | JobKind::Bot => Job::Clock(row.parse("id")?),
                JobKind::Arrangement => Job::Arrangement(row.parse("id")?),
                JobKind::Table => Job::Table(row.parse("id")?),
                JobKind::Pool => Job::Pool(row.parse("id")?),
                JobKind::Tournament => Job::Tournament(row.parse("id")?),
                JobKind::Withdrawal => Job::Withdrawal(row.parse("id")?),
                JobKind::Review => Job::Review(row.parse("id")?),
            };
            Ok((row.time("due")?, job))
        };
        let query = Statement::composed(text, params![now, time, id, DUE_PAGE]);
        // A row without a readable id names no job, and must not hold up those that do.
        let jobs: Vec<Result<_, StoreError>> = self.database.all(query, |it| Ok(read(it))).await?;
        Ok(jobs.into_iter().flatten().collect())
    }

    async fn lease(&self, job: Job, now: Timestamp, until: Timestamp) -> Result<bool> {
        self.lease_named(format!("{:?} {job}", JobKind::from(job)), now, until).await
    }
}

impl SqlStore {
    pub(crate) async fn lease_named(
        &self,
        job: String,
        now: Timestamp,
        until: Timestamp,
    ) -> Result<bool> {
        // A SQLite file has one node.
        if !self.database.is_postgres() {
            return Ok(true);
        }
        let lease = sql(LEASE, params![job, self.commits.node.to_string(), now, until]);
        Ok(!self.database.write().await?.fetch(lease).await?.is_empty())
    }
}
