//! What nodes agree on about due work: leases, and the last outage.

use async_trait::async_trait;
use kharman_domain::app::Agenda;
use kharman_domain::app::store::Stored;
use kharman_domain::time::Timestamp;

use super::SqlStore;
use super::statement::{params, sql};

/// Also clears away leases that have run out, without waiting for one that is being taken.
const LEASE: &str = "
    WITH cleared AS (
        DELETE FROM leases WHERE work IN (
            SELECT work FROM leases WHERE expires_at <= $3 AND work <> $1 FOR UPDATE SKIP LOCKED)
    )
    INSERT INTO leases (work, holder, expires_at) VALUES ($1, $2, $4)
    ON CONFLICT (work) DO UPDATE SET holder = excluded.holder, expires_at = excluded.expires_at
        WHERE leases.holder = excluded.holder OR leases.expires_at <= $3
    RETURNING work";

const RECORD_OUTAGE: &str = "
    UPDATE counters SET value = CASE WHEN value BETWEEN $1 AND $2 THEN value ELSE $1 END
    WHERE name = 'outage' RETURNING value";

#[async_trait]
impl Agenda for SqlStore {
    async fn lease(&self, work: &str, now: Timestamp, until: Timestamp) -> Stored<bool> {
        if !self.database.is_postgres() {
            return Ok(true);
        }
        let lease = sql(LEASE, params![work, self.node.to_string(), now, until]);
        Ok(!self.database.write().await?.fetch(lease).await?.is_empty())
    }

    async fn probe_write(&self) -> Stored<()> {
        Ok(super::batch::probe_write(&self.database).await?)
    }

    async fn last_outage(&self) -> Stored<Timestamp> {
        let query = sql("SELECT value FROM counters WHERE name = 'outage'", []);
        Ok(Timestamp::from_millis(self.database.read().await?.integer(query).await?))
    }

    async fn record_outage(&self, at: Timestamp, not_after: Timestamp) -> Stored<Timestamp> {
        // It waits behind no other write, and on PostgreSQL not behind the hung move that it tells of.
        let database = &self.database;
        let link =
            if database.is_postgres() { database.read().await } else { database.writer().await };
        Ok(Timestamp::from_millis(link?.integer(sql(RECORD_OUTAGE, params![at, not_after])).await?))
    }
}
