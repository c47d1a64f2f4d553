//! The ledger, as one row for each leaf.

use async_trait::async_trait;
use kharman_domain::app::{Advance, LedgerRow, LedgerStore, Place, Result};
use kharman_domain::matches::MatchId;
use kharman_domain::proof::Leaf;

use crate::sql::SqlStore;
use crate::sql::db::{Row, Statement, params, sql};

const SIZE: &str = "SELECT COALESCE(max(leaf_index) + 1, 0) AS value FROM ledger";
const LEAVES: &str =
    "SELECT match_id, head FROM ledger WHERE leaf_index >= $1 ORDER BY leaf_index LIMIT $2";
const ADD: &str = "INSERT INTO ledger (leaf_index, place, match_id, head, subtrees) VALUES";

#[async_trait]
impl LedgerStore for SqlStore {
    async fn size(&self) -> Result<u64> {
        self.database.integer(sql(SIZE, [])).await.map(i64::unsigned_abs)
    }

    async fn rows(&self, indices: &[u64]) -> Result<Vec<LedgerRow>> {
        let read = |row: &Row| {
            let subtrees: Vec<u8> = row.get("subtrees")?;
            let subtrees = subtrees.as_chunks::<32>().0.iter().map(|&hash| hash.into()).collect();
            let (index, place) = (row.number("leaf_index")?, Place(row.get("place")?));
            Ok(LedgerRow { index, place, leaf: leaf(row)?, subtrees })
        };
        let queries = Statement::for_keys("SELECT * FROM ledger WHERE leaf_index IN", indices, "");
        self.database.all(queries, read).await
    }

    async fn leaves(&self, from: u64, limit: u32) -> Result<Vec<Leaf>> {
        self.database.all(sql(LEAVES, params![from, limit]), leaf).await
    }

    async fn index_of(&self, id: MatchId) -> Result<Option<u64>> {
        let query = sql("SELECT leaf_index FROM ledger WHERE match_id = $1", params![id]);
        self.database.one(query, |row| Ok(row.number("leaf_index")?)).await
    }

    async fn extend(&self, rows: &[LedgerRow], advance: Advance) -> Result<()> {
        let values = |row: &LedgerRow| {
            let subtrees: Vec<_> = row.subtrees.iter().flat_map(|it| *it.as_bytes()).collect();
            params![row.index, row.place, row.leaf.id, row.leaf.head.as_bytes(), subtrees]
        };
        let adds = Statement::for_rows(ADD, rows.iter().map(values), "");
        self.advance(advance, |_| adds).await.map(drop)
    }
}

fn leaf(row: &Row) -> Result<Leaf> {
    Ok(Leaf { id: row.parse("match_id")?, head: row.bytes("head")? })
}
