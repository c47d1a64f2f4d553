//! The projection of statistics.

use async_trait::async_trait;
use kharman_domain::app::{Advance, Period, Place, Result, StatisticsStore, Totals};
use kharman_domain::registry::GameId;
use kharman_domain::stats::Cohort;
use kharman_domain::time::Day;

use crate::sql::SqlStore;
use crate::sql::db::{Param, Row, Statement, params, sql};

/// The `day` of the totals of all days. It comes after every date.
const ALL_DAYS: &str = "all";
const TOTALS: &str = "SELECT day, rules_version, players, has_bots, totals FROM figures
    WHERE game = $1 AND day BETWEEN $2 AND $3";
const RESET_CHECKPOINT: &str =
    "UPDATE checkpoints SET place = $1, revision = revision + 1 WHERE name = 'statistics'";

#[async_trait]
impl StatisticsStore for SqlStore {
    async fn totals(&self, game: GameId, period: Period) -> Result<Totals> {
        let is_bounded = period != Period::default();
        let (first, last) =
            if is_bounded { ("0000-01-01", "9999-12-31") } else { (ALL_DAYS, ALL_DAYS) };
        let days = params![game, day_or(period.since, first), day_or(period.until, last)];
        let read = |row: &Row| {
            let day = if is_bounded { Some(row.parse("day")?) } else { None };
            let (rules_version, players, bots) =
                (row.get("rules_version")?, row.get("players")?, row.get("has_bots")?);
            Ok((Cohort { game, day, rules_version, players, bots }, row.json("totals")?))
        };
        Ok(self.database.all(sql(TOTALS, days), read).await?.into_iter().collect())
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

fn day_or(day: Option<Day>, otherwise: &str) -> String {
    day.map_or_else(|| otherwise.to_owned(), |day| day.to_string())
}

fn saves(totals: &Totals) -> Result<Vec<Statement>> {
    let row = |(it, figures): (&Cohort, _)| {
        let day = day_or(it.day, ALL_DAYS);
        Ok(params![it.game, day, it.rules_version, it.players, it.bots, Param::json(figures)?])
    };
    Ok(Statement::for_rows(
        "INSERT INTO figures (game, day, rules_version, players, has_bots, totals) VALUES",
        totals.iter().map(row).collect::<Result<Vec<_>>>()?,
        "ON CONFLICT (game, day, rules_version, players, has_bots)
            DO UPDATE SET totals = excluded.totals",
    ))
}
