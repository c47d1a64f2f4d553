//! One transaction for many appends, in which one that conflicts fails alone.
//!
//! Conflicts are rare, so a batch is written without first asking anything. If the database refuses
//! it, the conflicts are looked up and the other appends are written again.

use kharman_domain::app::store::{Append, Appended, Base};

use super::conflicts;
use super::database::Database;
use super::error::{Result, StoreError};
use super::retry_keys::ClaimRow;
use super::roster::Roster;
use super::rows::{
    DepartureRow, EventRow, FinishRow, ListingRow, MemberRow, ProgressRow, SecretRow,
};
use super::statement::{Dialects, Param, Statement, dialects};

const APPEND: Dialects = dialects!("append");

/// Writes `appends`, which are sorted by match, and tells how each came out.
pub(super) async fn commit(
    database: &Database,
    roster: &Roster,
    appends: &[Append],
) -> Result<Vec<Appended>> {
    let mut outcomes = vec![Appended::Stored; appends.len()];
    let remaining = |outcomes: &[Appended]| -> Vec<_> {
        let all = appends.iter().zip(outcomes);
        all.filter(|(_, outcome)| **outcome == Appended::Stored).map(|(it, _)| it).collect()
    };
    let mut connection = database.writer().await?;
    while let batch @ [_, ..] = &*remaining(&outcomes) {
        match connection.transact(statement(database, batch)?).await {
            Ok(rows) => {
                for row in rows {
                    roster.observe(row.get("players_revision")?);
                }
                break;
            }
            Err(refusal @ StoreError::Constraint(_)) => {
                conflicts::mark(&mut connection, appends, &mut outcomes).await?;
                if remaining(&outcomes).len() == batch.len() {
                    return Err(refusal);
                }
            }
            Err(error) => return Err(error),
        }
    }
    Ok(outcomes)
}

/// Writes a batch of nothing, which fails if a table that appends need is locked or gone.
pub(super) async fn probe_write(database: &Database) -> Result<()> {
    database.writer().await?.transact(statement(database, &[])?).await.map(drop)
}

fn statement(database: &Database, batch: &[&Append]) -> Result<Statement> {
    let appends = || batch.iter().copied();
    let outlines = || appends().filter_map(|append| append.outline.as_ref());
    // Every node locks retry keys in this order, so no two can deadlock.
    let mut claims: Vec<_> = appends().filter_map(|append| append.claim.as_ref()).collect();
    claims.sort_by_key(|(key, _)| key);
    let secrets = appends().filter_map(|append| match append.base {
        Base::New(secret) => Some(SecretRow { match_id: append.id, secret }),
        Base::After(_) => None,
    });
    let ended = appends().filter_map(|append| Some((append.id, append.publish?)));
    let finishes = ended.rev().enumerate().map(|(followed_by, (match_id, game))| FinishRow {
        match_id,
        game,
        followed_by,
    });
    let statement = APPEND.with([
        Param::json(appends().flat_map(EventRow::later))?,
        Param::json(secrets)?,
        Param::json(outlines().map(ListingRow::new).collect::<Result<Vec<_>>>()?)?,
        Param::json(outlines().flat_map(MemberRow::all))?,
        Param::json(appends().flat_map(DepartureRow::all))?,
        Param::json(finishes)?,
    ]);

    // Every append has these rows.
    let firsts: Vec<_> = appends().filter_map(EventRow::first).collect();
    let progress: Vec<_> = appends().map(|it| ProgressRow::new(it.id, it.progress)).collect();
    if database.is_postgres() {
        let claims: Vec<_> = claims.into_iter().map(ClaimRow::new).collect();
        return Ok(statement
            .and_arrays(ClaimRow::columns(&claims))
            .and_arrays(EventRow::columns(&firsts))
            .and_arrays(ProgressRow::columns(&progress)));
    }
    let (abridged, whole): (Vec<_>, Vec<_>) =
        claims.into_iter().partition(|(_, claim)| claim.is_abridged());
    Ok(statement.and_params([
        Param::json(whole.into_iter().map(ClaimRow::new))?,
        Param::json(abridged.into_iter().map(ClaimRow::abridged))?,
        Param::json(firsts)?,
        Param::json(progress)?,
    ]))
}
