//! Deadlines to join, rematches, and what becomes of the seeks behind a match.

use std::time::Duration;

use async_trait::async_trait;
use kharman_domain::app::store::{Due, Stored};
use kharman_domain::app::{Arrangement, ArrangementStore};
use kharman_domain::matches::{Attendance, MatchId};
use kharman_domain::player::PlayerId;
use kharman_domain::time::Timestamp;

use super::SqlStore;
use super::error::Result;
use super::row::Row;
use super::statement::{Param, Statement, params, sql};

const DUE: &str = "SELECT due_at, match_id FROM arrangements
    WHERE due_at <= $1 AND tournament IS NULL AND (due_at, match_id) > ($2, $3)
    ORDER BY due_at, match_id LIMIT 256";
const RESCHEDULE: &str =
    "UPDATE arrangements SET due_at = $2 WHERE match_id = $1 AND due_at IS NOT NULL";
const SETTLE: &str = "UPDATE arrangements SET due_at = NULL
    WHERE match_id = $1 AND due_at IS NOT NULL RETURNING match_id";
const FULFIL_SEEKS: &str = "UPDATE seeks SET is_live = 0 WHERE match_id = $1 AND is_live = 1";
const RENEW_SEEK: &str = "UPDATE seeks SET status = 'waiting', match_id = NULL, due_at = $3
    WHERE match_id = $1 AND player = $2 AND is_live = 1";
const CANCEL_SEEK: &str = "UPDATE seeks
    SET status = 'cancelled', match_id = NULL, is_live = 0, missed_at = $3
    WHERE match_id = $1 AND player = $2 AND is_live = 1";

/// An absent player's other seeks would each keep an opponent waiting in vain.
const CANCEL_OTHER_SEEKS: &str = "UPDATE seeks SET status = 'cancelled', is_live = 0
    WHERE player = $2 AND is_live = 1 AND status = 'waiting'
        AND EXISTS (SELECT 1 FROM seeks WHERE match_id = $1 AND is_live = 1)";

#[async_trait]
impl ArrangementStore for SqlStore {
    async fn arrange(&self, arrangement: &Arrangement, rematch_of: Option<MatchId>) -> Stored<()> {
        let insert = insert(std::slice::from_ref(arrangement), rematch_of)?;
        Ok(self.database.write().await?.fetch_each(insert).await.map(drop)?)
    }

    async fn arrangement(&self, id: MatchId) -> Stored<Option<Arrangement>> {
        let query = "SELECT join_by, least_wait, plan, tournament, due_at FROM arrangements WHERE match_id = $1";
        let Some(row) = self.database.fetch(sql(query, params![id])).await?.pop() else {
            return Ok(None);
        };
        let mut arrangement = Arrangement::new(id, row.time("join_by")?);
        // An unreadable plan counts as none. An error would look like an outage, and be retried for ever.
        arrangement.plan = row.json("plan").ok();
        arrangement.due_at = row.get::<Option<i64>>("due_at")?.map(Timestamp::from_millis);
        arrangement.least_wait = Duration::from_millis(row.number("least_wait")?);
        arrangement.tournament = row.parse("tournament").ok();
        Ok(Some(arrangement))
    }

    async fn rematch(&self, of: MatchId) -> Stored<Option<MatchId>> {
        let query = sql("SELECT match_id FROM arrangements WHERE rematch_of = $1", params![of]);
        Ok(self.database.fetch(query).await?.pop().map(|row| row.parse("match_id")).transpose()?)
    }

    async fn due_arrangements(&self, now: Timestamp, after: Option<Due>) -> Stored<Vec<Due>> {
        let (at, id) = after.unwrap_or((Timestamp::default(), [0; 16].into()));
        let rows = self.database.fetch(sql(DUE, params![now, at, id])).await?;
        Ok(rows.iter().map(due).collect::<Result<_>>()?)
    }

    async fn reschedule(&self, id: MatchId, at: Timestamp) -> Stored<()> {
        Ok(self.database.write().await?.fetch(sql(RESCHEDULE, params![id, at])).await.map(drop)?)
    }

    async fn settle(
        &self,
        id: MatchId,
        attendance: Option<&[(PlayerId, Attendance)]>,
        now: Timestamp,
    ) -> Stored<()> {
        let attendance = attendance.unwrap_or_default();
        let outcome = |&(player, attendance): &(PlayerId, Attendance)| match attendance {
            Attendance::Joined => sql(RENEW_SEEK, params![id, player, now]),
            Attendance::Declined | Attendance::Absent => sql(CANCEL_SEEK, params![id, player, now]),
            Attendance::Excused => sql(CANCEL_SEEK, params![id, player, Param::Int(None)]),
        };
        let mut transaction = self.database.begin().await?;
        if !transaction.fetch(sql(SETTLE, params![id])).await?.is_empty() {
            let outcomes = attendance.iter().map(outcome).chain([sql(FULFIL_SEEKS, params![id])]);
            let absent = attendance.iter().filter(|(_, it)| *it == Attendance::Absent);
            let gone = absent.map(|&(player, _)| sql(CANCEL_OTHER_SEEKS, params![id, player]));
            transaction.fetch_each(gone.chain(outcomes).collect()).await?;
        }
        transaction.commit().await?;
        self.announce(attendance.iter().map(|(player, _)| *player));
        Ok(())
    }
}

pub(super) fn insert(all: &[Arrangement], rematch_of: Option<MatchId>) -> Result<Vec<Statement>> {
    let row = |it: &Arrangement| {
        let plan = it.plan.as_ref().map(serde_json::to_string).transpose();
        let plan = Param::Text(plan.map_err(std::io::Error::from)?);
        let rematch_of = Param::Text(rematch_of.map(|id| id.to_string()));
        let tournament = Param::Text(it.tournament.map(|id| id.to_string()));
        let due_at = Param::Int(it.due_at.map(Timestamp::millis));
        let least_wait = i64::try_from(it.least_wait.as_millis()).unwrap_or(i64::MAX);
        Ok(params![it.id, it.join_by, least_wait, plan, rematch_of, tournament, due_at])
    };
    Ok(Statement::for_rows(
        "INSERT INTO arrangements (match_id, join_by, least_wait, plan, rematch_of, tournament, due_at)
        VALUES",
        all.iter().map(row).collect::<Result<Vec<_>>>()?,
        "ON CONFLICT (rematch_of) DO NOTHING",
    ))
}

pub(super) fn due(row: &Row) -> Result<Due> {
    Ok((row.time("due_at")?, row.parse("match_id")?))
}
