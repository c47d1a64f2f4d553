//! Ratings, whose rows belong to a generation: that of the live bookmark, or that of the draft.

use async_trait::async_trait;
use kharman_domain::app::store::{Bookmark, Place, Rated, Stored};
use kharman_domain::app::{RatingPage, RatingStore, Shelf};
use kharman_domain::player::PlayerId;
use kharman_domain::registry::GameId;

use super::SqlStore;
use super::error::Result;
use super::figures::{rated, rating_row};
use super::row::damaged;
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
    ORDER BY rating DESC, player LIMIT $2";

const MOVE_BOOKMARK: &str = "UPDATE bookmarks SET place = $1, revision = revision + 1
    WHERE name = $2 AND revision = $3 RETURNING generation";
const CLEAR_DRAFT: &str = "UPDATE bookmarks
    SET generation = generation + 1, place = 0, revision = revision + 1
    WHERE name = 'ratings draft'";
const PUBLISH: &str = "UPDATE bookmarks SET generation = $1, place = $2, revision = revision + 1
    WHERE name = 'ratings'";

/// Each deletes a few rows of the generations before the live one, and returns them.
const DISCARD: [&str; 1] = ["DELETE FROM player_ratings WHERE (generation, player, game) IN (
    SELECT generation, player, game FROM player_ratings
    WHERE generation < (SELECT generation FROM bookmarks WHERE name = 'ratings') LIMIT 1000)
    RETURNING generation"];

const fn name(shelf: Shelf) -> &'static str {
    match shelf {
        Shelf::Live => "ratings",
        Shelf::Draft => "ratings draft",
    }
}

#[async_trait]
impl RatingStore for SqlStore {
    async fn bookmark(&self, shelf: Shelf) -> Stored<Bookmark> {
        let query =
            sql("SELECT place, revision FROM bookmarks WHERE name = $1", params![name(shelf)]);
        let row =
            self.database.fetch(query).await?.pop().ok_or_else(|| damaged("bookmarks.place"))?;
        Ok(Bookmark { place: Place(row.get("place")?), revision: row.get("revision")? })
    }

    async fn ratings(&self, shelf: Shelf, players: &[PlayerId]) -> Stored<Vec<Rated>> {
        let head = if shelf == Shelf::Live { LIVE_RATINGS } else { DRAFT_RATINGS };
        let queries = Statement::for_keys(head, players, "ORDER BY player, game");
        Ok(self.database.fetch_each(queries).await?.iter().map(rated).collect::<Result<_>>()?)
    }

    async fn leaders(&self, game: GameId, limit: u32) -> Stored<Vec<Rated>> {
        let rows = self.database.fetch(sql(LEADERS, params![game, limit])).await?;
        Ok(rows.iter().map(rated).collect::<Result<_>>()?)
    }

    async fn save(&self, shelf: Shelf, page: RatingPage) -> Stored<()> {
        let mut transaction = self.database.begin().await?;
        let moved = sql(MOVE_BOOKMARK, params![page.to, name(shelf), page.from.revision]);
        if let Some(row) = transaction.fetch(moved).await?.pop() {
            let generation: i64 = row.get("generation")?;
            let upserts = Statement::for_rows(
                "INSERT INTO player_ratings
                    (player, game, rating, mu, sigma, matches, wins, generation) VALUES",
                page.ratings
                    .iter()
                    .map(|it| rating_row(it).into_iter().chain([Param::from(generation)])),
                "ON CONFLICT (generation, player, game) DO UPDATE SET rating = excluded.rating,
                    mu = excluded.mu, sigma = excluded.sigma, matches = excluded.matches,
                    wins = excluded.wins",
            );
            transaction.fetch_each(upserts).await?;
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
        let unmoved = sql(MOVE_BOOKMARK, params![at.place, name(Shelf::Draft), at.revision]);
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
