//! Reviews, and the queue for them.

use async_trait::async_trait;
use kharman_domain::app::{Asker, Result, ReviewStore};
use kharman_domain::matches::MatchId;
use kharman_domain::review::Review;
use kharman_domain::time::Timestamp;

use crate::sql::SqlStore;
use crate::sql::db::{Param, params, sql};

const SAVE: &str = "INSERT INTO reviews (match_id, items) VALUES ($1, $2) ON CONFLICT DO NOTHING";
const NOTE_FAILURE: &str = "INSERT INTO review_failures (match_id, failed_at) VALUES ($1, $2)
    ON CONFLICT (match_id) DO UPDATE SET failed_at = excluded.failed_at";
const ENQUEUE: &str = "INSERT INTO review_queue (match_id, asker_group, asker, due)
    VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING";

#[async_trait]
impl ReviewStore for SqlStore {
    async fn review(&self, id: MatchId) -> Result<Option<Review>> {
        let query = sql("SELECT items FROM reviews WHERE match_id = $1", params![id]);
        self.database.one(query, |row| Ok(Review { id, items: row.json("items")? })).await
    }

    async fn save_review(&self, review: &Review) -> Result<()> {
        self.database.change(sql(SAVE, params![review.id, Param::json(&review.items)?])).await?;
        let forget = "DELETE FROM review_failures WHERE match_id = $1";
        self.database.change(sql(forget, params![review.id])).await
    }

    async fn last_failure(&self, id: MatchId) -> Result<Option<Timestamp>> {
        let query = sql("SELECT failed_at FROM review_failures WHERE match_id = $1", params![id]);
        self.database.one(query, |row| Ok(row.time("failed_at")?)).await
    }

    async fn note_failure(&self, id: MatchId, at: Timestamp) -> Result<()> {
        self.database.change(sql(NOTE_FAILURE, params![id, at])).await
    }

    async fn waiting_for(&self, group: &str) -> Result<Vec<(MatchId, String)>> {
        let query =
            sql("SELECT match_id, asker FROM review_queue WHERE asker_group = $1", params![group]);
        self.database.all(query, |row| Ok((row.parse("match_id")?, row.get("asker")?))).await
    }

    async fn enqueue(&self, id: MatchId, asker: &Asker, now: Timestamp) -> Result<()> {
        self.database.change(sql(ENQUEUE, params![id, &*asker.group, &*asker.member, now])).await
    }

    async fn dequeue(&self, id: MatchId) -> Result<()> {
        self.database.change(sql("DELETE FROM review_queue WHERE match_id = $1", params![id])).await
    }
}
