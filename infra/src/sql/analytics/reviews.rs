//! Reviews, and the queue for them.

use async_trait::async_trait;
use kharman_domain::app::store::{Due, Stored};
use kharman_domain::app::{Asker, ReviewStore};
use kharman_domain::matches::MatchId;
use kharman_domain::review::Review;
use kharman_domain::time::Timestamp;

use super::SqlStore;
use super::error::Result;
use super::row::Row;
use super::statement::{Param, Statement, params, sql};

const SAVE: &str = "INSERT INTO reviews (match_id, items) VALUES ($1, $2) ON CONFLICT DO NOTHING";

const NOTE_FAILURE: &str = "INSERT INTO review_failures (match_id, failed_at) VALUES ($1, $2)
    ON CONFLICT (match_id) DO UPDATE SET failed_at = excluded.failed_at";

const ENQUEUE: &str = "INSERT INTO review_queue (match_id, asker_group, asker, asked_at)
    VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING";

const QUEUE: &str = "SELECT asked_at, match_id FROM review_queue
    WHERE (asked_at, match_id) > ($1, $2) ORDER BY asked_at, match_id LIMIT 1000";

#[async_trait]
impl ReviewStore for SqlStore {
    async fn review(&self, id: MatchId) -> Stored<Option<Review>> {
        let query = sql("SELECT items FROM reviews WHERE match_id = $1", params![id]);
        let row = self.database.fetch(query).await?.pop();
        Ok(row.map(|row| row.json("items")).transpose()?.map(|items| Review { id, items }))
    }

    async fn save_review(&self, review: &Review) -> Stored<()> {
        self.change_reviews(sql(SAVE, params![review.id, Param::json(&review.items)?])).await?;
        let forget = "DELETE FROM review_failures WHERE match_id = $1";
        self.change_reviews(sql(forget, params![review.id])).await
    }

    async fn last_failure(&self, id: MatchId) -> Stored<Option<Timestamp>> {
        let query = sql("SELECT failed_at FROM review_failures WHERE match_id = $1", params![id]);
        let row = self.database.fetch(query).await?.pop();
        Ok(row.map(|row| row.time("failed_at")).transpose()?)
    }

    async fn note_failure(&self, id: MatchId, at: Timestamp) -> Stored<()> {
        self.change_reviews(sql(NOTE_FAILURE, params![id, at])).await
    }

    async fn waiting_for(&self, group: &str) -> Stored<Vec<(MatchId, String)>> {
        let query = "SELECT match_id, asker FROM review_queue WHERE asker_group = $1";
        let rows = self.database.fetch(sql(query, params![group])).await?;
        let read = |row: &Row| Ok((row.parse("match_id")?, row.get("asker")?));
        Ok(rows.iter().map(read).collect::<Result<_>>()?)
    }

    async fn enqueue(&self, id: MatchId, asker: &Asker, now: Timestamp) -> Stored<()> {
        self.change_reviews(sql(ENQUEUE, params![id, &*asker.group, &*asker.member, now])).await
    }

    async fn dequeue(&self, id: MatchId) -> Stored<()> {
        self.change_reviews(sql("DELETE FROM review_queue WHERE match_id = $1", params![id])).await
    }

    async fn queue(&self, after: Option<Due>) -> Stored<Vec<Due>> {
        let start = after.map_or(params![i64::MIN, ""], |(time, id)| params![time, id]);
        let rows = self.database.fetch(sql(QUEUE, start)).await?;
        let read = |row: &Row| Ok((row.time("asked_at")?, row.parse("match_id")?));
        Ok(rows.iter().map(read).collect::<Result<_>>()?)
    }
}

impl SqlStore {
    async fn change_reviews(&self, statement: Statement) -> Stored<()> {
        self.database.write().await?.fetch(statement).await?;
        Ok(())
    }
}
