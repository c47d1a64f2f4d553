//! Ratings, history and records, whose rows belong to the live generation or to the draft's.

use async_trait::async_trait;
use kharman_domain::app::store::{Bookmark, Place, Rated, Stored};
use kharman_domain::app::{Generation, HistoryEntry, RatingPage, RatingStore, RecordEntry};
use kharman_domain::player::PlayerId;
use kharman_domain::registry::GameId;
use kharman_domain::stats::{Opponent, RatingPoint, Tally};

use super::SqlStore;
use super::error::Result;
use super::figures::{rated, rating_row};
use super::row::{Row, bookmark};
use super::statement::{Param, Statement, params, sql};

const LIVE_RATINGS: &str = "SELECT player, game, rating, mu, sigma, matches, wins
    FROM player_ratings
    WHERE generation = (SELECT generation FROM bookmarks WHERE name = 'ratings') AND player IN";
const DRAFT_RATINGS: &str = "SELECT player, game, rating, mu, sigma, matches, wins
    FROM player_ratings
    WHERE generation = (SELECT generation FROM bookmarks WHERE name = 'ratings draft')
        AND player IN";
const LEADERS: &str = "SELECT player, game, rating, mu, sigma, matches, wins FROM player_ratings
    WHERE generation = (SELECT generation FROM bookmarks WHERE name = 'ratings') AND game = $1
        AND matches >= $2
        AND NOT EXISTS (
            SELECT 1 FROM standings WHERE player = player_ratings.player AND is_suspended = 1)
    ORDER BY rating DESC, player LIMIT $3";
const HISTORY: &str = "SELECT place, match_id, at, rating, mu, sigma FROM rating_history
    WHERE generation = (SELECT generation FROM bookmarks WHERE name = 'ratings')
        AND player = $1 AND game = $2 AND place < $3
    ORDER BY place DESC LIMIT $4";
const RECORDS: &str = "SELECT opponent, matches, wins FROM records
    WHERE generation = (SELECT generation FROM bookmarks WHERE name = 'ratings')
        AND player = $1 AND game = $2";

/// The `opponent` of a record that is not against a bot.
const PEOPLE: &str = "people";

const MOVE_BOOKMARK: &str = "UPDATE bookmarks SET place = $1, revision = revision + 1
    WHERE name = $2 AND revision = $3 RETURNING generation";
const CLEAR_DRAFT: &str = "UPDATE bookmarks
    SET generation = generation + 1, place = 0, revision = revision + 1
    WHERE name = 'ratings draft'";
const PUBLISH: &str = "UPDATE bookmarks SET generation = $1, place = $2, revision = revision + 1
    WHERE name = 'ratings'";

/// Each deletes a few rows of the generations before the live one, and returns them.
const DISCARD: [&str; 3] = [
    "DELETE FROM player_ratings WHERE (generation, player, game) IN (
        SELECT generation, player, game FROM player_ratings
        WHERE generation < (SELECT generation FROM bookmarks WHERE name = 'ratings') LIMIT 1000)
    RETURNING generation",
    "DELETE FROM rating_history WHERE (generation, player, game, place) IN (
        SELECT generation, player, game, place FROM rating_history
        WHERE generation < (SELECT generation FROM bookmarks WHERE name = 'ratings') LIMIT 1000)
    RETURNING generation",
    "DELETE FROM records WHERE (generation, player, game, opponent) IN (
        SELECT generation, player, game, opponent FROM records
        WHERE generation < (SELECT generation FROM bookmarks WHERE name = 'ratings') LIMIT 1000)
    RETURNING generation",
];

fn writes(generation: i64, page: &RatingPage) -> Vec<Statement> {
    let ratings = Statement::for_rows(
        "INSERT INTO player_ratings
            (player, game, rating, mu, sigma, matches, wins, generation) VALUES",
        page.ratings.iter().map(|it| rating_row(it).into_iter().chain([Param::from(generation)])),
        "ON CONFLICT (generation, player, game) DO UPDATE SET rating = excluded.rating,
            mu = excluded.mu, sigma = excluded.sigma, matches = excluded.matches,
            wins = excluded.wins",
    );
    let history = Statement::for_rows(
        "INSERT INTO rating_history
            (generation, player, game, place, match_id, at, rating, mu, sigma) VALUES",
        page.history.iter().map(|&HistoryEntry { player, game, place, point: it, .. }| {
            params![generation, player, game, place, it.id, it.at, it.rating, it.mu, it.sigma]
        }),
        "ON CONFLICT DO NOTHING",
    );
    let records = Statement::for_rows(
        "INSERT INTO records (generation, player, game, opponent, matches, wins) VALUES",
        page.records.iter().map(|&RecordEntry { player, game, opponent, tally, .. }| {
            let opponent = opponent.map_or_else(|| PEOPLE.to_owned(), |level| level.to_string());
            params![generation, player, game, opponent, tally.matches, tally.wins]
        }),
        "ON CONFLICT (generation, player, game, opponent) DO UPDATE
            SET matches = records.matches + excluded.matches, wins = records.wins + excluded.wins",
    );
    [ratings, history, records].into_iter().flatten().collect()
}

fn point(row: &Row) -> Result<(Place, RatingPoint)> {
    let (id, at) = (row.parse("match_id")?, row.time("at")?);
    let (rating, mu, sigma) = (row.get("rating")?, row.get("mu")?, row.get("sigma")?);
    Ok((Place(row.get("place")?), RatingPoint { id, at, rating, mu, sigma }))
}

fn record(row: &Row) -> Result<(Opponent, Tally)> {
    let is_bot = row.get::<&str>("opponent")? != PEOPLE;
    let opponent = is_bot.then(|| row.parse("opponent")).transpose()?;
    Ok((opponent, Tally { matches: row.number("matches")?, wins: row.number("wins")? }))
}

const fn name(which: Generation) -> &'static str {
    match which {
        Generation::Live => "ratings",
        Generation::Draft => "ratings draft",
    }
}

#[async_trait]
impl RatingStore for SqlStore {
    async fn bookmark(&self, which: Generation) -> Stored<Bookmark> {
        let query =
            sql("SELECT place, revision FROM bookmarks WHERE name = $1", params![name(which)]);
        Ok(bookmark(&self.database.fetch(query).await?, "bookmarks.place")?)
    }

    async fn ratings(&self, which: Generation, players: &[PlayerId]) -> Stored<Vec<Rated>> {
        let head = if which == Generation::Live { LIVE_RATINGS } else { DRAFT_RATINGS };
        let queries = Statement::for_keys(head, players, "ORDER BY player, game");
        Ok(self.database.fetch_each(queries).await?.iter().map(rated).collect::<Result<_>>()?)
    }

    async fn leaders(&self, game: GameId, min_matches: u32, limit: u32) -> Stored<Vec<Rated>> {
        let rows = self.database.fetch(sql(LEADERS, params![game, min_matches, limit])).await?;
        Ok(rows.iter().map(rated).collect::<Result<_>>()?)
    }

    async fn history(
        &self,
        player: PlayerId,
        game: GameId,
        before: Place,
        limit: u32,
    ) -> Stored<Vec<(Place, RatingPoint)>> {
        let rows = self.database.fetch(sql(HISTORY, params![player, game, before, limit])).await?;
        Ok(rows.iter().map(point).collect::<Result<_>>()?)
    }

    async fn records(&self, player: PlayerId, game: GameId) -> Stored<Vec<(Opponent, Tally)>> {
        let rows = self.database.fetch(sql(RECORDS, params![player, game])).await?;
        Ok(rows.iter().map(record).collect::<Result<_>>()?)
    }

    async fn save(&self, which: Generation, page: RatingPage) -> Stored<()> {
        let mut transaction = self.database.begin().await?;
        let moved = sql(MOVE_BOOKMARK, params![page.to, name(which), page.from.revision]);
        if let Some(row) = transaction.fetch(moved).await?.pop() {
            transaction.fetch_each(writes(row.get("generation")?, &page)).await?;
        }
        Ok(transaction.commit().await?)
    }

    async fn is_inherited(&self) -> Stored<bool> {
        let query = sql("SELECT generation AS value FROM bookmarks WHERE name = 'ratings'", []);
        Ok(self.database.read().await?.integer(query).await? == 0)
    }

    async fn clear_draft(&self) -> Stored<()> {
        let mut transaction = self.database.begin().await?;
        transaction.fetch(sql(CLEAR_DRAFT, [])).await?;
        Ok(transaction.commit().await?)
    }

    async fn publish_draft(&self, at: Bookmark) -> Stored<bool> {
        let mut transaction = self.database.begin().await?;
        let unmoved = sql(MOVE_BOOKMARK, params![at.place, name(Generation::Draft), at.revision]);
        let draft = transaction.fetch(unmoved).await?.pop();
        if let Some(draft) = &draft {
            let publish = sql(PUBLISH, params![draft.get::<i64>("generation")?, at.place]);
            transaction.fetch_each(vec![publish, sql(CLEAR_DRAFT, [])]).await?;
        }
        transaction.commit().await?;
        self.discard_old_generations().await?;
        Ok(draft.is_some())
    }
}

impl SqlStore {
    /// In many small transactions, since on SQLite moves wait for each.
    async fn discard_old_generations(&self) -> Result<()> {
        for discard in DISCARD {
            loop {
                let mut transaction = self.database.begin().await?;
                let discarded = transaction.fetch(sql(discard, [])).await?;
                transaction.commit().await?;
                if discarded.is_empty() {
                    break;
                }
            }
        }
        Ok(())
    }
}
