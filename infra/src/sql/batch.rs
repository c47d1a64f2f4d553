//! One transaction for many appends, in which a loser fails alone.
//!
//! Losers are rare, so a batch is written without first asking anything. If the database refuses
//! it, the losers are looked up and the rest are written again.
//!
//! Locks are taken in one order: retry keys, then first events, then what only the winner of a
//! first event touches, and last the finishing counter.

use kharman_domain::app::store::{Append, Appended, Base, Claim, RetryKey};
use kharman_domain::matches::{MatchId, Record};

use super::database::Database;
use super::error::{Result, StoreError};
use super::players::{self, Roster};
use super::statement::{Param, Statement, params, sql};
use super::{listings, losers};

/// The primary key refuses an event whose place is taken. `NOT NULL` on the hash refuses one that
/// does not follow the event that its node has seen, or whose token is no longer anyone's.
const INSERT_FIRST_EVENTS: &str = "INSERT INTO events (match_id, seq, at, data, hash)
    SELECT column1, column2, column3, column4, CASE WHEN
        (column6 IS NULL
            OR column6 = (SELECT hash FROM events WHERE match_id = column1 AND seq = column2 - 1))
        AND (column7 IS NULL OR column7 = (SELECT token_hash FROM players WHERE token_hash = column7))
    THEN column5 END FROM (VALUES";

/// Writes `appends`, which are sorted by match, and tells how each came out.
pub(super) async fn commit(
    database: &Database,
    roster: &Roster,
    appends: &[Append],
) -> Result<Vec<Appended>> {
    let mut outcomes = vec![Appended::Stored; appends.len()];
    let standing = |outcomes: &[Appended]| -> Vec<_> {
        let all = appends.iter().zip(outcomes);
        all.filter(|(_, outcome)| **outcome == Appended::Stored).map(|(it, _)| it).collect()
    };
    while let batch @ [_, ..] = &*standing(&outcomes) {
        match database.writer().await?.transact(statements(batch)?).await {
            Ok(rows) => {
                rows.iter().try_for_each(|row| row.get("value").map(|it| roster.observe(it)))?;
                break;
            }
            Err(refusal @ StoreError::Constraint(_)) => {
                losers::strike(&mut database.writer().await?, appends, &mut outcomes).await?;
                if standing(&outcomes).len() == batch.len() {
                    return Err(refusal);
                }
            }
            Err(error) => return Err(error),
        }
    }
    Ok(outcomes)
}

/// All that a batch writes. The only row that it reads is the players' revision.
fn statements(batch: &[&Append]) -> Result<Vec<Statement>> {
    let mut claims: Vec<_> = batch.iter().filter_map(|append| append.claim.as_ref()).collect();
    claims.sort_by_key(|(key, _)| key);
    let mut all = Statement::for_rows(
        "INSERT INTO retry_keys (owner, name, fingerprint, match_id, seq, seat) VALUES",
        claims.into_iter().map(|(key, claim)| claim_row(key, claim)),
        "",
    );
    let firsts = batch.iter().copied().filter_map(first_event_row);
    all.extend(Statement::for_rows(INSERT_FIRST_EVENTS, firsts, ") AS firsts"));
    all.extend(Statement::for_rows(
        "INSERT INTO events (match_id, seq, at, data, hash) VALUES",
        batch.iter().flat_map(|it| it.records.iter().skip(1).map(|later| event_row(it.id, later))),
        "",
    ));
    let secrets = batch.iter().filter_map(|append| match append.base {
        Base::New(secret) => Some(params![append.id, secret.as_bytes()]),
        Base::After(_) => None,
    });
    all.extend(Statement::for_rows("INSERT INTO secrets (match_id, secret) VALUES", secrets, ""));
    all.extend(listings::updates(batch)?);
    all.push(sql(players::REVISION, []));
    all.extend(publications(batch));
    Ok(all)
}

/// The counter's row stays locked until the commit, so places become visible in order.
fn publications(batch: &[&Append]) -> Vec<Statement> {
    let finished: Vec<_> = batch.iter().filter_map(|it| Some((it.id, it.publish?))).collect();
    let Ok(count @ 1..) = i64::try_from(finished.len()) else { return Vec::new() };
    let take = sql("UPDATE counters SET value = value + ? WHERE name = 'finishes'", params![count]);
    let inserts = Statement::for_rows(
        "INSERT INTO finishes (place, match_id, game)
            SELECT value - column1, column2, column3 FROM counters, (VALUES",
        (0..count).rev().zip(finished).map(|(from_last, (id, game))| params![from_last, id, game]),
        ") AS finished WHERE name = 'finishes'",
    );
    [take].into_iter().chain(inserts).collect()
}

fn event_row(id: MatchId, record: &Record) -> [Param; 5] {
    params![id, record.seq, record.at, &*record.data, record.hash.as_bytes()]
}

fn first_event_row(append: &Append) -> Option<impl Iterator<Item = Param>> {
    let previous = append.base.head().map(|hash| hash.as_bytes().into());
    let token = append.token.map(|token| token.as_bytes().into());
    let conditions = [previous, token].map(Param::Bytes);
    Some(event_row(append.id, append.records.first()?).into_iter().chain(conditions))
}

fn claim_row(key: &RetryKey, claim: &Claim) -> [Param; 6] {
    let seat = Param::Int(claim.seat.map(|seat| u8::from(seat).into()));
    params![owner(key), &*key.key, claim.fingerprint.as_bytes(), claim.id, claim.seq, seat]
}

pub(super) fn owner(key: &RetryKey) -> String {
    key.owner.map_or_else(|| "operator".to_owned(), |player| player.to_string())
}
