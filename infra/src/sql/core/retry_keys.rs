//! Retry keys.
//!
//! Nearly all are those of moves. Such a key is two hashes in its event's row, and is unique within
//! its match. Every other key is a row of `retry_keys`.

use async_trait::async_trait;
use kharman_domain::app::{
    Answer, Claim, Error, Fingerprint, KeyStore, KeyUse, Result, Retry, RetryKey,
};
use kharman_domain::game::Seat;
use kharman_domain::matches::MatchId;
use kharman_domain::player::PlayerId;
use sha2::{Digest, Sha256};

use crate::sql::SqlStore;
use crate::sql::db::{Connection, Param, Row, params, sql};

const FIND: &str =
    "SELECT fingerprint, match_id, seq, seat FROM retry_keys WHERE owner = $1 AND name = $2";
const FIND_IN_EVENTS: &str =
    "SELECT retry_fingerprint, seq FROM events WHERE match_id = $1 AND retry_key = $2";
/// Release 0.2 kept the keys of moves on SQLite here, without their matches.
const FIND_ABRIDGED: &str = "SELECT fingerprint, seq FROM move_keys WHERE digest = $1";
pub(crate) const CLAIM: &str =
    "INSERT INTO retry_keys (owner, name, fingerprint, match_id, seq, seat)
    VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING RETURNING name";

#[async_trait]
impl KeyStore for SqlStore {
    async fn key_use(&self, key: &RetryKey, moved_in: Option<MatchId>) -> Result<KeyUse> {
        let Some(id) = moved_in else { return self.use_in_table(key).await };
        let (hash, fingerprint) = hashes(key);
        let read =
            |row: &Row| move_use(row.get::<i64>("retry_fingerprint")? == fingerprint, id, row);
        match self.database.one(sql(FIND_IN_EVENTS, params![id, hash]), read).await? {
            Some(found) => Ok(found),
            None => self.use_before_upgrade(key, id).await,
        }
    }

    async fn claim_key(&self, claim: &Claim) -> Result<()> {
        Ok(self.begin_for(Some(claim), None).await?.commit().await?)
    }
}

impl SqlStore {
    pub(crate) fn is_from_before_upgrade(&self, id: MatchId) -> bool {
        self.last_old_match.is_some_and(|last| id <= last)
    }

    /// What a key was used for under an earlier release, if the match `id` is that old.
    pub(crate) async fn use_before_upgrade(&self, key: &RetryKey, id: MatchId) -> Result<KeyUse> {
        if !self.is_from_before_upgrade(id) {
            return Ok(KeyUse::Unused);
        }
        let abridged = Sha256::new()
            .chain_update(key.retry.fingerprint.as_bytes())
            .chain_update(id.as_bytes())
            .finalize();
        let read =
            |row: &Row| move_use(row.get::<Vec<u8>>("fingerprint")? == abridged[..6], id, row);
        let query = sql(FIND_ABRIDGED, params![digest(key)[..10].to_vec()]);
        match self.database.one(query, read).await? {
            Some(found) => Ok(found),
            None => self.use_in_table(key).await,
        }
    }

    async fn use_in_table(&self, key: &RetryKey) -> Result<KeyUse> {
        let read = |row: &Row| {
            if row.bytes::<Fingerprint>("fingerprint")? != key.retry.fingerprint {
                return Ok(KeyUse::OtherRequest);
            }
            let subject = *row.parse::<MatchId>("match_id")?.as_bytes();
            let seat = row.get::<Option<u8>>("seat")?.and_then(|seat| Seat::try_from(seat).ok());
            Ok(KeyUse::SameRequest(Answer { subject, seq: row.number("seq")?, seat }))
        };
        let query = sql(FIND, params![owner(key), &*key.retry.key]);
        Ok(self.database.one(query, read).await?.unwrap_or(KeyUse::Unused))
    }

    /// Starts a transaction that claims a key and then locks a player. Every transaction takes the
    /// two in this order, so none can deadlock with another.
    ///
    /// The lock holds off other changes to the account, and other creations that count against its
    /// limits. SQLite has one writer anyway.
    pub(crate) async fn begin_for(
        &self,
        claim: Option<&Claim>,
        player: Option<PlayerId>,
    ) -> Result<Connection> {
        let mut transaction = self.database.begin().await?;
        if let Some(claim) = claim
            && transaction.fetch(sql(CLAIM, claim_row(claim))).await?.is_empty()
        {
            transaction.roll_back().await?;
            return Err(Error::KeyReused);
        }
        if let Some(player) = player.filter(|_| self.database.is_postgres()) {
            let lock = sql("SELECT FROM players WHERE id = $1 FOR UPDATE", params![player]);
            transaction.fetch(lock).await?;
        }
        Ok(transaction)
    }
}

fn move_use(is_same: bool, id: MatchId, row: &Row) -> Result<KeyUse> {
    let answer = Answer { subject: *id.as_bytes(), seq: row.number("seq")?, seat: None };
    Ok(if is_same { KeyUse::SameRequest(answer) } else { KeyUse::OtherRequest })
}

pub(crate) fn claim_row((key, answer): &Claim) -> [Param; 6] {
    let (subject, seat) = (MatchId::from(answer.subject), answer.seat.map(u8::from));
    let Retry { key: name, fingerprint } = &key.retry;
    params![owner(key), &**name, fingerprint.as_bytes(), subject, answer.seq, seat]
}

/// The hashes of a move's key and of its request. With 64 bits, two keys of one match never clash.
pub(crate) fn hashes(key: &RetryKey) -> (i64, i64) {
    let short = |hash: &[u8]| hash.first_chunk().copied().map_or(0, i64::from_be_bytes);
    (short(&digest(key)), short(key.retry.fingerprint.as_bytes()))
}

pub(crate) fn owner(key: &RetryKey) -> String {
    key.owner.map_or_else(|| "operator".to_owned(), |player| player.to_string())
}

fn digest(key: &RetryKey) -> [u8; 32] {
    Sha256::new()
        .chain_update(owner(key))
        .chain_update(" ")
        .chain_update(&key.retry.key)
        .finalize()
        .into()
}
