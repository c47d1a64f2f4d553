//! One transaction for many appends, in which one that conflicts fails alone.
//!
//! SQLite checks the appends before it writes them. A round trip to PostgreSQL costs more, and
//! conflicts are rare, so there a batch is written without asking anything first. If PostgreSQL
//! refuses it, the conflicts are looked up and the other appends are written again.

use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

use kharman_domain::app::{Append, Appended, Error, Result};
use kharman_domain::proof::EventHash;

use super::Rows;
use super::known_keys::KnownKeys;
use super::rows::keys;
use crate::sql::core::{Commits, Entry, retry_keys};
use crate::sql::db::{
    self, BYTES, Connection, Database, INT, Param, Row, Statement, StoreError, TEXT, params, sql,
    sqlite,
};

/// What the database holds that could stand in the way of an append.
fn obstacles([id, player, token, move_key, owner, name]: [&str; 6]) -> String {
    format!(
        "SELECT (SELECT hash FROM events WHERE match_id = {id} ORDER BY seq DESC LIMIT 1) AS head,
            (SELECT is_suspended FROM players
                WHERE id = {player} AND (EXISTS (SELECT 1 FROM tokens WHERE hash = {token})
                    OR (app_user IS NOT NULL AND {token} =
                        (SELECT hash FROM apps WHERE id = app AND is_disabled = 0)))
            ) AS is_suspended,
            CASE WHEN {move_key} IS NULL
                THEN (SELECT seq FROM retry_keys WHERE owner = {owner} AND name = {name})
                ELSE (SELECT seq FROM events WHERE match_id = {id} AND retry_key = {move_key})
            END AS claimed"
    )
}

static OBSTACLES_OF_ONE: LazyLock<String> =
    LazyLock::new(|| obstacles(["$1", "$2", "$3", "$4", "$5", "$6"]));
static OBSTACLES_OF_MANY: LazyLock<String> = LazyLock::new(|| {
    obstacles(["new.id", "new.player", "new.token", "new.move_key", "new.owner", "new.name"])
        + " FROM unnest($1, $2, $3, $4, $5, $6) WITH ORDINALITY
        AS new (id, player, token, move_key, owner, name, number) ORDER BY number"
});

const STORED: Result<Appended> = Ok(Appended::Stored);

/// A batch that is committed, and of which nobody has been told.
pub(crate) struct Written {
    outcomes: Vec<Result<Appended>>,
    /// The log's new entry and head, unless all appends were refused.
    committed: Option<(Entry, Vec<Row>)>,
}

impl Written {
    /// Tells the tail, and gives how each append came out.
    pub(crate) fn publish(self, commits: &Commits) -> db::Result<Vec<Result<Appended>>> {
        if let Some((entry, head)) = self.committed {
            commits.publish(entry, &head)?;
        }
        Ok(self.outcomes)
    }
}

/// Writes `appends`, which are sorted by match. A batch of nothing is committed too, and so fails
/// if a move would.
pub(crate) async fn commit(
    database: &Database,
    commits: &Arc<Commits>,
    known: &Arc<KnownKeys>,
    appends: Vec<Append>,
) -> db::Result<Written> {
    let (mut connection, entry) = (database.writer().await?, commits.entry([]));
    let tag = entry.tag;
    let written = if database.is_postgres() {
        on_postgres(&mut connection, commits, &appends, tag).await
    } else {
        let (commits, known) = (Arc::clone(commits), Arc::clone(known));
        connection
            .transact_on_sqlite(move |it| on_sqlite(it, &commits, &known, &appends, tag))
            .await
    };
    if !written.as_ref().is_ok_and(|it| it.committed.is_some()) {
        commits.forget(tag);
    }
    written
}

fn on_sqlite(
    connection: &rusqlite::Connection,
    commits: &Commits,
    known: &KnownKeys,
    appends: &[Append],
    tag: i64,
) -> db::Result<Written> {
    if appends.is_empty() {
        sqlite::fetch(connection, [sql("SELECT 1 FROM events, progress LIMIT 1", [])])?;
    }
    let (mut queries, mut keys_after) = (Vec::new(), Vec::new());
    for append in appends {
        let (used, key) = (known.take(append), keys(append).0.map(|(key, _)| key));
        let in_doubt = key.filter(|key| used.as_ref().is_none_or(|used| used.contains(key)));
        queries.push(sql(&OBSTACLES_OF_ONE, conditions(append, in_doubt)));
        keys_after.push(used.map(|used| used.into_iter().chain(key).collect()));
    }
    let mut outcomes = vec![STORED; appends.len()];
    mark_conflicts(appends, &sqlite::fetch(connection, queries)?, &mut outcomes);
    let Some(entry) = entry(commits, appends, &outcomes, tag) else {
        return Ok(Written { outcomes, committed: None });
    };
    sqlite::fetch(connection, rows(appends, &outcomes, tag)?.statements(false)?)?;
    for (append, keys) in stored(appends.iter().zip(keys_after), &outcomes) {
        known.put(append, keys);
    }
    let head = sqlite::fetch(connection, entry.sqlite_statements()?)?;
    Ok(Written { outcomes, committed: Some((entry, head)) })
}

async fn on_postgres(
    connection: &mut Connection,
    commits: &Commits,
    appends: &[Append],
    tag: i64,
) -> db::Result<Written> {
    let mut outcomes = vec![STORED; appends.len()];
    while let Some(entry) = entry(commits, appends, &outcomes, tag) {
        let statement = rows(appends, &outcomes, tag)?.committing(&entry)?;
        let refusal = match connection.transact(statement).await {
            Ok(head) if head.is_empty() => StoreError::Constraint("a retry key is taken".into()),
            Ok(head) => return Ok(Written { outcomes, committed: Some((entry, head)) }),
            Err(refusal @ StoreError::Constraint(_)) => refusal,
            Err(error) => return Err(error),
        };
        mark_conflicts(appends, &connection.fetch(obstacles_of(appends)).await?, &mut outcomes);
        if stored(appends, &outcomes).count() == entry.touches.len() {
            return Err(refusal);
        }
    }
    Ok(Written { outcomes, committed: None })
}

fn obstacles_of(appends: &[Append]) -> Statement {
    let mut columns = [TEXT, TEXT, BYTES, INT, TEXT, TEXT];
    for append in appends {
        let row = conditions(append, keys(append).0.map(|(key, _)| key));
        columns.iter_mut().zip(row).for_each(|(column, it)| column.push(it));
    }
    sql(&OBSTACLES_OF_MANY, []).and_arrays(columns)
}

/// Gives each append that cannot be stored its outcome. Of two rivals in the batch, the first wins.
fn mark_conflicts(appends: &[Append], obstacles: &[Row], outcomes: &mut [Result<Appended>]) {
    let (mut keys_won, mut matches_won) = (HashSet::new(), HashSet::new());
    for ((append, outcome), row) in
        appends.iter().zip(outcomes).zip(obstacles).filter(|((_, it), _)| **it == STORED)
    {
        let key = keys(append).1.map(|(key, _)| (key.owner, &key.retry.key));
        *outcome = match judge(append, row) {
            Ok(Appended::Stored) if key.is_some_and(|key| keys_won.contains(&key)) => {
                Err(Error::KeyReused)
            }
            Ok(Appended::Stored) if !matches_won.insert(append.id) => Ok(Appended::Conflict),
            outcome => outcome,
        };
        keys_won.extend(key.filter(|_| *outcome == STORED));
    }
}

fn conditions(append: &Append, move_key: Option<i64>) -> [Param; 6] {
    let claim = keys(append).1;
    let (owner, name) = claim.map(|(key, _)| (retry_keys::owner(key), &*key.retry.key)).unzip();
    let (player, token) = append.token.as_ref().map(|it| (it.0, it.1.as_bytes())).unzip();
    params![append.id, player, token, move_key, owner, name]
}

fn judge(append: &Append, obstacles: &Row) -> Result<Appended> {
    if append.token.is_some() && obstacles.get::<Option<bool>>("is_suspended")? != Some(false) {
        Err(Error::Unauthorized)
    } else if obstacles.get::<Option<i64>>("claimed")?.is_some() {
        Err(Error::KeyReused)
    } else if obstacles.get::<Option<[u8; 32]>>("head")?.map(EventHash::from) == append.base.head()
    {
        STORED
    } else {
        Ok(Appended::Conflict)
    }
}

fn stored<T>(
    appends: impl IntoIterator<Item = T>,
    outcomes: &[Result<Appended>],
) -> impl Iterator<Item = T> {
    appends.into_iter().zip(outcomes).filter(|(_, it)| **it == STORED).map(|(append, _)| append)
}

fn rows(appends: &[Append], outcomes: &[Result<Appended>], tag: i64) -> db::Result<Rows> {
    let mut rows = Rows::default();
    stored(appends, outcomes).try_for_each(|append| rows.add_append(append, tag)).map(|()| rows)
}

/// The log's entry for the appends that are stored, unless all have been refused.
fn entry(
    commits: &Commits,
    appends: &[Append],
    outcomes: &[Result<Appended>],
    tag: i64,
) -> Option<Entry> {
    let mut entry = Entry { tag, ..Entry::default() };
    for append in stored(appends, outcomes) {
        entry.touches.push(append.touch.clone());
        entry.departures.extend(append.departed.iter().map(|&player| (player, append.id)));
        entry.finishes.extend(append.publish.map(|game| (append.id, game)));
    }
    commits.expect(&entry);
    (appends.is_empty() || !entry.touches.is_empty()).then_some(entry)
}
