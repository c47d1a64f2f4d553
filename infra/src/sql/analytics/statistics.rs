//! The projection of statistics and ratings.

use async_trait::async_trait;
use kharman_domain::app::store::{Bookmark, Count, FigureStore, Place, Rated, Stored};
use kharman_domain::game::RulesVersion;
use kharman_domain::player::PlayerId;
use kharman_domain::registry::GameId;
use kharman_domain::stats::{Cohort, Figures, Rating};

use super::SqlStore;
use super::connection::Connection;
use super::error::Result;
use super::row::{Row, bookmark};
use super::statement::{Param, Statement, params, sql};

// The bookmark is two rows of `counters`, whose names older nodes share: `counted` holds its place,
// and `counts` its revision.
const BOOKMARK: &str = "SELECT place.value AS place, revision.value AS revision
    FROM counters AS place, counters AS revision
    WHERE place.name = 'counted' AND revision.name = 'counts'";
const MOVE_BOOKMARK: &str = "UPDATE counters SET value = $1 WHERE name = 'counted'";
const RAISE_REVISION: &str = "UPDATE counters SET value = value + 1 WHERE name = 'counts'";
const RAISE_REVISION_FROM: &str =
    "UPDATE counters SET value = value + 1 WHERE name = 'counts' AND value = $1 RETURNING value";

#[async_trait]
impl FigureStore for SqlStore {
    async fn bookmark(&self) -> Stored<Bookmark> {
        Ok(bookmark(&self.database.fetch(sql(BOOKMARK, [])).await?, "counters.value")?)
    }

    async fn figures(&self, game: GameId, version: RulesVersion) -> Stored<Vec<(Cohort, Figures)>> {
        let query = sql(
            "SELECT players, has_bots, totals FROM figures WHERE game = $1 AND rules_version = $2",
            params![game, version],
        );
        let figures = |row: &Row| {
            let (players, bots) = (row.number("players")?, row.get::<i64>("has_bots")? == 1);
            Ok((Cohort { game, rules_version: version, players, bots }, row.json("totals")?))
        };
        Ok(self.database.fetch(query).await?.iter().map(figures).collect::<Result<_>>()?)
    }

    async fn ratings(&self, players: &[PlayerId]) -> Stored<Vec<Rated>> {
        let head =
            "SELECT player, game, rating, mu, sigma, matches, wins FROM ratings WHERE player IN";
        let queries = Statement::for_keys(head, players, "ORDER BY player, game");
        Ok(self.database.fetch_each(queries).await?.iter().map(rated).collect::<Result<_>>()?)
    }

    async fn leaders(&self, game: GameId, limit: u32) -> Stored<Vec<Rated>> {
        let query = sql(
            "SELECT player, game, rating, mu, sigma, matches, wins FROM ratings WHERE game = $1
            ORDER BY rating DESC, player LIMIT $2",
            params![game, limit],
        );
        Ok(self.database.fetch(query).await?.iter().map(rated).collect::<Result<_>>()?)
    }

    async fn save_count(&self, count: Count) -> Stored<()> {
        let claim = sql(RAISE_REVISION_FROM, params![count.from.revision]);
        let mut transaction = self.database.begin().await?;
        if !transaction.fetch(claim).await?.is_empty() {
            transaction.fetch_each(saves(&count)?).await?;
        }
        Ok(transaction.commit().await?)
    }

    async fn clear_figures(&self) -> Stored<()> {
        let mut transaction = self.database.begin().await?;
        clear(&mut transaction).await?;
        transaction.fetch(sql(MOVE_BOOKMARK, params![Place::default()])).await?;
        Ok(transaction.commit().await?)
    }
}

pub(super) fn saves(count: &Count) -> Result<Vec<Statement>> {
    let mut statements = vec![sql(MOVE_BOOKMARK, params![count.to])];
    statements.extend(Statement::for_rows(
        "INSERT INTO figures (game, rules_version, players, has_bots, totals) VALUES",
        count.figures.iter().map(figures_row).collect::<Result<Vec<_>>>()?,
        "ON CONFLICT (game, rules_version, players, has_bots)
                DO UPDATE SET totals = excluded.totals",
    ));
    statements.extend(Statement::for_rows(
        "INSERT INTO ratings (player, game, rating, mu, sigma, matches, wins) VALUES",
        count.ratings.iter().map(rating_row),
        "ON CONFLICT (player, game) DO UPDATE SET rating = excluded.rating, mu = excluded.mu,
                sigma = excluded.sigma, matches = excluded.matches, wins = excluded.wins",
    ));
    Ok(statements)
}

pub(super) async fn clear(transaction: &mut Connection) -> Result<()> {
    for statement in [RAISE_REVISION, "DELETE FROM figures", "DELETE FROM ratings"] {
        transaction.fetch_patiently(sql(statement, [])).await?;
    }
    Ok(())
}

fn figures_row((cohort, figures): &(Cohort, Figures)) -> Result<[Param; 5]> {
    let totals = serde_json::to_string(figures).map_err(std::io::Error::from)?;
    Ok(params![cohort.game, cohort.rules_version, cohort.players, cohort.bots, totals])
}

pub(super) fn rating_row(&Rated { game, player, rating: it }: &Rated) -> [Param; 7] {
    params![player, game, it.rating, it.mu, it.sigma, it.matches, it.wins]
}

pub(super) fn rated(row: &Row) -> Result<Rated> {
    let (rating, mu, sigma) = (row.get("rating")?, row.get("mu")?, row.get("sigma")?);
    let rating =
        Rating { rating, mu, sigma, matches: row.number("matches")?, wins: row.number("wins")? };
    Ok(Rated { player: row.parse("player")?, game: row.parse("game")?, rating })
}
