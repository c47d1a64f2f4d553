//! Reading logs.

use std::collections::BTreeMap;

use async_trait::async_trait;
use kharman_domain::app::store::{
    Append, Appended, Claim, Dossier, EventStore, Place, RetryKey, Stored,
};
use kharman_domain::matches::{Log, MatchId, Record, Seq};
use kharman_domain::proof::PublicKey;
use kharman_domain::registry::GameId;
use kharman_domain::time::Timestamp;

use super::connection::Connection;
use super::error::Result;
use super::row::Row;
use super::statement::{Param, params, sql};
use super::{SqlStore, retry_keys};

/// How many matches' dossiers are read at once.
const PAGE: u32 = 64;

const SECRET: &str = "SELECT secret FROM secrets WHERE match_id = $1";

#[async_trait]
impl EventStore for SqlStore {
    async fn append(&self, append: Append) -> Stored<Appended> {
        self.writer.append(append).await
    }

    async fn log(&self, id: MatchId) -> Stored<Option<Log>> {
        Ok(log(&mut self.database.read().await?, id).await?)
    }

    async fn records_after(&self, id: MatchId, seq: Seq) -> Stored<Vec<Record>> {
        Ok(records_after(&mut self.database.read().await?, id, seq).await?)
    }

    async fn claim(&self, key: &RetryKey) -> Stored<Option<Claim>> {
        Ok(retry_keys::find(&self.database, key).await?)
    }

    fn prefers_abridged_claims(&self) -> bool {
        !self.database.is_postgres()
    }

    async fn published(
        &self,
        game: Option<GameId>,
        after: Place,
        limit: u32,
    ) -> Stored<Vec<(Place, Log)>> {
        let places = match game {
            None => sql(
                "SELECT place, match_id FROM finishes WHERE place > $1 ORDER BY place LIMIT $2",
                params![after, limit],
            ),
            Some(game) => sql(
                "SELECT place, match_id FROM finishes WHERE place > $1 AND game = $3
                ORDER BY place LIMIT $2",
                params![after, limit, game],
            ),
        };
        let places = self.database.fetch(places).await?;
        if places.is_empty() {
            // A reader who is up to date need not queue behind those who are not.
            return Ok(Vec::new());
        }
        let mut connection = self.database.bulk().await?;
        let mut page = Vec::new();
        for row in places {
            let id = row.parse("match_id")?;
            // As in a dossier, a missing or malformed secret reads as zeros, and fails one match.
            let secret = connection.fetch(sql(SECRET, params![id])).await?.pop();
            let secret = secret.and_then(|row| row.bytes("secret").ok()).unwrap_or([0; 32].into());
            let records = records_after(&mut connection, id, Seq::ZERO).await?;
            page.push((Place(row.get("place")?), Log { id, secret, records }));
        }
        Ok(page)
    }

    async fn dossiers(&self, after: Option<MatchId>) -> Stored<Vec<Dossier>> {
        let mut snapshot = self.database.bulk().await?.snapshot().await?;
        let dossiers = dossiers(&mut snapshot, after).await?;
        snapshot.commit().await?;
        Ok(dossiers)
    }

    async fn count(&self) -> Stored<u64> {
        let query = sql("SELECT COUNT(*) AS matches FROM secrets", []);
        let rows = self.database.bulk().await?.fetch_patiently(query).await?;
        Ok(rows.first().map_or(Ok(0), |row| row.number("matches"))?)
    }

    async fn lost_places(&self) -> Stored<i64> {
        let query = "SELECT value - (SELECT COUNT(*) FROM finishes WHERE place BETWEEN 1 AND value)
            AS lost FROM counters WHERE name = 'finishes'";
        let rows = self.database.bulk().await?.fetch_patiently(sql(query, [])).await?;
        Ok(rows.first().map_or(Ok(0), |row| row.get("lost"))?)
    }

    async fn public_keys(&self) -> Stored<Vec<PublicKey>> {
        Ok(self.signers().await?.iter().map(crate::Ed25519Signer::public_key).collect())
    }

    async fn ping(&self) -> Stored<()> {
        self.database.fetch(sql("SELECT 1 FROM counters LIMIT 1", [])).await?;
        Ok(self.writer.check(&self.database).await?)
    }
}

async fn log(connection: &mut Connection, id: MatchId) -> Result<Option<Log>> {
    let Some(row) = connection.fetch(sql(SECRET, params![id])).await?.pop() else {
        return Ok(None);
    };
    let records = records_after(connection, id, Seq::ZERO).await?;
    // A damaged secret reads as zeros, with which the match does not fold.
    Ok(Some(Log { id, secret: row.bytes("secret").unwrap_or([0; 32].into()), records }))
}

async fn records_after(connection: &mut Connection, id: MatchId, seq: Seq) -> Result<Vec<Record>> {
    let query = sql(
        "SELECT seq, at, data, hash FROM events WHERE match_id = $1 AND seq > $2 ORDER BY seq",
        params![id, seq],
    );
    Ok(connection.fetch(query).await?.iter().map(record).collect())
}

/// A damaged column reads as zeros, so that the audit can say which event it is in.
pub(super) fn record(row: &Row) -> Record {
    Record {
        seq: row.number("seq").unwrap_or_default(),
        at: Timestamp::from_millis(row.get("at").unwrap_or_default()),
        data: row.get("data").unwrap_or_default(),
        hash: row.bytes("hash").unwrap_or([0; 32].into()),
    }
}

/// Reads every table over one range of ids, so that a row missing from any of them shows.
async fn dossiers(snapshot: &mut Connection, after: Option<MatchId>) -> Result<Vec<Dossier>> {
    let from = after.map_or_else(|| Param::from(""), Param::from);
    let ids = "SELECT DISTINCT match_id FROM events WHERE match_id > $1 ORDER BY match_id LIMIT $2";
    let ids = snapshot.fetch(sql(ids, params![from.clone(), PAGE])).await?;
    let to = ids.get(PAGE as usize - 1).map_or(Ok("~"), |last| last.get("match_id"))?;
    let in_range = |query| sql(query, params![from.clone(), to]);

    let mut found = Dossiers::default();
    let events = in_range(
        "SELECT seq, at, data, hash, match_id FROM events
        WHERE match_id > $1 AND match_id <= $2 ORDER BY match_id, seq",
    );
    for row in snapshot.fetch(events).await? {
        found.of(row.parse("match_id")?).log.records.push(record(&row));
    }
    let secrets = "SELECT match_id, secret FROM secrets WHERE match_id > $1 AND match_id <= $2";
    for row in snapshot.fetch(in_range(secrets)).await? {
        found.of(row.parse("match_id")?).log.secret = row.bytes("secret").unwrap_or([0; 32].into());
    }
    let listed = in_range(
        "SELECT match_id, seq FROM progress JOIN listings USING (match_id)
        WHERE match_id > $1 AND match_id <= $2",
    );
    for row in snapshot.fetch(listed).await? {
        found.of(row.parse("match_id")?).listed_seq = row.number("seq").ok();
    }
    let finishes = "SELECT match_id, game FROM finishes WHERE match_id > $1 AND match_id <= $2";
    for row in snapshot.fetch(in_range(finishes)).await? {
        found.of(row.parse("match_id")?).published_as = Some(row.get("game")?);
    }
    Ok(found.0.into_values().collect())
}

#[derive(Default)]
struct Dossiers(BTreeMap<MatchId, Dossier>);

impl Dossiers {
    fn of(&mut self, id: MatchId) -> &mut Dossier {
        self.0.entry(id).or_insert_with(|| Dossier {
            log: Log { id, secret: [0; 32].into(), records: Vec::new() },
            listed_seq: None,
            published_as: None,
        })
    }
}
