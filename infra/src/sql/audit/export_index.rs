//! The index of the bulk export.

use async_trait::async_trait;
use kharman_domain::app::store::{Bookmark, Place, Stored};
use kharman_domain::app::{ExportIndex, IndexEntry, IndexKey};
use kharman_domain::time::Timestamp;

use super::SqlStore;
use super::error::Result;
use super::row::bookmark;
use super::statement::{Param, Statement, params, sql};

const BOOKMARK: &str = "SELECT place, revision FROM bookmarks WHERE name = 'export index'";
/// It always writes the row, so that nodes take turns.
const MOVE_BOOKMARK: &str = "UPDATE bookmarks
    SET place = CASE WHEN place < $1 THEN $1 ELSE place END, revision = revision + 1
    WHERE name = 'export index'";
const ADD: &str =
    "INSERT INTO export_index (player, game, rules_version, rated, place, finished_at) VALUES";
const LATEST_TIME: &str = "SELECT COALESCE(MAX(finished_at), -1) AS value FROM finishing_times";
const ADD_TIMES: &str = "INSERT INTO finishing_times (finished_at, place) VALUES";
const FIRST_SINCE: &str =
    "SELECT place FROM finishing_times WHERE finished_at >= $1 ORDER BY finished_at LIMIT 1";

/// One step into the index for each key.
const WANTED: &str = "WITH wanted (player, game, rules_version, rated, past, since) AS (VALUES";
const NEXT_PLACES: &str = ") SELECT (
    SELECT place FROM export_index AS entry
    WHERE (entry.player, entry.game, entry.rules_version, entry.rated)
            = (wanted.player, wanted.game, wanted.rules_version, wanted.rated)
        AND entry.place > wanted.past AND entry.finished_at >= wanted.since
    ORDER BY place LIMIT 1) AS place FROM wanted";

#[async_trait]
impl ExportIndex for SqlStore {
    async fn bookmark(&self) -> Stored<Bookmark> {
        Ok(bookmark(&self.database.fetch(sql(BOOKMARK, [])).await?, "bookmarks.place")?)
    }

    async fn add(&self, entries: &[IndexEntry], to: Place) -> Stored<()> {
        let mut transaction = self.database.begin().await?;
        transaction.fetch(sql(MOVE_BOOKMARK, params![to])).await?;
        let mut latest = transaction.integer(sql(LATEST_TIME, [])).await?;
        let is_latest = |entry: &&IndexEntry| {
            let before = latest;
            latest = latest.max(entry.finished_at.millis());
            latest > before
        };
        let times = entries.iter().filter(is_latest).map(|it| params![it.finished_at, it.place]);
        let mut inserts = Statement::for_rows(ADD_TIMES, times, "");
        let rows = entries.iter().map(|it| values(&it.key, it.place, it.finished_at));
        inserts.extend(Statement::for_rows(ADD, rows, "ON CONFLICT DO NOTHING"));
        transaction.fetch_each(inserts).await?;
        Ok(transaction.commit().await?)
    }

    async fn next_place(
        &self,
        keys: &[IndexKey],
        mut after: Place,
        since: Option<Timestamp>,
    ) -> Stored<Option<Place>> {
        if let Some(since) = since {
            let first = self.database.fetch(sql(FIRST_SINCE, params![since])).await?.pop();
            let Some(first) = first else { return Ok(None) };
            after = after.max(Place(first.get::<i64>("place")? - 1));
        }
        let wanted = keys.iter().map(|key| values(key, after, since.unwrap_or_default()));
        let queries = Statement::for_rows(WANTED, wanted, NEXT_PLACES);
        let rows = self.database.fetch_each(queries).await?;
        let places = rows.iter().map(|row| row.get("place")).collect::<Result<Vec<Option<_>>>>()?;
        Ok(places.into_iter().flatten().min().map(Place))
    }
}

fn values(key: &IndexKey, place: Place, time: Timestamp) -> [Param; 6] {
    let player = key.player.map(|id| id.to_string()).unwrap_or_default();
    params![player, key.game, key.rules_version, key.rated, place, time]
}
