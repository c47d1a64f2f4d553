//! The bulk export: public finished matches, and the index by which they are filtered.

use async_trait::async_trait;
use kharman_domain::app::{ExportStore, IndexEntry, IndexKey, Place, Result, Signer};
use kharman_domain::matches::Log;
use kharman_domain::proof::PublicKey;
use kharman_domain::registry::GameId;
use kharman_domain::time::Timestamp;

use crate::Ed25519Signer;
use crate::sql::SqlStore;
use crate::sql::db::{Param, Statement, params, sql};
use crate::sql::matches::logs;

const PLACES: &str =
    "SELECT place, match_id FROM finishes WHERE place > $1 ORDER BY place LIMIT $2";
const PLACES_OF_GAME: &str =
    "SELECT place, match_id FROM finishes WHERE place > $1 AND game = $3 ORDER BY place LIMIT $2";
/// It always writes the row, so that nodes take turns.
const MOVE_CHECKPOINT: &str = "UPDATE checkpoints
    SET place = CASE WHEN place < $1 THEN $1 ELSE place END, revision = revision + 1
    WHERE name = 'export_index'";
const ADD: &str =
    "INSERT INTO export_index (player, game, rules_version, rated, place, finished_at) VALUES";
const LATEST_TIME: &str =
    "SELECT finished_at, place FROM finishing_times ORDER BY finished_at DESC LIMIT 1";
const RAISE_LATENESS: &str =
    "UPDATE checkpoints SET lateness = $1 WHERE name = 'export_index' AND lateness < $1";
const ADD_TIMES: &str = "INSERT INTO finishing_times (finished_at, place) VALUES";
const FIRST_SINCE: &str =
    "SELECT place FROM finishing_times WHERE finished_at >= $1 ORDER BY finished_at LIMIT 1";

/// Matches are not quite in the order of their times. From this place on, even one that is as late
/// as any has been finished after the time.
const FIRST_BEYOND: &str = "SELECT place FROM finishing_times
    WHERE finished_at > $1 + (SELECT lateness FROM checkpoints WHERE name = 'export_index')
    ORDER BY finished_at LIMIT 1";

/// One step into the index for each key.
const WANTED: &str =
    "WITH wanted (player, game, rules_version, rated, past, since, beyond, latest) AS (VALUES";
const NEXT_PLACES: &str = ") SELECT (
    SELECT place FROM export_index AS entry
    WHERE (entry.player, entry.game, entry.rules_version, entry.rated)
            = (wanted.player, wanted.game, wanted.rules_version, wanted.rated)
        AND entry.place > wanted.past AND entry.place < wanted.beyond
        AND entry.finished_at BETWEEN wanted.since AND wanted.latest
    ORDER BY place LIMIT 1) AS place FROM wanted";

#[async_trait]
impl ExportStore for SqlStore {
    async fn published(
        &self,
        game: Option<GameId>,
        after: Place,
        limit: u32,
    ) -> Result<Vec<(Place, Log)>> {
        let query =
            sql(if game.is_some() { PLACES_OF_GAME } else { PLACES }, params![after, limit, game]);
        let (places, mut page) = (self.database.fetch(query).await?, Vec::new());
        // A reader who is up to date need not queue behind those who are not.
        if !places.is_empty() {
            let mut connection = self.database.bulk().await?;
            for row in places {
                let (_, log) = logs::read(&mut connection, row.parse("match_id")?).await?;
                page.push((Place(row.get("place")?), log));
            }
        }
        Ok(page)
    }

    async fn public_keys(&self) -> Result<Vec<PublicKey>> {
        Ok(self.signers().await?.iter().map(Ed25519Signer::key).collect())
    }

    async fn add_to_index(&self, entries: &[IndexEntry], to: Place) -> Result<()> {
        let mut transaction = self.database.begin().await?;
        transaction.fetch(sql(MOVE_CHECKPOINT, params![to])).await?;
        let (mut latest, known) = match transaction.fetch(sql(LATEST_TIME, [])).await?.pop() {
            Some(row) => (row.get("finished_at")?, Place(row.get("place")?)),
            None => (-1, Place::default()),
        };
        let (mut times, mut lateness) = (Vec::new(), 0_i64);
        for entry in entries {
            let time = entry.finished_at.millis();
            if time > latest {
                latest = time;
                times.push(params![time, entry.place]);
            } else if entry.place > known {
                lateness = lateness.max(latest - time);
            }
        }
        let mut inserts = Statement::for_rows(ADD_TIMES, times, "");
        inserts.extend((lateness > 0).then(|| sql(RAISE_LATENESS, params![lateness])));
        let rows = entries.iter().map(|it| values(&it.key, it.place, it.finished_at));
        inserts.extend(Statement::for_rows(ADD, rows, "ON CONFLICT DO NOTHING"));
        transaction.fetch(inserts).await?;
        Ok(transaction.commit().await?)
    }

    async fn next_place(
        &self,
        keys: &[IndexKey],
        mut after: Place,
        since: Option<Timestamp>,
        until: Option<Timestamp>,
    ) -> Result<Option<Place>> {
        if let Some(since) = since {
            let first = self.database.fetch(sql(FIRST_SINCE, params![since])).await?.pop();
            let Some(first) = first else { return Ok(None) };
            after = after.max(Place(first.get::<i64>("place")? - 1));
        }
        let mut end = params![i64::MAX, i64::MAX];
        if let Some(until) = until {
            let first = self.database.fetch(sql(FIRST_BEYOND, params![until])).await?.pop();
            end = params![first.map_or(Ok(i64::MAX), |row| row.get("place"))?, until];
        }
        let start = |key| values(key, after, since.unwrap_or_default());
        let wanted = keys.iter().map(|key| [&start(key)[..], &end[..]].concat());
        let queries = Statement::for_rows(WANTED, wanted, NEXT_PLACES);
        let places = self.database.all(queries, |row| Ok(row.get::<Option<_>>("place")?)).await?;
        Ok(places.into_iter().flatten().min().map(Place))
    }
}

fn values(key: &IndexKey, place: Place, time: Timestamp) -> [Param; 6] {
    let player = key.player.map(|id| id.to_string()).unwrap_or_default();
    params![player, key.game, key.rules_version, key.rated, place, time]
}
