//! Ratings, history and records, whose rows belong to the live generation or to the draft's.

use async_trait::async_trait;
use kharman_domain::app::{
    Advance, Checkpoint, Place, ProjectionId, Rated, RatingPage, RatingStore, Result,
};
use kharman_domain::player::PlayerId;
use kharman_domain::registry::GameId;
use kharman_domain::stats::{Opponent, Rating, RatingPoint, Tally};

use crate::sql::SqlStore;
use crate::sql::db::{Row, Statement, params, sql};

macro_rules! live {
    () => {
        "(SELECT generation FROM checkpoints WHERE name = 'ratings')"
    };
}

const LIVE_RATINGS: &str =
    concat!("SELECT * FROM player_ratings WHERE generation = ", live!(), " AND player IN");
const DRAFT_RATINGS: &str = "SELECT * FROM player_ratings
    WHERE generation = (SELECT generation FROM checkpoints WHERE name = 'recount') AND player IN";
const LEADERS: &str = concat!(
    "SELECT * FROM player_ratings WHERE generation = ",
    live!(),
    " AND game = $1 AND matches >= $2
        AND NOT EXISTS (SELECT 1 FROM players WHERE id = player AND is_suspended = 1)
    ORDER BY rating DESC, player LIMIT $3"
);
const HISTORY: &str = concat!(
    "SELECT * FROM rating_history WHERE generation = ",
    live!(),
    "
    AND player = $1 AND game = $2 AND place < $3 ORDER BY place DESC LIMIT $4"
);
const RECORDS: &str =
    concat!("SELECT * FROM records WHERE generation = ", live!(), " AND player = $1 AND game = $2");
/// The `opponent` of a record that is not against a bot.
const PEOPLE: &str = "people";

const CLEAR_DRAFT: &str = "UPDATE checkpoints
    SET generation = generation + 1, place = 0, revision = revision + 1 WHERE name = 'recount'";
const PUBLISH: &str = "UPDATE checkpoints SET generation = $1, place = $2, revision = revision + 1 WHERE name = 'ratings'";
/// The tables that have generations, with their keys.
const TABLES: [(&str, &str); 3] = [
    ("player_ratings", "generation, player, game"),
    ("rating_history", "generation, player, game, place"),
    ("records", "generation, player, game, opponent"),
];

#[async_trait]
impl RatingStore for SqlStore {
    async fn ratings(&self, of: ProjectionId, players: &[PlayerId]) -> Result<Vec<Rated>> {
        let head = if of == ProjectionId::Recount { DRAFT_RATINGS } else { LIVE_RATINGS };
        let queries = Statement::for_keys(head, players, "ORDER BY player, game");
        self.database.fetch_each(queries).await?.iter().map(rated).collect()
    }

    async fn leaders(&self, game: GameId, min_matches: u32, limit: u32) -> Result<Vec<Rated>> {
        self.database.all(sql(LEADERS, params![game, min_matches, limit]), rated).await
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
        self.database.all(sql(HISTORY, params![player, game, before, limit]), point).await
    }

    async fn records(&self, player: PlayerId, game: GameId) -> Result<Vec<(Opponent, Tally)>> {
        let record = |row: &Row| {
            let is_bot = row.text("opponent")? != PEOPLE;
            let opponent = is_bot.then(|| row.parse("opponent")).transpose()?;
            Ok((opponent, Tally { matches: row.number("matches")?, wins: row.number("wins")? }))
        };
        self.database.all(sql(RECORDS, params![player, game]), record).await
    }

    async fn save_ratings(&self, page: RatingPage, advance: Advance) -> Result<()> {
        self.advance(advance, |generation| writes(generation, page)).await.map(drop)
    }

    async fn is_inherited(&self) -> Result<bool> {
        Ok(self.database.integer(sql(concat!("SELECT ", live!(), " AS value"), [])).await? == 0)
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
            let old =
                format!("SELECT {key} FROM {table} WHERE generation < {} LIMIT 1000", live!());
            let discard = || {
                Statement::composed(
                    format!("DELETE FROM {table} WHERE ({key}) IN ({old}) RETURNING generation"),
                    [],
                )
            };
            while !self.database.write().await?.fetch(discard()).await?.is_empty() {}
        }
        Ok(is_published)
    }
}

fn rated(row: &Row) -> Result<Rated> {
    let (rating, mu, sigma) = (row.get("rating")?, row.get("mu")?, row.get("sigma")?);
    let rating =
        Rating { rating, mu, sigma, matches: row.number("matches")?, wins: row.number("wins")? };
    Ok(Rated { player: row.parse("player")?, game: row.parse("game")?, rating })
}

fn writes(generation: i64, page: RatingPage) -> Vec<Statement> {
    let ratings = Statement::for_rows(
        "INSERT INTO player_ratings (generation, player, game, rating, mu, sigma, matches, wins) VALUES",
        page.ratings.into_iter().map(|Rated { game, player, rating: it }| params![generation, player, game, it.rating, it.mu, it.sigma, it.matches, it.wins]),
        "ON CONFLICT (generation, player, game) DO UPDATE SET rating = excluded.rating,
            mu = excluded.mu, sigma = excluded.sigma, matches = excluded.matches, wins = excluded.wins",
    );
    let history = Statement::for_rows(
        "INSERT INTO rating_history (generation, player, game, place, match_id, at, rating, mu, sigma) VALUES",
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
