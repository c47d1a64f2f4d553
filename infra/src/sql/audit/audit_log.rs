//! The audit log.

use std::time::Duration;

use async_trait::async_trait;
use kharman_domain::app::{AuditCursor, AuditEntry, AuditScope, AuditStore, Result};

use crate::sql::SqlStore;
use crate::sql::db::{Param, Row, Statement, params, sql};

pub(crate) const RECORD: &str = "INSERT INTO audit_log VALUES ($1, $2, $3, $4, $5, $6, $7, $8)";
const RECENT: &str =
    "SELECT at FROM audit_log WHERE match_id = $1 AND action = $2 AND at > $3 - $4";
/// Without it, two nodes could each find no recent entry.
const POSTGRES_TURN: &str = "SELECT pg_advisory_xact_lock(hashtext('kharman audit log'))";

#[async_trait]
impl AuditStore for SqlStore {
    async fn record_once(&self, entry: &AuditEntry, apart: Duration) -> Result<()> {
        let recent =
            || sql(RECENT, params![entry.r#match, <&str>::from(entry.action), entry.at, apart]);
        if !self.database.fetch(recent()).await?.is_empty() {
            return Ok(());
        }
        let mut transaction = self.database.begin().await?;
        if transaction.is_postgres() {
            transaction.fetch(sql(POSTGRES_TURN, [])).await?;
        }
        if transaction.fetch(recent()).await?.is_empty() {
            transaction.fetch(self.record(entry)).await?;
        }
        Ok(transaction.commit().await?)
    }

    async fn entries(
        &self,
        scope: AuditScope,
        before: Option<AuditCursor>,
        limit: u32,
    ) -> Result<Vec<(AuditCursor, AuditEntry)>> {
        let (condition, values): (_, Vec<_>) = match scope {
            AuditScope::All => ("TRUE", Vec::new()),
            AuditScope::Player(id) => ("player = $4", params![id].into()),
            AuditScope::Match(id) => ("match_id = $4", params![id].into()),
            AuditScope::MatchesOf(id) => (
                "match_id IN (SELECT match_id FROM members WHERE player = $4 AND is_seated = 1)",
                params![id].into(),
            ),
            AuditScope::Server(from, to) => (
                "action IN ('outage', 'restored') AND at BETWEEN $4 AND $5",
                params![from, to].into(),
            ),
        };
        let (at, number) = before.map_or((i64::MAX, 0), |it| (it.at.millis(), it.number));
        let query = format!(
            "SELECT * FROM audit_log WHERE (at, number) < ($1, $2) AND {condition}
            ORDER BY at DESC, number DESC LIMIT $3"
        );
        let values: Vec<_> = params![at, number, limit].into_iter().chain(values).collect();
        self.database.all(Statement::composed(query, values), read).await
    }
}

impl SqlStore {
    /// The statement that adds an entry, for the transaction of its act.
    pub(crate) fn record(&self, entry: &AuditEntry) -> Statement {
        sql(RECORD, row(entry, self.commits.next_tag()))
    }
}

/// `number` must differ from that of any other entry of the same millisecond.
pub(crate) fn row(entry: &AuditEntry, number: i64) -> [Param; 8] {
    let AuditEntry { at, action, actor, r#match, player, token, ref reason } = *entry;
    let (action, actor) = (<&str>::from(action), actor.to_string());
    params![at, number, action, actor, r#match, player, token, reason.clone()]
}

fn read(row: &Row) -> Result<(AuditCursor, AuditEntry)> {
    let entry = AuditEntry {
        r#match: row.parse("match_id").ok(),
        player: row.parse("player").ok(),
        token: row.parse("token").ok(),
        reason: row.get("reason")?,
        ..AuditEntry::new(row.time("at")?, row.parse("action")?, row.parse("actor")?)
    };
    Ok((AuditCursor { at: entry.at, number: row.get("number")? }, entry))
}
