//! Tournaments. Each append takes its tournament's row first, which lines up the nodes.

use async_trait::async_trait;
use kharman_domain::app::{
    Result, TableStage, Touch, TournamentAppend, TournamentBase, TournamentFilter, TournamentStore,
};
use kharman_domain::matches::{MatchId, Record, Seq, Status};
use kharman_domain::player::PlayerId;
use kharman_domain::registry::GameId;
use kharman_domain::tournament::{Summary, TournamentId};

use super::matches::logs::record;
use super::matchmaking::arrangements;
use crate::sql::SqlStore;
use crate::sql::db::{Param, Statement, params, sql};

const CREATE: &str = "INSERT INTO tournaments
        (id, status, seq, head, due, summary, creator, game, bot_seats)
    SELECT $1, $2, $3, $4, $5, $6, $7, $8, $9 FROM (
        SELECT count(*) AS tournaments, COALESCE(sum(bot_seats), 0) AS bot_seats FROM tournaments
        WHERE creator = $7 AND status IN ('open', 'playing')
    ) AS live
    WHERE live.tournaments < $10 AND live.bot_seats + $9 <= $11
    RETURNING id";
const ADVANCE: &str = "UPDATE tournaments
    SET status = $2, seq = $3, head = $4, due = $5, summary = $6
    WHERE id = $1 AND head = $7 RETURNING id";
const RECORDS: &str = "SELECT seq, at, data, hash FROM tournament_events
    WHERE tournament = $1 AND seq > $2 ORDER BY seq LIMIT $3";
const LIST: &str = "SELECT summary FROM tournaments
    WHERE status = $1 AND game = $2 AND id < $3 ORDER BY id DESC LIMIT $4";

#[async_trait]
impl TournamentStore for SqlStore {
    async fn append_to_tournament(&self, append: TournamentAppend) -> Result<bool> {
        let Summary { id, seq, creator, .. } = append.summary;
        let (own, others) = (own_row(&append)?, other_rows(&append)?);
        let is_new = matches!(append.base, TournamentBase::New { .. });
        let mut transaction =
            self.begin_for(append.claim.as_ref(), is_new.then_some(creator)).await?;
        if transaction.fetch(own).await?.is_empty() {
            return Ok(transaction.roll_back().await.map(|()| false)?);
        }
        transaction.fetch(others).await?;
        self.commits.commit(transaction, self.commits.entry([Touch::Tournament(id, seq)])).await?;
        Ok(true)
    }

    async fn tournament_records(
        &self,
        id: TournamentId,
        seq: Seq,
        limit: u32,
    ) -> Result<Vec<Record>> {
        self.database.all(sql(RECORDS, params![id, seq, limit]), |row| Ok(record(row))).await
    }

    /// Reads one range of the index for each status and game, so that no filter passes over rows.
    async fn tournaments(&self, filter: &TournamentFilter) -> Result<Vec<Summary>> {
        let before = filter.before.map_or_else(|| Param::from("~"), Param::from);
        let statuses =
            Status::ALL.into_iter().filter(|&it| filter.status.is_none_or(|only| only == it));
        let games = GameId::ALL.iter().filter(|&&it| filter.game.is_none_or(|only| only == it));
        let ranges = statuses.flat_map(|status| games.clone().map(move |&game| (status, game)));
        let query = |(status, game)| sql(LIST, params![status, game, before.clone(), filter.limit]);
        let queries: Vec<_> = ranges.map(query).collect();
        let rows = self.database.bulk().await?.fetch(queries).await?;
        // A damaged row costs the listing only that tournament.
        let mut summaries: Vec<Summary> =
            rows.iter().filter_map(|row| row.json("summary").ok()).collect();
        summaries.sort_unstable_by_key(|summary| std::cmp::Reverse(summary.id));
        // One that moved on between two ranges is in both.
        summaries.dedup_by_key(|summary| summary.id);
        summaries.truncate(filter.limit as usize);
        Ok(summaries)
    }

    async fn entries(&self, player: PlayerId) -> Result<Vec<TournamentId>> {
        let query = sql("SELECT tournament FROM entries WHERE player = $1", params![player]);
        self.database.column(query, "tournament").await
    }

    async fn retire(&self, id: TournamentId) -> Result<()> {
        let retire = sql("UPDATE tournaments SET due = NULL WHERE id = $1", params![id]);
        self.database.change(retire).await
    }

    async fn tables(&self, id: TournamentId, stage: TableStage) -> Result<Vec<MatchId>> {
        let query = "SELECT match_id FROM tournament_tables WHERE tournament = $1 AND stage = $2";
        self.database.column(sql(query, params![id, stage]), "match_id").await
    }

    async fn forget_tables(&self, ids: &[MatchId]) -> Result<()> {
        let forget =
            Statement::for_keys("DELETE FROM tournament_tables WHERE match_id IN", ids, "");
        self.database.change(forget).await
    }
}

/// Writes the tournament's own row and returns it, unless the append's base does not hold.
fn own_row(append: &TournamentAppend) -> Result<Statement> {
    let Summary { id, status, seq, head, creator, ref terms, .. } = append.summary;
    let common =
        params![id, status, seq, head.as_bytes(), append.due_at, Param::json(&append.summary)?];
    let (text, rest) = match append.base {
        TournamentBase::New { max_live, max_bot_seats } => (
            CREATE,
            params![creator, terms.game, terms.bot_seats(), max_live, max_bot_seats].to_vec(),
        ),
        TournamentBase::After(base) => (ADVANCE, params![base.as_bytes()].to_vec()),
    };
    Ok(sql(text, [common.to_vec(), rest].concat()))
}

fn other_rows(append: &TournamentAppend) -> Result<Vec<Statement>> {
    let id = append.summary.id;
    let event = |it: &Record| params![id, it.seq, it.at, &*it.data, it.hash.as_bytes()];
    let mut statements = Statement::for_rows(
        "INSERT INTO tournament_events (tournament, seq, at, data, hash) VALUES",
        append.records.iter().map(event),
        "",
    );
    statements.extend(arrangements::insert(&append.tables)?);
    statements.extend(Statement::for_rows(
        "INSERT INTO tournament_tables (match_id, tournament) VALUES",
        append.tables.iter().map(|table| params![table.id, id]),
        "",
    ));
    let enter = "INSERT INTO entries (tournament, player) VALUES ($1, $2)";
    statements.extend(append.entered.iter().map(|&player| sql(enter, params![id, player])));
    statements.extend(Statement::for_rows(
        "DELETE FROM entries WHERE (tournament, player) IN (SELECT * FROM (VALUES",
        append.left.iter().map(|&player| params![id, player]),
        ") AS leavers)",
    ));
    if append.summary.status.is_over() {
        statements.push(sql("DELETE FROM entries WHERE tournament = $1", params![id]));
    }
    Ok(statements)
}
