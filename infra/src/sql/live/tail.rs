//! The log of commits, as a node's tail reads it.

use std::sync::Weak;

use async_trait::async_trait;
use kharman_domain::app::{
    Actor, AuditAction, AuditEntry, Commit, CommitLog, Head, Position, Result, Tail, Touch,
};
use kharman_domain::matches::{Clock, MatchId, Seq};
use kharman_domain::time::Timestamp;

use crate::sql::SqlStore;
use crate::sql::core::{Commits, Entry};
use crate::sql::db::{Row, damaged, params, sql};

/// A tail that is further behind than this starts afresh.
const MAX_COMMITS: u32 = 1024;

/// The first row is the commit that the tail has. The outer join gives the head even without it.
const COMMITS_FROM: &str = "SELECT head.*, later.position AS number, later.tag AS its_tag,
        CASE WHEN later.position > $1 THEN touched END AS touched
    FROM head LEFT JOIN commits AS later
        ON later.position BETWEEN $1 AND $2 AND head.position <= $2
    ORDER BY later.position";
const GRACED: &str = "SELECT match_id, seq, player FROM progress
    LEFT JOIN (SELECT match_id, player FROM members WHERE is_seated = 1) AS seated USING (match_id)
    WHERE due < $1 ORDER BY due, match_id";

#[async_trait]
impl CommitLog for SqlStore {
    fn feed(&self, tail: Weak<Tail>) {
        self.commits.tail.get_or_init(|| tail);
    }

    async fn commits_after(&self, position: Position) -> Result<(Head, Option<Vec<Commit>>)> {
        let range = params![position.number, position.number + i64::from(MAX_COMMITS)];
        let rows = self.database.fetch(sql(COMMITS_FROM, range)).await?;
        let (first, later) = rows.split_first().ok_or_else(|| damaged("head"))?;
        let head = Commits::head(first)?;
        let position_of = |row: &Row| {
            Some(Position { number: row.get("number").ok()?, tag: row.get("its_tag").ok()? })
        };
        let commit = |row: &Row| {
            let position = position_of(row)?;
            let touches =
                self.commits.touches(position.tag, &row.get::<Vec<u8>>("touched").ok()?)?;
            Some(Commit { position, touches })
        };
        let commits = later.iter().map(commit).collect::<Option<Vec<_>>>();
        let Some(mut commits) = commits.filter(|_| position_of(first) == Some(position)) else {
            self.commits.forget_all();
            return Ok((head, None));
        };
        let outage_position: i64 = first.get("outage_position")?;
        if let Some(outage) = commits.iter_mut().find(|it| it.position.number == outage_position) {
            outage.touches.extend(self.graced(head.outage).await?);
        }
        Ok((head, Some(commits)))
    }

    async fn record_outage(&self, at: Timestamp) -> Result<()> {
        // This must not queue behind other small writes. On PostgreSQL it must not queue behind the
        // hung move that caused the outage either.
        let database = &self.database;
        let connection =
            if database.is_postgres() { database.read().await } else { database.writer().await };
        let entry = Entry { outage: Some(at), ..self.commits.entry([]) };
        let mut transaction = connection?.begin().await?;
        let outage = AuditEntry::new(at, AuditAction::Outage, Actor::Server);
        transaction.fetch(self.record(&outage)).await?;
        Ok(self.commits.commit(transaction, entry).await?)
    }

    async fn probe(&self) -> Result<()> {
        self.writer.probe().await
    }

    async fn ping(&self) -> Result<()> {
        self.writer.check().await?;
        Ok(self.database.check_writable().await?)
    }
}

impl SqlStore {
    /// A touch of each match whose deadline the grace after an `outage` may move.
    async fn graced(&self, outage: Timestamp) -> Result<Vec<Touch>> {
        let read =
            |row: &Row| Ok((row.parse("match_id")?, row.number("seq")?, row.parse("player").ok()));
        let rows: Vec<(MatchId, Seq, _)> =
            self.database.all(sql(GRACED, params![outage + Clock::LONGEST_GRACE]), read).await?;
        let touch = |rows: &[(_, _, Option<_>)]| {
            Touch::of_match(rows[0].0, rows[0].1, rows.iter().filter_map(|it| it.2).collect())
        };
        Ok(rows.chunk_by(|one, next| one.0 == next.0).map(touch).collect())
    }
}
