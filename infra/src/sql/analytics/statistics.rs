//! The projection of statistics.

use async_trait::async_trait;
use kharman_domain::app::{Advance, Place, Result, StatisticsStore, Totals};
use kharman_domain::registry::GameId;
use kharman_domain::stats::Cohort;

use crate::sql::SqlStore;
use crate::sql::db::{Param, Row, Statement, params, sql};

const RESET_CHECKPOINT: &str =
    "UPDATE checkpoints SET place = $1, revision = revision + 1 WHERE name = 'statistics'";

#[async_trait]
impl StatisticsStore for SqlStore {
    async fn totals(&self, game: GameId) -> Result<Totals> {
        let query = "SELECT rules_version, players, has_bots, totals FROM figures WHERE game = $1";
        let read = |row: &Row| {
            let (rules_version, players, bots) =
                (row.get("rules_version")?, row.get("players")?, row.get("has_bots")?);
            Ok((Cohort { game, rules_version, players, bots }, row.json("totals")?))
        };
        Ok(self.database.all(sql(query, params![game]), read).await?.into_iter().collect())
    }

    async fn save_totals(&self, totals: &Totals, advance: Advance) -> Result<()> {
        let saves = saves(totals)?;
        self.advance(advance, |_| saves).await.map(drop)
    }

    async fn replace_totals(&self, totals: &Totals, to: Place) -> Result<()> {
        let reset = [sql(RESET_CHECKPOINT, params![to]), sql("DELETE FROM figures", [])];
        self.database.change_together(reset.into_iter().chain(saves(totals)?).collect()).await
    }
}

fn saves(totals: &Totals) -> Result<Vec<Statement>> {
    let row = |(it, figures): (&Cohort, _)| {
        Ok(params![it.game, it.rules_version, it.players, it.bots, Param::json(figures)?])
    };
    Ok(Statement::for_rows(
        "INSERT INTO figures (game, rules_version, players, has_bots, totals) VALUES",
        totals.iter().map(row).collect::<Result<Vec<_>>>()?,
        "ON CONFLICT (game, rules_version, players, has_bots)
            DO UPDATE SET totals = excluded.totals",
    ))
}
