//! What a rehearsal leaves out of a backup.

use super::tables::Table;
use super::{Result, Statement, schema};

/// The tables of which a rehearsal gets no row.
const EMPTIED: [&str; 8] = [
    "signing_keys",
    "tokens",
    "retry_keys",
    "seeks",
    "leases",
    "entries",
    "tournament_tables",
    "webhooks",
];

/// This runs on the draft, which is a SQLite file. Its triggers can be dropped, because the target
/// has its own. Unfinished tournaments go, since they would wait for ever for their missing tables.
/// Old commits go, since they name live matches, and anyone with its id can watch an unlisted one.
const LEFT_OUT: &str = "
    DROP TRIGGER IF EXISTS events_are_never_deleted;
    DROP TRIGGER IF EXISTS tournament_events_are_never_deleted;
    DROP TRIGGER IF EXISTS audit_log_is_never_deleted;
    UPDATE apps SET hash = randomblob(32);
    DELETE FROM tournaments WHERE status IN ('open', 'playing');
    DELETE FROM tournament_events WHERE tournament NOT IN (SELECT id FROM tournaments);
    DELETE FROM commits WHERE position < (SELECT position FROM head);
    UPDATE commits SET touched = x'00';
    UPDATE head SET last_old_match = NULL;
    CREATE TEMP TABLE ended AS
        SELECT match_id FROM listings
            WHERE status IN ('finished', 'aborted') AND NOT outline ->> 'seeded'
        UNION SELECT match_id FROM finishes UNION SELECT match_id FROM ledger";

/// Every table that has a `match_id` keeps only the rows of matches that are known to be over. One
/// with a chosen deal goes too, unless it is public, since a live match may have the same seed.
pub(super) fn statements() -> Result<Vec<Statement>> {
    let mut statements = vec![Statement::script(LEFT_OUT)];
    for table in Table::all(schema::LATEST)? {
        let name = &*table.name;
        if EMPTIED.contains(&name) {
            statements.push(Statement::script(format!("DELETE FROM {name}")));
        } else if table.has("match_id") {
            let delete = format!("DELETE FROM {name} WHERE match_id NOT IN ended");
            statements.push(Statement::script(delete));
        }
    }
    Ok(statements)
}
