//! Finding a player's changes by the stamps that appends leave.

use async_trait::async_trait;
use kharman_domain::app::store::Stored;
use kharman_domain::app::{ChangeStore, Changed, Horizon};
use kharman_domain::matches::MatchId;
use kharman_domain::player::PlayerId;
use sha2::{Digest, Sha256};

use super::SqlStore;
use super::error::Result;
use super::row::{Row, damaged};
use super::statement::{Dialects, Param, dialects, params, sql};

const CHANGES: Dialects = dialects!("changes");

const NOW_ON_POSTGRES: &str = "SELECT pg_snapshot_xmax(snapshot)::TEXT::BIGINT AS next,
        (SELECT COALESCE(json_agg(pending::TEXT::BIGINT), '[]')::TEXT
            FROM pg_snapshot_xip(snapshot) AS pending) AS pending
    FROM pg_current_snapshot() AS snapshot";

/// It names a player for any write since the oldest that was pending, which errs on the safe side.
const WITH_CHANGES_ON_POSTGRES: &str = "
    SELECT listener AS player FROM json_array_elements_text($1::JSON) AS listener
    WHERE (SELECT TRUE FROM departures WHERE player = listener AND stamp >= $2 LIMIT 1)
        OR (SELECT TRUE FROM members JOIN progress USING (match_id)
            WHERE player = listener AND is_seated = 1 AND status IN ('open', 'playing')
                AND stamp >= $2
            LIMIT 1)";

#[async_trait]
impl ChangeStore for SqlStore {
    async fn changes(
        &self,
        player: PlayerId,
        since: Option<&Horizon>,
        after: Option<MatchId>,
        limit: u32,
    ) -> Stored<Changed> {
        let (oldest, next) = (since.map(Horizon::oldest), since.map(|it| it.next));
        let pending = Param::json(since.iter().flat_map(|it| &it.pending))?;
        let after = after.map(|id| id.to_string()).unwrap_or_default();
        let query = CHANGES.with(params![
            player,
            Param::Int(oldest),
            Param::Int(next),
            pending,
            after,
            limit
        ]);
        let rows = self.database.fetch(query).await?;
        let first = rows.first().ok_or_else(|| damaged("counters.value"))?;
        let epoch = epoch(first.get("history")?);
        let mut changed = Changed::new(epoch, horizon(first)?, first.get("last_departure")?);
        for row in &rows {
            // A match that has been set aside has no `seq`, and still takes its place in the page.
            if let Ok(id) = row.parse("match_id") {
                changed.matches.push((
                    id,
                    row.number("seq").unwrap_or_default(),
                    row.get("stamp")?,
                ));
            }
        }
        Ok(changed)
    }

    async fn with_changes(
        &self,
        players: &[PlayerId],
        since: Option<&Horizon>,
    ) -> Stored<(Vec<PlayerId>, Horizon)> {
        if !self.database.is_postgres() {
            return Ok((Vec::new(), Horizon::new(0, Vec::new())));
        }
        let rows = self.database.fetch(sql(NOW_ON_POSTGRES, [])).await?;
        let now = horizon(rows.first().ok_or_else(|| damaged("pg_current_snapshot"))?)?;
        let players = match since {
            Some(since) if *since == now || players.is_empty() => Vec::new(),
            Some(since) if since.next <= now.next => {
                let query = params![Param::json(players)?, since.oldest()];
                let rows = self.database.fetch(sql(WITH_CHANGES_ON_POSTGRES, query)).await?;
                rows.iter().map(|row| row.parse("player")).collect::<Result<_>>()?
            }
            _ => players.to_vec(),
        };
        Ok((players, now))
    }
}

fn horizon(row: &Row) -> Result<Horizon> {
    Ok(Horizon::new(row.get("next")?, row.json("pending")?))
}

/// Six bytes of a hash, which keep a cursor short and tell nothing of the cluster.
fn epoch(history: &str) -> i64 {
    Sha256::digest(history).iter().take(6).fold(0, |epoch, &byte| epoch << 8 | i64::from(byte))
}
