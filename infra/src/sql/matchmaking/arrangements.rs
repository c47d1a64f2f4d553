//! Deadlines to join, rematches, and what becomes of the seeks behind a match.

use std::collections::BTreeSet;
use std::time::Duration;

use async_trait::async_trait;
use kharman_domain::app::{Arrangement, ArrangementStore, Result, Touch};
use kharman_domain::matches::{Attendance, Match, MatchId};
use kharman_domain::player::PlayerId;
use kharman_domain::time::Timestamp;

use crate::sql::SqlStore;
use crate::sql::core::Entry;
use crate::sql::db::{Param, Row, Statement, StoreError, params, sql};

const INSERT: &str = "INSERT INTO arrangements
    (match_id, join_by, least_wait, plan, rematch_of, tournament, due) VALUES";
const SUPERSEDE: &str = "UPDATE arrangements SET rematch_of = NULL WHERE match_id = $1";
const RESCHEDULE: &str = "UPDATE arrangements SET due = $2 WHERE match_id = $1 AND due IS NOT NULL";
const SETTLE: &str = "UPDATE arrangements SET due = NULL
    WHERE match_id = $1 AND due IS NOT NULL RETURNING match_id";
const FULFIL_SEEKS: &str = "UPDATE seeks SET is_live = 0 WHERE match_id = $1 AND is_live = 1";
const RENEW_SEEK: &str = "UPDATE seeks
    SET status = 'waiting', match_id = NULL, due = $3, expires_at = expires_at + $4,
        let_down_at = COALESCE($5, let_down_at)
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
    async fn arrange_rematch(
        &self,
        arrangement: &Arrangement,
        of: &Match,
        replaces: Option<MatchId>,
    ) -> Result<()> {
        let unless_taken = "ON CONFLICT (rematch_of) DO NOTHING RETURNING match_id";
        let mut statements = Vec::from_iter(replaces.map(|id| sql(SUPERSEDE, params![id])));
        statements.extend(Statement::for_rows(INSERT, [row(arrangement)?], unless_taken));
        let mut transaction = self.database.begin().await?;
        if transaction.fetch(statements).await?.is_empty() {
            return Ok(transaction.roll_back().await?);
        }
        let players = Vec::from_iter(BTreeSet::from_iter(of.players()));
        let departures = players.iter().map(|&player| (player, of.id())).collect();
        let entry = self.commits.entry([Touch::of_match(of.id(), of.seq(), players)]);
        Ok(self.commits.commit(transaction, Entry { departures, ..entry }).await?)
    }

    async fn arrangement(&self, id: MatchId) -> Result<Option<Arrangement>> {
        let query = "SELECT join_by, least_wait, plan, tournament, rematch_of, due
            FROM arrangements WHERE match_id = $1";
        let read = |row: &Row| {
            Ok(Arrangement {
                id,
                join_by: row.time("join_by")?,
                least_wait: Duration::from_millis(row.number("least_wait")?),
                // An error here would look like an outage, and be retried for ever.
                plan: row.json("plan").ok(),
                due_at: row.time("due").ok(),
                tournament: row.parse("tournament").ok(),
                rematch_of: row.parse("rematch_of").ok(),
            })
        };
        self.database.one(sql(query, params![id]), read).await
    }

    async fn rematch(&self, of: MatchId) -> Result<Option<MatchId>> {
        let query = sql("SELECT match_id FROM arrangements WHERE rematch_of = $1", params![of]);
        Ok(self.database.column(query, "match_id").await?.pop())
    }

    async fn reschedule(&self, id: MatchId, at: Timestamp) -> Result<()> {
        self.database.change(sql(RESCHEDULE, params![id, at])).await
    }

    async fn settle(
        &self,
        id: MatchId,
        attendance: Option<&[(PlayerId, Attendance)]>,
        waited: Duration,
        now: Timestamp,
    ) -> Result<()> {
        let attendance = attendance.unwrap_or_default();
        let renew = |player, let_down_at: Option<Timestamp>| {
            sql(RENEW_SEEK, params![id, player, now, waited, let_down_at])
        };
        let outcome = |&(player, attendance): &(PlayerId, Attendance)| match attendance {
            Attendance::Joined => renew(player, Some(now)),
            Attendance::Excused => renew(player, None),
            Attendance::Declined | Attendance::Absent => sql(CANCEL_SEEK, params![id, player, now]),
        };
        let mut transaction = self.database.begin().await?;
        if !transaction.fetch(sql(SETTLE, params![id])).await?.is_empty() {
            let outcomes = attendance.iter().map(outcome).chain([sql(FULFIL_SEEKS, params![id])]);
            let absent = attendance.iter().filter(|(_, it)| *it == Attendance::Absent);
            let gone = absent.map(|&(player, _)| sql(CANCEL_OTHER_SEEKS, params![id, player]));
            transaction.fetch(gone.chain(outcomes).collect::<Vec<_>>()).await?;
        }
        let touches = attendance.iter().map(|&(player, _)| Touch::Seeks(player));
        Ok(self.commits.commit(transaction, self.commits.entry(touches)).await?)
    }
}

pub(crate) fn insert(all: &[Arrangement]) -> Result<Vec<Statement>> {
    let rows = all.iter().map(row).collect::<Result<Vec<_>, _>>()?;
    Ok(Statement::for_rows(INSERT, rows, ""))
}

pub(crate) fn row(it: &Arrangement) -> Result<[Param; 7], StoreError> {
    let plan = it.plan.as_ref().map_or(Ok(Param::Text(None)), Param::json)?;
    Ok(params![it.id, it.join_by, it.least_wait, plan, it.rematch_of, it.tournament, it.due_at])
}
