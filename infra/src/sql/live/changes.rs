//! Finding a player's changes. A live match names the commit that last changed it, and any other
//! has a departure.

use async_trait::async_trait;
use kharman_domain::app::{ChangeCursor, ChangeStore, Position, Result};
use kharman_domain::matches::{Clock, MatchId};
use kharman_domain::player::PlayerId;

use crate::sql::SqlStore;
use crate::sql::db::{Statement, params};

/// It gives one row without a match if there is none. `$2` is the position since which to look, and
/// `$3` and `$4` are the position that the log must have.
fn changes(index: &str) -> String {
    format!(
        "WITH live AS (
            SELECT match_id FROM members {index} JOIN progress USING (match_id)
            WHERE player = $1 AND is_seated = 1 AND status IN ('open', 'playing') AND match_id > $5
                AND ($2 IS NULL OR (SELECT position FROM commits WHERE tag = progress.tag) > $2
                    OR due < (SELECT outage + $7 FROM head WHERE outage_position > $2))
            ORDER BY match_id LIMIT $6
        ), departed AS MATERIALIZED (
            SELECT match_id FROM departures WHERE player = $1 AND position > $2
        ), page AS (
            SELECT match_id FROM live UNION SELECT match_id FROM departed WHERE match_id > $5
            ORDER BY match_id LIMIT $6
        )
        SELECT position, tag, match_id FROM head LEFT JOIN page ON TRUE
        WHERE $3 IS NULL OR (SELECT tag FROM commits WHERE position = $3) = $4
        ORDER BY match_id"
    )
}

#[async_trait]
impl ChangeStore for SqlStore {
    async fn changes(
        &self,
        player: PlayerId,
        cursor: Option<ChangeCursor>,
        limit: u32,
    ) -> Result<Option<(Position, Vec<MatchId>)>> {
        let (since, latest, after) = match cursor {
            None => (None, None, String::new()),
            Some(ChangeCursor::At(at)) => (Some(at), Some(at), String::new()),
            Some(ChangeCursor::Within { since, began, after }) => {
                (since, Some(began), after.to_string())
            }
        };
        let (number, tag) = latest.map(|it| (it.number, it.tag)).unzip();
        let since = since.map(|it| it.number);
        let values = params![player, since, number, tag, after, limit, Clock::LONGEST_GRACE];
        let index = if self.database.is_postgres() { "" } else { "INDEXED BY live_members" };
        let rows = self.database.fetch(Statement::composed(changes(index), values)).await?;
        let Some(first) = rows.first() else { return Ok(None) };
        let head = Position { number: first.get("position")?, tag: first.get("tag")? };
        Ok(Some((head, rows.iter().filter_map(|row| row.parse("match_id").ok()).collect())))
    }
}
