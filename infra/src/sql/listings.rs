//! The projection by which matches are found: by listings, and when they are due.

use async_trait::async_trait;
use kharman_domain::app::store::{Append, Due, ListFilter, ListingStore, Stored};
use kharman_domain::game::Seats;
use kharman_domain::matches::{MatchId, Outline, Progress, Seq, Status, Summary, Visibility};
use kharman_domain::player::{Caller, PlayerId};
use kharman_domain::registry::GameId;
use kharman_domain::time::Timestamp;

use super::SqlStore;
use super::database::Database;
use super::error::Result;
use super::row::Row;
use super::statement::{Param, Statement, params, sql};

const INSERT_PROGRESS: &str =
    "INSERT INTO progress (match_id, seq, to_move, updated_at, due_at) VALUES";
const INSERT_LISTINGS: &str =
    "INSERT INTO listings (match_id, game, status, is_public, bots_for, outline) VALUES";
const INSERT_MEMBERS: &str =
    "INSERT INTO members (match_id, player, game, status, is_public, is_seated, plays) VALUES";

/// The statements that bring the projection up to a batch of appends.
pub(super) fn updates(appends: &[&Append]) -> Result<Vec<Statement>> {
    let mut statements = Statement::for_rows(
        INSERT_PROGRESS,
        appends.iter().map(|append| progress_row(append.id, append.progress)),
        "ON CONFLICT (match_id) DO UPDATE SET seq = excluded.seq, to_move = excluded.to_move,
            updated_at = excluded.updated_at, due_at = excluded.due_at",
    );
    let outlines: Vec<_> = appends.iter().filter_map(|append| append.outline.as_ref()).collect();
    statements.extend(Statement::for_rows(
        INSERT_LISTINGS,
        outlines.iter().copied().map(listing_row).collect::<Result<Vec<_>>>()?,
        "ON CONFLICT (match_id) DO UPDATE SET status = excluded.status,
            bots_for = excluded.bots_for, outline = excluded.outline",
    ));
    let changed = appends.iter().filter(|it| it.outline.is_some() && it.base.head().is_some());
    let changed: Vec<_> = changed.map(|append| append.id).collect();
    statements.extend(Statement::for_keys("DELETE FROM members WHERE match_id IN", &changed, ""));
    let members = outlines.into_iter().flat_map(member_rows);
    statements.extend(Statement::for_rows(INSERT_MEMBERS, members, ""));
    Ok(statements)
}

/// The statements that list matches which have no listing.
pub(super) fn inserts(outlines: &[&Outline]) -> Result<Vec<Statement>> {
    let rows = outlines.iter().copied().map(listing_row).collect::<Result<Vec<_>>>()?;
    let mut statements = Statement::for_rows(INSERT_LISTINGS, rows, "");
    let members = outlines.iter().copied().flat_map(member_rows);
    statements.extend(Statement::for_rows(INSERT_MEMBERS, members, ""));
    Ok(statements)
}

pub(super) fn progress_row(id: MatchId, progress: Progress) -> [Param; 5] {
    let due_at = Param::Int(progress.due_at.map(Timestamp::millis));
    params![id, progress.seq, progress.to_move, progress.updated_at, due_at]
}

fn listing_row(it: &Outline) -> Result<[Param; 6]> {
    let bots_for = Param::Text(it.keeps_bots_busy().then(|| it.creator.to_string()));
    let outline = serde_json::to_string(it).map_err(std::io::Error::from)?;
    Ok(params![it.id, it.game, it.status, it.visibility == Visibility::Public, bots_for, outline])
}

fn member_rows(it: &Outline) -> impl Iterator<Item = [Param; 7]> {
    let is_public = it.visibility == Visibility::Public;
    it.members().into_iter().map(move |member| {
        params![it.id, member.player, it.game, it.status, is_public, member.seated, member.plays]
    })
}

fn summary(row: &Row) -> Result<Summary> {
    Ok(Summary {
        outline: row.json("outline")?,
        seq: row.number("seq")?,
        to_move: Seats::from_bits(row.number("to_move")?),
        updated_at: row.time("updated_at")?,
    })
}

/// One index range that can hold matches of a listing.
#[derive(Clone, Copy)]
enum Source {
    Public,
    Member(PlayerId),
}

/// Merges the newest few of each range, so that the time does not depend on how many there are.
fn list_query(me: Option<PlayerId>, filter: &ListFilter) -> Option<Statement> {
    let sources = match (me.filter(|_| filter.my_turn), filter.player) {
        (Some(player), _) | (None, Some(player)) => vec![Source::Member(player)],
        (None, None) => [Source::Public].into_iter().chain(me.map(Source::Member)).collect(),
    };
    let games = GameId::ALL.iter().filter(|&&game| filter.game.is_none_or(|only| only == game));
    let statuses = Status::ALL.into_iter().filter(|&status| {
        filter.status.is_none_or(|only| only == status)
            && (!filter.my_turn || status == Status::Playing)
    });
    let before = filter.before.map_or_else(|| Param::from("~"), Param::from);

    let mut query = sql("SELECT outline, seq, to_move, updated_at FROM (", []);
    let mut ranges = 0;
    for (&game, status) in games.flat_map(|game| statuses.clone().map(move |it| (game, it))) {
        for &source in &sources {
            query = query.then(if ranges == 0 { "" } else { " UNION " }, []);
            query = select_from(query.then("SELECT match_id FROM (", []), source, me, filter).then(
                " AND game = ? AND status = ? AND match_id < ? ORDER BY match_id DESC LIMIT ?) AS r",
                params![game, status, before.clone(), filter.limit],
            );
            ranges += 1;
        }
    }
    let tail = " ORDER BY match_id DESC LIMIT ?) AS page
        JOIN listings USING (match_id) JOIN progress USING (match_id) ORDER BY page.match_id DESC";
    (ranges > 0).then(|| query.then(tail, params![filter.limit]))
}

fn select_from(
    query: Statement,
    source: Source,
    me: Option<PlayerId>,
    filter: &ListFilter,
) -> Statement {
    let Source::Member(member) = source else {
        return query.then("SELECT match_id FROM listings WHERE is_public = 1", []);
    };
    let mut query =
        query.then("SELECT match_id FROM members AS m WHERE player = ?", params![member]);
    if filter.my_turn {
        let turn = " AND (plays & (SELECT to_move FROM progress WHERE match_id = m.match_id)) <> 0";
        query = query.then(turn, []);
    }
    if let Some(player) = filter.player {
        let seated =
            " AND 1 = (SELECT is_seated FROM members WHERE match_id = m.match_id AND player = ?)";
        query = query.then(seated, params![player]);
    }
    if me != Some(member) {
        let visible = " AND (is_public = 1
            OR 1 = (SELECT 1 FROM members WHERE match_id = m.match_id AND player = ?))";
        query = query.then(visible, [Param::Text(me.map(|me| me.to_string()))]);
    }
    query
}

#[async_trait]
impl ListingStore for SqlStore {
    async fn list(&self, caller: Caller, filter: &ListFilter) -> Stored<Vec<Summary>> {
        let query = list_query(caller.player(), filter);
        let rows = self.database.fetch_each(query.into_iter().collect()).await?;
        Ok(rows.iter().map(summary).collect::<Result<_>>()?)
    }

    async fn latest(&self, ids: &[MatchId]) -> Stored<Vec<(MatchId, Seq)>> {
        let head = "SELECT match_id, seq FROM progress WHERE match_id IN";
        let rows = self.database.fetch_each(Statement::for_keys(head, ids, "")).await?;
        Ok(rows
            .iter()
            .map(|row| Ok((row.parse("match_id")?, row.number("seq")?)))
            .collect::<Result<_>>()?)
    }

    async fn due(&self, now: Timestamp, after: Option<Due>) -> Stored<Vec<Due>> {
        let mut query =
            sql("SELECT due_at, match_id FROM progress WHERE due_at <= ?", params![now]);
        if let Some((due_at, id)) = after {
            query = query.then(" AND (due_at, match_id) > (?, ?)", params![due_at, id]);
        }
        let rows =
            self.database.fetch(query.then(" ORDER BY due_at, match_id LIMIT 256", [])).await?;
        let due = |row: &Row| Ok((row.time("due_at")?, row.parse("match_id")?));
        Ok(rows.iter().map(due).collect::<Result<_>>()?)
    }

    async fn bot_matches(&self, creator: PlayerId) -> Stored<u64> {
        let query =
            sql("SELECT COUNT(*) AS value FROM listings WHERE bots_for = $1", params![creator]);
        Ok(self.database.read().await?.integer(query).await?.unsigned_abs())
    }

    async fn clear_listings(&self) -> Stored<()> {
        let mut transaction = self.database.begin().await?;
        if matches!(self.database, Database::Postgres { .. }) {
            // Otherwise a match that is listed between two deletes would lose half of its rows.
            let lock = "LOCK TABLE progress, listings, members IN EXCLUSIVE MODE";
            transaction.fetch(sql(lock, [])).await?;
        }
        for delete in ["DELETE FROM progress", "DELETE FROM listings", "DELETE FROM members"] {
            transaction.fetch_patiently(sql(delete, [])).await?;
        }
        Ok(transaction.commit().await?)
    }

    async fn relist(&self, listings: Vec<(Outline, Progress)>) -> Stored<()> {
        let mut transaction = self.database.begin().await?;
        let progress = listings.iter().map(|(outline, it)| progress_row(outline.id, *it));
        let inserts = Statement::for_rows(INSERT_PROGRESS, progress, "ON CONFLICT DO NOTHING");
        transaction.fetch_each(inserts).await?;

        let rows = listings.iter().map(|(it, _)| listing_row(it)).collect::<Result<Vec<_>>>()?;
        let tail = "ON CONFLICT DO NOTHING RETURNING match_id";
        let new = transaction.fetch_each(Statement::for_rows(INSERT_LISTINGS, rows, tail)).await?;
        let new = new.iter().map(|row| row.parse("match_id")).collect::<Result<Vec<MatchId>>>()?;

        let outlines = listings.iter().map(|(it, _)| it).filter(|it| new.contains(&it.id));
        let inserts = Statement::for_rows(INSERT_MEMBERS, outlines.flat_map(member_rows), "");
        transaction.fetch_each(inserts).await?;
        Ok(transaction.commit().await?)
    }
}
