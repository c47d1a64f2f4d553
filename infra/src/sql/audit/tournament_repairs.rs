//! Reading all that is stored about a tournament, and replacing what follows from its log.

use std::collections::BTreeSet;

use kharman_domain::app::{Result, StoredTournament, TournamentListing};
use kharman_domain::matches::MatchId;
use kharman_domain::player::PlayerId;
use kharman_domain::tournament::{Summary, TournamentId};

use crate::sql::SqlStore;
use crate::sql::db::{Param, Row, Statement, params, sql};
use crate::sql::matches::logs::record;

const IDS: &str = "SELECT id FROM tournaments UNION SELECT tournament FROM tournament_events
    UNION SELECT tournament FROM arrangements WHERE tournament IS NOT NULL ORDER BY 1";
/// Holds the row that every append rewrites, so that none of this tournament can commit meanwhile.
const LOCK: &str = "INSERT INTO tournaments
        (id, status, seq, head, due, summary, creator, game, bot_seats)
    VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
    ON CONFLICT (id) DO UPDATE SET seq = tournaments.seq RETURNING id";
/// One that is over and has been retired stays so.
const REPLACE: &str = "UPDATE tournaments
    SET status = $2, seq = $3, head = $4, summary = $6, creator = $7, game = $8, bot_seats = $9,
        due = CASE WHEN status = $2 AND status IN ('finished', 'aborted') THEN due ELSE $5 END
    WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM tournament_events WHERE tournament = $1 AND seq > $3)
    RETURNING id";
const FOLLOW: &str = "INSERT INTO tournament_tables (match_id, tournament, stage)
    VALUES ($1, $2, COALESCE((
        SELECT CASE WHEN status IN ('open', 'playing') THEN 'live' ELSE 'ended' END
        FROM listings WHERE match_id = $1
    ), 'planned'))
    ON CONFLICT (match_id) DO NOTHING";

pub(super) async fn ids(store: &SqlStore) -> Result<Vec<TournamentId>> {
    // The first release had none, and an audit leaves its database as it is.
    if store.schema_version < 2 {
        return Ok(Vec::new());
    }
    let rows = store.database.bulk().await?.fetch_patiently(vec![sql(IDS, [])]).await?;
    Ok(rows.iter().map(|row| row.parse("id")).collect::<Result<_, _>>()?)
}

pub(super) async fn read(store: &SqlStore, id: TournamentId) -> Result<StoredTournament> {
    let queries = [
        "SELECT seq, at, data, hash FROM tournament_events WHERE tournament = $1 ORDER BY seq",
        "SELECT summary, status, seq, head, creator, game FROM tournaments WHERE id = $1",
        "SELECT player FROM entries WHERE tournament = $1",
        "SELECT match_id FROM tournament_tables WHERE tournament = $1",
    ];
    let mut snapshot = store.database.bulk().await?.snapshot().await?;
    let rows = snapshot.fetch(queries.map(|it| sql(it, params![id]))).await?;
    snapshot.commit().await?;
    let (entries, followed) = (BTreeSet::new(), BTreeSet::new());
    let mut stored = StoredTournament { id, records: Vec::new(), summary: None, entries, followed };
    for row in &rows {
        if row.has("data") {
            stored.records.push(record(row));
        } else if row.has("summary") {
            stored.summary = summary(row);
        } else if row.has("player") {
            stored.entries.extend(row.parse::<PlayerId>("player").ok());
        } else {
            stored.followed.extend(row.parse::<MatchId>("match_id").ok());
        }
    }
    Ok(stored)
}

/// The row's summary, if the columns that repeat it agree.
fn summary(row: &Row) -> Option<Summary> {
    let it: Summary = row.json("summary").ok()?;
    let agrees = row.text("status").ok() == Some(it.status.as_str())
        && row.number("seq").ok() == Some(it.seq)
        && row.bytes("head").ok() == Some(it.head)
        && row.parse("creator").ok() == Some(it.creator)
        && row.parse("game").ok() == Some(it.terms.game);
    agrees.then_some(it)
}

pub(super) async fn replace(store: &SqlStore, listing: &TournamentListing) -> Result<bool> {
    let Summary { id, status, seq, head, creator, ref terms, .. } = listing.summary;
    let (due, json, bot_seats) =
        (listing.due_at, Param::json(&listing.summary)?, terms.bot_seats());
    let row = params![id, status, seq, head.as_bytes(), due, json, creator, terms.game, bot_seats];
    let mut transaction = store.database.begin().await?;
    transaction.fetch(sql(LOCK, row.clone())).await?;
    if transaction.fetch(sql(REPLACE, row)).await?.is_empty() {
        return Ok(transaction.roll_back().await.map(|()| false)?);
    }
    let mut statements = vec![sql("DELETE FROM entries WHERE tournament = $1", params![id])];
    let entries = listing.entries.iter().map(|&player| params![id, player]);
    statements.extend(Statement::for_rows(
        "INSERT INTO entries (tournament, player) VALUES",
        entries,
        "",
    ));
    statements.extend(listing.unended.iter().map(|&table| sql(FOLLOW, params![table, id])));
    transaction.fetch(statements).await?;
    Ok(transaction.commit().await.map(|()| true)?)
}
