//! The rows that appends and rebuilds write. SQLite binds each row to a prepared statement, and
//! PostgreSQL takes an array for each column, so that a whole batch is one statement.

use kharman_domain::app::{Append, Base, Claim, Occasion, TableStage};
use kharman_domain::matches::{Member, Outline, Progress, Record, Status, Visibility};
use kharman_domain::proof::EventHash;

use crate::sql::apps::labels;
use crate::sql::audit::audit_log;
use crate::sql::core::{Entry, retry_keys};
use crate::sql::db::{Array, BYTES, INT, Param, Result, Statement, TEXT, params, sql};
use crate::sql::matchmaking::arrangements;

const POSTGRES_RELIST: &str =
    concat!(include_str!("queries/rows.postgres.sql"), "SELECT count(*) FROM staged");
/// Counting `staged` makes all rows be written first, so that `head` is the last lock taken.
const POSTGRES_APPEND: &str = concat!(
    include_str!("queries/rows.postgres.sql"),
    "SELECT * FROM record_commit((SELECT $1 + 0 * count(*) FROM staged),
        $2, $3, $4, $5, $6, $7, $8) WHERE EXISTS (TABLE fresh)"
);

/// A kind of row, in the order of the arrays that `rows.postgres.sql` takes.
#[derive(Clone, Copy)]
enum Target {
    Claim,
    Event,
    Secret,
    Progress,
    Arrangement,
    Listing,
    Member,
    Audit,
    Label,
}

/// For each [`Target`], its columns and what SQLite runs for one row.
const TARGETS: [(&[Array], &[&str]); 9] = [
    (&[TEXT, TEXT, BYTES, TEXT, INT, INT], &[retry_keys::CLAIM]),
    (
        &[TEXT, INT, INT, TEXT, BYTES, INT, INT, BYTES, BYTES, BYTES, TEXT],
        &["INSERT INTO events VALUES ($1, $2, $3, $4, $5, $6, $7, $8)"],
    ),
    (&[TEXT, BYTES], &["INSERT INTO secrets VALUES ($1, $2)"]),
    (
        &[TEXT, INT, INT, INT, INT],
        &["INSERT INTO progress VALUES ($1, $2, $3, $4, $5, $6)
        ON CONFLICT DO UPDATE SET seq = $2, to_move = $3, updated_at = $4, due = $5, tag = $6"],
    ),
    (
        &[TEXT, INT, INT, TEXT, TEXT, TEXT, INT],
        &["INSERT INTO arrangements VALUES ($1, $2, $3, $4, $5, $6, $7)"],
    ),
    (
        &[TEXT, TEXT, TEXT, INT, TEXT, TEXT, TEXT, TEXT],
        &[
            "INSERT OR REPLACE INTO listings VALUES ($1, $2, $3, $4, $5, $6, $7)",
            "DELETE FROM members WHERE match_id = $1",
            "UPDATE tournament_tables SET stage = $8 WHERE match_id = $1",
        ],
    ),
    (
        &[TEXT, TEXT, TEXT, TEXT, INT, INT, INT, TEXT],
        &["INSERT INTO members VALUES ($1, $2, $3, $4, $5, $6, $7, $8)"],
    ),
    (&[INT, INT, TEXT, TEXT, TEXT, TEXT, TEXT, TEXT], &[audit_log::RECORD]),
    (&[TEXT, TEXT, TEXT, TEXT], &["INSERT INTO labels VALUES ($1, $2, $3, $4)"]),
];

/// Rows to be written in one transaction, by their [`Target`].
#[derive(Default)]
pub(crate) struct Rows([Vec<Vec<Param>>; TARGETS.len()]);

impl Rows {
    pub(crate) fn add_append(&mut self, append: &Append, tag: i64) -> Result<()> {
        let Append { id, progress, .. } = *append;
        let (move_key, claim) = keys(append);
        if let Some(claim) = claim {
            self.add(Target::Claim, retry_keys::claim_row(claim));
        }
        // The first event carries the move's key, and the conditions for the whole append.
        let mut first = (move_key, append.base.head(), append.token);
        for Record { seq, at, data, hash, token: maker } in &append.records {
            let (hash, maker) = (hash.as_bytes(), maker.map(|it| it.as_bytes().to_vec()));
            let (move_key, previous, token) = std::mem::take(&mut first);
            let (key, fingerprint) = move_key.unzip();
            let previous = previous.as_ref().map(EventHash::as_bytes);
            let (player, token) = token.as_ref().map(|it| (it.0, it.1.as_bytes())).unzip();
            self.add(
                Target::Event,
                params![
                    id,
                    *seq,
                    *at,
                    &**data,
                    hash,
                    key,
                    fingerprint,
                    maker,
                    previous,
                    token,
                    player
                ],
            );
        }
        if let Base::New(secret) = append.base {
            self.add(Target::Secret, params![id, secret.as_bytes()]);
        }
        let Progress { seq, to_move, updated_at, due_at } = progress;
        self.add(Target::Progress, params![id, seq, to_move, updated_at, due_at, tag]);
        if let Some(arrangement) = &append.arrangement {
            self.add(Target::Arrangement, arrangements::row(arrangement)?);
        }
        if let Some(label) = &append.label {
            self.add(Target::Label, labels::row(id, label));
        }
        if let Some(entry) = &append.audit {
            // A match has one such entry, and the end of its id is random.
            let number = id.as_bytes().last_chunk().copied().map_or(0, i64::from_be_bytes);
            self.add(Target::Audit, audit_log::row(entry, number & i64::MAX));
        }
        append.outline.as_deref().map_or(Ok(()), |outline| self.add_listing(outline))
    }

    pub(crate) fn add_listing(&mut self, outline: &Outline) -> Result<()> {
        let Outline { id, game, status, creator, .. } = *outline;
        let is_public = outline.visibility == Visibility::Public;
        let bots_for = outline.keeps_bots_busy().then(|| outline.bots_charged_to());
        let stage = if status.is_over() { TableStage::Ended } else { TableStage::Live };
        self.add(
            Target::Listing,
            params![id, game, status, is_public, bots_for, Param::json(outline)?, creator, stage],
        );
        for Member { player, seated, plays } in outline.members() {
            let is_invited = status == Status::Open && seated && plays.is_empty();
            let invited_by = is_invited.then(|| outline.host());
            let row = params![id, player, game, status, is_public, seated, plays, invited_by];
            self.add(Target::Member, row);
        }
        Ok(())
    }

    /// The statements that write the rows inside a transaction.
    pub(crate) fn statements(self, is_postgres: bool) -> Result<Vec<Statement>> {
        if is_postgres {
            return Ok(vec![self.on_postgres(POSTGRES_RELIST, &Entry::default())?]);
        }
        let mut statements = Vec::new();
        for ((_, texts), rows) in TARGETS.into_iter().zip(self.0) {
            let Some((last, earlier)) = texts.split_last() else { continue };
            for text in earlier {
                statements.extend(rows.iter().map(|row| sql(text, row.clone())));
            }
            statements.extend(rows.into_iter().map(|row| sql(last, row)));
        }
        Ok(statements)
    }

    /// The one statement that writes the rows on PostgreSQL and records their commit.
    pub(crate) fn committing(self, entry: &Entry) -> Result<Statement> {
        self.on_postgres(POSTGRES_APPEND, entry)
    }

    fn on_postgres(self, text: &'static str, entry: &Entry) -> Result<Statement> {
        let mut columns = TARGETS.map(|(columns, _)| columns.to_vec());
        for (columns, rows) in columns.iter_mut().zip(self.0) {
            for row in rows {
                columns.iter_mut().zip(row).for_each(|(column, it)| column.push(it));
            }
        }
        Ok(sql(text, entry.arguments()?).and_arrays(columns.into_iter().flatten()))
    }

    fn add(&mut self, target: Target, row: impl Into<Vec<Param>>) {
        self.0[target as usize].push(row.into());
    }
}

/// An append's retry key: as hashes if it is a move's, and otherwise as a claim.
pub(crate) fn keys(append: &Append) -> (Option<(i64, i64)>, Option<&Claim>) {
    match &append.claim {
        Some((key, _)) if append.occasion == Occasion::Move => {
            (Some(retry_keys::hashes(key)), None)
        }
        claim => (None, claim.as_ref()),
    }
}
