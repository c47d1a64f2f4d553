//! Finding the appends for which the database refused a batch.

use std::collections::{BTreeSet, HashMap};

use kharman_domain::app::{Append, Appended, Result};
use kharman_domain::matches::MatchId;
use kharman_domain::player::TokenHash;
use serde::Serialize;

use crate::sql::db::{Connection, Dialects, Param, dialects};

const CONFLICTS: Dialects = dialects!("conflicts");

/// What one append depends on.
#[derive(Serialize)]
struct Conditions<'a> {
    number: usize,
    match_id: MatchId,
    token: Option<TokenHash>,
    #[serde(flatten)]
    key: Option<KeyRow<'a>>,
}

impl<'a> Conditions<'a> {
    fn new((number, append): (usize, &'a Append)) -> Self {
        let key = append.claim.as_ref().map(|(key, _)| KeyRow::new(key));
        Self { number, match_id: append.id, token: append.token, key }
    }
}

/// Gives each append that cannot be stored its outcome. Of two rivals in the batch, the first wins.
pub(crate) async fn mark(
    connection: &mut Connection,
    appends: &[Append],
    outcomes: &mut [Appended],
) -> Result<()> {
    let conditions = Param::json(appends.iter().enumerate().map(Conditions::new))?;
    let found = connection.fetch(CONFLICTS.with([conditions])).await?;
    let (mut keys_won, mut matches_won) = (BTreeSet::new(), HashMap::new());
    for ((append, outcome), row) in appends.iter().zip(outcomes).zip(found) {
        if *outcome != Appended::Stored {
            continue;
        }
        let key = append.claim.as_ref().map(|(key, _)| key);
        let head = matches_won.get(&append.id).copied().or(row.bytes("head").ok());
        if append.token.is_some() && row.get::<i64>("bearers")? == 0 {
            *outcome = Appended::TokenRevoked;
        } else if row.get::<i64>("claims")? > 0 || key.is_some_and(|key| keys_won.contains(key)) {
            *outcome = Appended::KeyTaken;
        } else if head != append.base.head() {
            *outcome = Appended::Conflict;
        } else {
            keys_won.extend(key);
            matches_won.extend(append.records.last().map(|last| (append.id, last.hash)));
        }
    }
    Ok(())
}
