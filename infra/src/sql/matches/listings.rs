//! The projection by which matches are found: by listings, and when they are due.

use async_trait::async_trait;
use kharman_domain::app::store::{Due, ListFilter, ListingStore, Stored};
use kharman_domain::matches::{MatchId, Outline, Progress, Seq, Summary};
use kharman_domain::player::{Caller, PlayerId};
use kharman_domain::time::Timestamp;

use super::SqlStore;
use super::arrangements::due;
use super::error::Result;
use super::rows::{ListingRow, MemberRow, ProgressRow};
use super::search::search;
use super::statement::{Dialects, Param, Statement, dialects, params, sql};

const RELIST: Dialects = dialects!("relist");

/// What a new listing does to one that the match has already.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Existing {
    Keep,
    Replace,
}

/// Writes listings with their members, and the progress of those that have none.
pub(super) fn relist(listings: &[&(Outline, Progress)], existing: Existing) -> Result<Statement> {
    let outlines = || listings.iter().map(|(outline, _)| outline);
    Ok(RELIST.with([
        Param::json(listings.iter().map(|(outline, it)| ProgressRow::new(outline.id, *it)))?,
        Param::json(outlines().map(ListingRow::new).collect::<Result<Vec<_>>>()?)?,
        Param::json(outlines().flat_map(MemberRow::all))?,
        Param::from(existing == Existing::Replace),
    ]))
}

#[async_trait]
impl ListingStore for SqlStore {
    async fn list(&self, caller: Caller, filter: &ListFilter) -> Stored<Vec<Summary>> {
        Ok(search(&self.database, caller.player(), filter).await?)
    }

    async fn latest(&self, ids: &[MatchId]) -> Stored<Vec<(MatchId, Seq)>> {
        let head = "SELECT match_id, seq FROM progress WHERE match_id IN";
        let rows = self.database.fetch_each(Statement::for_keys(head, ids, "")).await?;
        Ok(rows
            .iter()
            .map(|row| Ok((row.parse("match_id")?, row.number("seq")?)))
            .collect::<Result<_>>()?)
    }

    async fn due(&self, now: Timestamp, after: Option<Due>) -> Stored<Vec<Due>> {
        let (since, id) = after
            .map_or((i64::MIN, String::new()), |(due_at, id)| (due_at.millis(), id.to_string()));
        let query = sql(
            "SELECT due_at, match_id FROM progress
            WHERE due_at <= $1 AND (due_at, match_id) > ($2, $3) ORDER BY due_at, match_id LIMIT 256",
            params![now, since, id],
        );
        let rows = self.database.fetch(query).await?;
        Ok(rows.iter().map(due).collect::<Result<_>>()?)
    }

    async fn bot_matches(&self, creator: PlayerId) -> Stored<u64> {
        let query =
            sql("SELECT COUNT(*) AS value FROM listings WHERE bots_for = $1", params![creator]);
        Ok(self.database.read().await?.integer(query).await?.unsigned_abs())
    }

    async fn clear_listings(&self) -> Stored<()> {
        let mut transaction = self.database.begin().await?;
        if self.database.is_postgres() {
            // Otherwise a match that is listed between two deletes would lose half of its rows.
            let lock = "LOCK TABLE progress, listings, members IN EXCLUSIVE MODE";
            transaction.fetch(sql(lock, [])).await?;
        }
        for delete in ["DELETE FROM progress", "DELETE FROM listings", "DELETE FROM members"] {
            transaction.fetch_patiently(sql(delete, [])).await?;
        }
        Ok(transaction.commit().await?)
    }

    async fn relist(&self, listings: Vec<(Outline, Progress)>) -> Stored<()> {
        let mut transaction = self.database.begin().await?;
        transaction.fetch(relist(&Vec::from_iter(&listings), Existing::Keep)?).await?;
        Ok(transaction.commit().await?)
    }
}
