//! The ledger, as one row for each leaf.

use async_trait::async_trait;
use kharman_domain::app::store::{Place, Stored};
use kharman_domain::app::{LedgerRow, LedgerStore};
use kharman_domain::matches::MatchId;
use kharman_domain::proof::Leaf;

use super::SqlStore;
use super::error::Result;
use super::row::Row;
use super::statement::{Param, Statement, params, sql};

const LAST: &str =
    "SELECT leaf, place, match_id, head, subtrees FROM ledger ORDER BY leaf DESC LIMIT 1";
const ROWS: &str = "SELECT leaf, place, match_id, head, subtrees FROM ledger WHERE leaf IN";
const LEAVES: &str = "SELECT match_id, head FROM ledger WHERE leaf >= $1 ORDER BY leaf LIMIT $2";
const INDEX_OF: &str = "SELECT leaf FROM ledger WHERE match_id = $1";
/// Of two nodes that add the same leaf, the second waits for the first and then gets no row.
const ADD_FIRST: &str = "INSERT INTO ledger (leaf, place, match_id, head, subtrees)
    VALUES ($1, $2, $3, $4, $5) ON CONFLICT (leaf) DO NOTHING RETURNING leaf";
const ADD: &str = "INSERT INTO ledger (leaf, place, match_id, head, subtrees) VALUES";

#[async_trait]
impl LedgerStore for SqlStore {
    async fn last_row(&self) -> Stored<Option<LedgerRow>> {
        Ok(self.database.fetch(sql(LAST, [])).await?.first().map(ledger_row).transpose()?)
    }

    async fn rows(&self, indices: &[u64]) -> Stored<Vec<LedgerRow>> {
        let keys: Vec<_> = indices.iter().copied().map(key).collect();
        let rows = self.database.fetch_each(Statement::for_keys(ROWS, &keys, "")).await?;
        Ok(rows.iter().map(ledger_row).collect::<Result<_>>()?)
    }

    async fn leaves(&self, from: u64, limit: u32) -> Stored<Vec<Leaf>> {
        let rows = self.database.fetch(sql(LEAVES, params![key(from), limit])).await?;
        Ok(rows.iter().map(leaf).collect::<Result<_>>()?)
    }

    async fn index_of(&self, id: MatchId) -> Stored<Option<u64>> {
        let rows = self.database.fetch(sql(INDEX_OF, params![id])).await?;
        Ok(rows.first().map(|row| row.number("leaf")).transpose()?)
    }

    async fn extend(&self, rows: &[LedgerRow]) -> Stored<()> {
        let Some((first, rest)) = rows.split_first() else { return Ok(()) };
        let mut transaction = self.database.begin().await?;
        if !transaction.fetch(sql(ADD_FIRST, values(first))).await?.is_empty() {
            transaction.fetch_each(Statement::for_rows(ADD, rest.iter().map(values), "")).await?;
        }
        Ok(transaction.commit().await?)
    }
}

fn key(index: u64) -> i64 {
    index.try_into().unwrap_or(i64::MAX)
}

fn values(row: &LedgerRow) -> [Param; 5] {
    let subtrees = Param::Bytes(Some(row.subtrees.iter().flat_map(|it| *it.as_bytes()).collect()));
    params![key(row.index), row.place, row.leaf.id, row.leaf.head.as_bytes(), subtrees]
}

fn leaf(row: &Row) -> Result<Leaf> {
    Ok(Leaf { id: row.parse("match_id")?, head: row.bytes("head")? })
}

fn ledger_row(row: &Row) -> Result<LedgerRow> {
    let (subtrees, _) = row.get::<&[u8]>("subtrees")?.as_chunks::<32>();
    let subtrees = subtrees.iter().map(|&hash| hash.into()).collect();
    Ok(LedgerRow::new(row.number("leaf")?, Place(row.get("place")?), leaf(row)?, subtrees))
}
