//! Appending to logs, and reading them.

use async_trait::async_trait;
use kharman_domain::app::{Append, Appended, Error, KeyUse, MatchStore, Occasion, Result};
use kharman_domain::matches::{Log, MatchId, Record, Seq};
use kharman_domain::player::TokenId;

use crate::sql::SqlStore;
use crate::sql::db::{Connection, Row, params, sql};

const SECRET: &str = "SELECT secret FROM secrets WHERE match_id = $1";
const RECORDS: &str = "SELECT * FROM events WHERE match_id = $1 AND seq > $2 ORDER BY seq";

#[async_trait]
impl MatchStore for SqlStore {
    async fn append(&self, append: Append) -> Result<Appended> {
        // A repeated move can be legal again, so a key from before the upgrade is looked up first.
        if let (Occasion::Move, Some((key, _))) = (append.occasion, &append.claim)
            && self.is_from_before_upgrade(append.id)
            && Box::pin(self.use_before_upgrade(key, append.id)).await? != KeyUse::Unused
        {
            return Err(Error::KeyReused);
        }
        self.writer.append(append).await
    }

    async fn log(&self, id: MatchId) -> Result<Option<Log>> {
        let (has_secret, log) = read(&mut self.database.read().await?, id).await?;
        Ok(has_secret.then_some(log))
    }

    async fn records_after(&self, id: MatchId, seq: Seq) -> Result<Vec<Record>> {
        self.database.all(sql(RECORDS, params![id, seq]), |row| Ok(record(row))).await
    }
}

/// Whether a match has a secret, and its log. A missing or damaged secret reads as zeros, with
/// which the log does not fold.
pub(crate) async fn read(connection: &mut Connection, id: MatchId) -> Result<(bool, Log)> {
    let queries = [sql(SECRET, params![id]), sql(RECORDS, params![id, Seq::ZERO])];
    let rows = connection.fetch(queries).await?;
    let has_secret = rows.first().is_some_and(|row| row.has("secret"));
    let secret = rows.first().and_then(|row| row.bytes("secret").ok()).unwrap_or([0; 32].into());
    let records = rows.iter().skip(has_secret.into()).map(record).collect();
    Ok((has_secret, Log { id, secret, records }))
}

/// A damaged column reads as zeros, so that the audit can say which event it is in.
pub(crate) fn record(row: &Row) -> Record {
    Record {
        seq: row.number("seq").unwrap_or_default(),
        at: row.time("at").unwrap_or_default(),
        data: row.get("data").unwrap_or_default(),
        hash: row.bytes("hash").unwrap_or([0; 32].into()),
        token: row.get::<[u8; 16]>("token").ok().map(TokenId::from),
    }
}
