//! Retry keys, of which each is in one of two tables.
//!
//! Nearly all are those of moves, and are kept for ever. On SQLite these go to `move_keys`, in a
//! sixth of the room. On PostgreSQL a node of the first release must find them, so that table only
//! holds what a copy has brought. A write to either table checks the other.

use kharman_domain::app::store::{Claim, RetryKey};
use kharman_domain::game::Seat;
use kharman_domain::matches::{MatchId, Seq};
use serde::{Serialize, Serializer};
use sha2::{Digest, Sha256};

use super::database::Database;
use super::error::Result;
use super::row::{Row, damaged};
use super::statement::{Array, Param, Statement, params, sql};

/// Among a billion keys, the odds that any is refused for another's digest are under one in a million.
const DIGEST_BYTES: usize = 10;

const FIND: &str = "
    SELECT fingerprint, match_id, seq, seat FROM retry_keys WHERE owner = $1 AND name = $2
    UNION ALL
    SELECT fingerprint, NULL, seq, seat FROM move_keys WHERE digest = $3";

const CLAIM: &str = "INSERT INTO retry_keys (owner, name, fingerprint, match_id, seq)
    SELECT $1, $2, $4, $5, $6 WHERE NOT EXISTS (SELECT 1 FROM move_keys WHERE digest = $3)
    ON CONFLICT DO NOTHING RETURNING name";

/// A key as both tables know it.
#[derive(Serialize)]
pub(super) struct KeyRow<'a> {
    owner: String,
    name: &'a str,
    #[serde(serialize_with = "as_hex")]
    digest: Vec<u8>,
}

impl<'a> KeyRow<'a> {
    pub(super) fn new(key: &'a RetryKey) -> Self {
        let owner = key.owner.map_or_else(|| "operator".to_owned(), |player| player.to_string());
        let hash = Sha256::new().chain_update(&owner).chain_update(" ").chain_update(&key.key);
        Self { owner, name: &key.key, digest: hash.finalize()[..DIGEST_BYTES].into() }
    }
}

/// What an append writes to either table.
#[derive(Serialize)]
pub(super) struct ClaimRow<'a> {
    #[serde(flatten)]
    key: KeyRow<'a>,
    #[serde(serialize_with = "as_hex")]
    fingerprint: &'a [u8],
    match_id: MatchId,
    seq: Seq,
    seat: Option<Seat>,
}

impl<'a> ClaimRow<'a> {
    pub(super) fn new((key, claim): &'a (RetryKey, Claim)) -> Self {
        let (key, fingerprint) = (KeyRow::new(key), claim.fingerprint.as_bytes());
        Self { key, fingerprint, match_id: claim.id, seq: claim.seq, seat: claim.seat }
    }

    /// Leaves out the zeros of a fingerprint that is abridged.
    pub(super) fn abridged(claim: &'a (RetryKey, Claim)) -> Self {
        let row = Self::new(claim);
        Self { fingerprint: &row.fingerprint[..Claim::ABRIDGED_BYTES], ..row }
    }

    pub(super) fn columns(rows: &[Self]) -> [Array; 7] {
        [
            Array::text(rows, |it| &it.key.owner),
            Array::text(rows, |it| it.key.name),
            Array::bytes(rows, |it| Some(&it.key.digest)),
            Array::bytes(rows, |it| Some(it.fingerprint)),
            Array::text(rows, |it| it.match_id),
            Array::int(rows, |it| i64::from(it.seq)),
            Array::int(rows, |it| it.seat.map(|seat| i64::from(u8::from(seat)))),
        ]
    }
}

fn as_hex<S: Serializer>(bytes: &[u8], serializer: S) -> std::result::Result<S::Ok, S::Error> {
    serializer.serialize_str(&hex::encode(bytes))
}

/// Claims a key outside an append. It gives no row if the key is taken.
pub(super) fn claiming((key, claim): (RetryKey, Claim)) -> Statement {
    let (KeyRow { owner, name, digest }, Claim { fingerprint, id, seq, .. }) =
        (KeyRow::new(&key), claim);
    sql(CLAIM, params![owner, name, Param::Bytes(Some(digest)), fingerprint.as_bytes(), id, seq])
}

pub(super) async fn find(database: &Database, key: &RetryKey) -> Result<Option<Claim>> {
    let KeyRow { owner, name, digest } = KeyRow::new(key);
    let rows = database.fetch(sql(FIND, params![owner, name, Param::Bytes(Some(digest))])).await?;
    rows.first().map(claim).transpose()
}

fn claim(row: &Row) -> Result<Claim> {
    let (fingerprint, id) = if row.get::<Option<&str>>("match_id")?.is_some() {
        (row.bytes("fingerprint")?, row.parse("match_id")?)
    } else {
        let mut bytes: Vec<u8> = row.get("fingerprint")?;
        bytes.extend([0; 32 - Claim::ABRIDGED_BYTES]);
        let bytes = <[u8; 32]>::try_from(bytes).map_err(|_| damaged("fingerprint"))?;
        (bytes.into(), [0; 16].into())
    };
    let seat = row.get::<Option<i64>>("seat")?.and_then(|seat| u8::try_from(seat).ok());
    let seat = seat.and_then(|seat| Seat::try_from(seat).ok());
    Ok(Claim { fingerprint, id, seq: row.number("seq")?, seat })
}
