//! Ratings, history and records, whose rows belong to the live generation or to the draft's.

use async_trait::async_trait;
use kharman_domain::app::{
    Advance, Checkpoint, Place, ProjectionId, Rated, RatingPage, RatingStore, Result,
};
use kharman_domain::player::PlayerId;
use kharman_domain::registry::GameId;
use kharman_domain::stats::{Opponent, Rating, RatingPoint, Tally};

use crate::sql::SqlStore;
use crate::sql::db::{Param, Row, Statement, params, sql};

const LIVE: &str = "(SELECT generation FROM checkpoints WHERE name = 'ratings')";
const DRAFT: &str = "(SELECT generation FROM checkpoints WHERE name = 'recount')";
/// The first generation that is counted by today's method.
const FIRST_SOUND: &str = "(SELECT generation FROM checkpoints WHERE name = 'rating_method')";
const LEADERS: &str = "game = $1 AND matches >= $2
    AND NOT EXISTS (SELECT 1 FROM players WHERE id = player AND is_suspended = 1)
    ORDER BY rating DESC, player LIMIT $3";
const HISTORY: &str = "player = $1 AND game = $2 AND place < $3 ORDER BY place DESC LIMIT $4";
/// The `opponent` of a record that is not against a bot.
const PEOPLE: &str = "people";

const CLEAR_DRAFT: &str = "UPDATE checkpoints
    SET generation = generation + 1, place = 0, revision = revision + 1 WHERE name = 'recount'";
const PUBLISH: &str = "UPDATE checkpoints
    SET generation = $1, place = $2, revision = revision + 1 WHERE name = 'ratings'";
/// The tables that have generations, with their keys.
const TABLES: [(&str, &str); 3] = [
    ("player_ratings", "generation, player, game"),
    ("rating_history", "generation, player, game, place"),
    ("records", "generation, player, game, opponent"),
];

#[async_trait]
impl RatingStore for SqlStore {
    async fn ratings(&self, of: ProjectionId, players: &[PlayerId]) -> Result<Vec<Rated>> {
        let generation = if of == ProjectionId::Recount { DRAFT } else { LIVE };
        let head =
            format!("SELECT * FROM player_ratings WHERE generation = {generation} AND player IN");
        self.database.all(Statement::for_keys(&head, players, "ORDER BY player, game"), rated).await
    }

    async fn leaders(&self, game: GameId, min_matches: u32, limit: u32) -> Result<Vec<Rated>> {
        let query = live("player_ratings", LEADERS, params![game, min_matches, limit]);
        self.database.all(query, rated).await
    }

    async fn history(
        &self,
        player: PlayerId,
        game: GameId,
        before: Place,
        limit: u32,
    ) -> Result<Vec<(Place, RatingPoint)>> {
        let point = |row: &Row| {
            let (id, at) = (row.parse("match_id")?, row.time("at")?);
            let (rating, mu, sigma) = (row.get("rating")?, row.get("mu")?, row.get("sigma")?);
            Ok((Place(row.get("place")?), RatingPoint { id, at, rating, mu, sigma }))
        };
        let query = live("rating_history", HISTORY, params![player, game, before, limit]);
        self.database.all(query, point).await
    }

    async fn records(&self, player: PlayerId, game: GameId) -> Result<Vec<(Opponent, Tally)>> {
        let record = |row: &Row| {
            let is_bot = row.text("opponent")? != PEOPLE;
            let opponent = is_bot.then(|| row.parse("opponent")).transpose()?;
            Ok((opponent, Tally { matches: row.number("matches")?, wins: row.number("wins")? }))
        };
        let query = live("records", "player = $1 AND game = $2", params![player, game]);
        self.database.all(query, record).await
    }

    async fn save_ratings(&self, page: RatingPage, advance: Advance) -> Result<()> {
        self.advance(advance, |generation| writes(generation, page)).await.map(drop)
    }

    async fn is_inherited(&self) -> Result<bool> {
        let query = Statement::composed(format!("SELECT {LIVE} - {FIRST_SOUND} AS value"), []);
        Ok(self.database.integer(query).await? < 0)
    }

    async fn clear_draft(&self) -> Result<()> {
        self.database.change(sql(CLEAR_DRAFT, [])).await
    }

    async fn publish_draft(&self, at: Checkpoint) -> Result<bool> {
        let unmoved = Advance { projection: ProjectionId::Recount, from: at, to: at.place };
        let publish =
            |generation| vec![sql(PUBLISH, params![generation, at.place]), sql(CLEAR_DRAFT, [])];
        let is_published = self.advance(unmoved, publish).await?;
        // Older generations go in many small transactions, since on SQLite moves wait for each.
        for (table, key) in TABLES {
            let text = format!(
                "DELETE FROM {table} WHERE ({key}) IN
                (SELECT {key} FROM {table} WHERE generation < {LIVE} LIMIT 1000)
                RETURNING generation"
            );
            let discard = || Statement::composed(text.clone(), []);
            while !self.database.write().await?.fetch(discard()).await?.is_empty() {}
        }
        Ok(is_published)
    }
}

/// The rows of the live generation in `table` that meet a condition.
fn live(table: &str, condition: &str, values: impl Into<Vec<Param>>) -> Statement {
    let text = format!("SELECT * FROM {table} WHERE generation = {LIVE} AND {condition}");
    Statement::composed(text, values)
}

fn rated(row: &Row) -> Result<Rated> {
    let (rating, mu, sigma) = (row.get("rating")?, row.get("mu")?, row.get("sigma")?);
    let rating =
        Rating { rating, mu, sigma, matches: row.number("matches")?, wins: row.number("wins")? };
    Ok(Rated { player: row.parse("player")?, game: row.parse("game")?, rating })
}

fn writes(generation: i64, page: RatingPage) -> Vec<Statement> {
    let ratings = Statement::for_rows(
        "INSERT INTO player_ratings
            (generation, player, game, rating, mu, sigma, matches, wins) VALUES",
        page.ratings.into_iter().map(|Rated { game, player, rating: it }| {
            params![generation, player, game, it.rating, it.mu, it.sigma, it.matches, it.wins]
        }),
        "ON CONFLICT (generation, player, game) DO UPDATE
            SET rating = excluded.rating, mu = excluded.mu, sigma = excluded.sigma,
                matches = excluded.matches, wins = excluded.wins",
    );
    let history = Statement::for_rows(
        "INSERT INTO rating_history
            (generation, player, game, place, match_id, at, rating, mu, sigma) VALUES",
        page.history.into_iter().map(|(player, game, place, it)| {
            params![generation, player, game, place, it.id, it.at, it.rating, it.mu, it.sigma]
        }),
        "ON CONFLICT DO NOTHING",
    );
    let records = Statement::for_rows(
        "INSERT INTO records (generation, player, game, opponent, matches, wins) VALUES",
        page.records.into_iter().map(|((player, game, opponent), tally)| {
            let opponent = opponent.map_or_else(|| PEOPLE.to_owned(), |level| level.to_string());
            params![generation, player, game, opponent, tally.matches, tally.wins]
        }),
        "ON CONFLICT (generation, player, game, opponent) DO UPDATE
            SET matches = records.matches + excluded.matches, wins = records.wins + excluded.wins",
    );
    [ratings, history, records].into_iter().flatten().collect()
}
