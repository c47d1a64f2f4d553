//! Finding the appends for which the database refused a batch.

use std::collections::{BTreeSet, HashMap, HashSet};

use kharman_domain::app::store::{Append, Appended};
use kharman_domain::matches::MatchId;
use kharman_domain::player::TokenHash;
use kharman_domain::proof::EventHash;

use super::batch::owner;
use super::connection::Connection;
use super::error::Result;
use super::statement::{Statement, params};

/// Gives each append that cannot be stored its outcome. Of two rivals in the batch, the first stands.
pub(super) async fn strike(
    connection: &mut Connection,
    appends: &[Append],
    outcomes: &mut [Appended],
) -> Result<()> {
    let tokens = valid_tokens(connection, appends).await?;
    let mut heads = heads(connection, appends).await?;
    let mut keys = taken_keys(connection, appends).await?;
    let all = appends.iter().zip(outcomes);
    for (append, outcome) in all.filter(|(_, outcome)| **outcome == Appended::Stored) {
        let key = append.claim.as_ref().map(|(key, _)| (owner(key), key.key.clone()));
        if append.token.is_some_and(|token| !tokens.contains(&token)) {
            *outcome = Appended::TokenRevoked;
        } else if key.as_ref().is_some_and(|key| keys.contains(key)) {
            *outcome = Appended::KeyTaken;
        } else if heads.get(&append.id).copied() != append.base.head() {
            *outcome = Appended::Conflict;
        } else {
            keys.extend(key);
            heads.extend(append.records.last().map(|last| (append.id, last.hash)));
        }
    }
    Ok(())
}

async fn valid_tokens(connection: &mut Connection, batch: &[Append]) -> Result<HashSet<TokenHash>> {
    let tokens: Vec<_> =
        batch.iter().filter_map(|it| Some(it.token.as_ref()?.as_bytes())).collect();
    let head = "SELECT token_hash FROM players WHERE token_hash IN";
    let rows = connection.fetch_each(Statement::for_keys(head, &tokens, "")).await?;
    rows.iter().map(|row| row.bytes("token_hash")).collect()
}

/// The last hash of each match that exists.
async fn heads(
    connection: &mut Connection,
    batch: &[Append],
) -> Result<HashMap<MatchId, EventHash>> {
    let queries = Statement::for_rows(
        "SELECT column1 AS id,
            (SELECT hash FROM events WHERE match_id = column1 ORDER BY seq DESC LIMIT 1) AS head
            FROM (VALUES",
        batch.iter().map(|append| params![append.id]),
        ") AS matches",
    );
    let rows = connection.fetch_each(queries).await?;
    let heads = rows.iter().filter_map(|row| Some((row, row.bytes("head").ok()?)));
    heads.map(|(row, head)| Ok((row.parse("id")?, head))).collect()
}

async fn taken_keys(
    connection: &mut Connection,
    batch: &[Append],
) -> Result<BTreeSet<(String, String)>> {
    let claims = batch.iter().filter_map(|append| append.claim.as_ref());
    let queries = Statement::for_rows(
        "SELECT owner, name FROM (VALUES",
        claims.map(|(key, _)| params![owner(key), &*key.key]),
        ") AS claims JOIN retry_keys ON owner = column1 AND name = column2",
    );
    let rows = connection.fetch_each(queries).await?;
    rows.iter().map(|row| Ok((row.get("owner")?, row.get("name")?))).collect()
}
