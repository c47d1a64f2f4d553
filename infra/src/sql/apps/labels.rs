//! Labels, and finding matches by them.

use async_trait::async_trait;
use kharman_domain::app::{Label, LabelStore, ListFilter, Result};
use kharman_domain::matches::{MatchId, Summary};
use kharman_domain::player::{AppId, PlayerId};

use crate::sql::SqlStore;
use crate::sql::db::{Param, Row, Statement, params};
use crate::sql::matches::listings::summary;

/// Filters the matches that have one label. `$3` is the reader, if they are a player.
const FILTERS: &str = "AND label = $2 AND labels.match_id < $4
    AND listings.game = COALESCE($5, listings.game)
    AND listings.status = COALESCE($6, listings.status)
    AND listings.creator = COALESCE($7, listings.creator)
    AND ($8 IS NULL OR 1 =
        (SELECT is_seated FROM members WHERE match_id = labels.match_id AND player = $8))
    AND ($3 IS NULL OR listings.is_public = 1 OR me.player IS NOT NULL)
    AND ($9 = 0 OR me.plays & to_move <> 0)
    AND ($10 = 0 OR me.invited_by IS NOT NULL)
    ORDER BY labels.match_id DESC LIMIT $11";

#[async_trait]
impl LabelStore for SqlStore {
    async fn labels(&self, ids: &[MatchId]) -> Result<Vec<(MatchId, Label)>> {
        let read = |row: &Row| {
            let (text, player) = (row.text("label")?.into(), row.parse("player")?);
            Ok((row.parse("match_id")?, Label { text, player, app: row.parse("app").ok() }))
        };
        self.database
            .all(Statement::for_keys("SELECT * FROM labels WHERE match_id IN", ids, ""), read)
            .await
    }

    async fn labelled(
        &self,
        text: &str,
        (app, reader): (Option<AppId>, Option<PlayerId>),
        filter: &ListFilter,
    ) -> Result<Vec<Summary>> {
        let (column, owner) =
            app.map_or(("player", reader.into()), |app| ("app", Param::from(app)));
        let query = format!(
            "SELECT outline, seq, to_move, updated_at FROM labels
            JOIN listings ON listings.match_id = labels.match_id
            JOIN progress ON progress.match_id = labels.match_id
            LEFT JOIN members AS me ON me.match_id = labels.match_id AND me.player = $3
            WHERE labels.{column} = $1 {FILTERS}"
        );
        let ListFilter { game, status, player, my_turn, invited, creator, before, limit } = *filter;
        let before = before.map_or_else(|| "~".to_owned(), |id| id.to_string());
        let values = params![
            owner, text, reader, before, game, status, creator, player, my_turn, invited, limit
        ];
        let rows = self.database.scan().await?.fetch(Statement::composed(query, values)).await?;
        rows.iter().map(summary).collect()
    }
}

pub(crate) fn row(id: MatchId, Label { text, player, app }: &Label) -> [Param; 4] {
    params![id, &**text, *player, *app]
}
