//! The projection by which matches are found.
//!
//! A listing is a set of index ranges, of which the newest few are merged, so its time does not
//! depend on how many matches there are. Some filters have no index, because every move would
//! rewrite it or every pair of players need it: whose turn it is, and who shares a match with whom.
//! Those sift one player's memberships, and never someone else's that the caller may not see.

use async_trait::async_trait;
use kharman_domain::app::{ListFilter, ListingStore, Result};
use kharman_domain::game::Seats;
use kharman_domain::matches::{MatchId, Status, Summary};
use kharman_domain::player::{Caller, PlayerId};
use kharman_domain::registry::GameId;
use serde::Serialize;

use crate::sql::SqlStore;
use crate::sql::db::{Connection, Database, Dialects, Param, Row, params, sql};

const SEARCH: Dialects = Dialects {
    sqlite: include_str!("queries/search.sqlite.sql"),
    postgres: include_str!("queries/search.postgres.sql"),
};

/// Counts the rows in the member ranges `$1`, up to `$2`.
const CANDIDATES: Dialects = Dialects {
    sqlite: "SELECT count(*) AS value FROM (
        SELECT 1 FROM jsonb_each($1) AS wanted CROSS JOIN members INDEXED BY members_by_player
        WHERE player = wanted.value ->> 'player' AND status = wanted.value ->> 'status'
            AND game = wanted.value ->> 'game' AND is_public = wanted.value ->> 'is_public'
            AND is_seated = wanted.value ->> 'is_seated'
        LIMIT $2)",
    postgres: "SELECT count(*) AS value FROM (
        SELECT FROM json_to_recordset($1::JSON)
            AS wanted (player TEXT, status TEXT, game TEXT, is_public BIGINT, is_seated BIGINT),
        LATERAL (
            SELECT FROM members
            WHERE player = ANY (ARRAY[wanted.player]) AND status = wanted.status
                AND game = wanted.game AND is_public = wanted.is_public
                AND is_seated = wanted.is_seated
            ORDER BY player, match_id LIMIT $2
        ) AS some_rows
        LIMIT $2) AS candidates",
};

/// A listing that may sift this many matches takes its turn with others of its kind.
const LONG_SCAN: i64 = 1000;

/// The matches of one game and status. By itself it stands for the public ones.
#[derive(Clone, Copy, Serialize)]
struct Range {
    game: GameId,
    status: Status,
    /// Only those that this player made. The public ones have an index for that.
    creator: Option<PlayerId>,
}

/// A range of one player's memberships, and what each row in it must pass.
#[derive(Clone, Copy, Serialize)]
struct MemberRange {
    player: PlayerId,
    #[serde(flatten)]
    of: Range,
    is_public: u8,
    is_seated: u8,
    /// Only where the player is to move.
    on_turn: bool,
    /// Only where this player has a seat or an invitation.
    beside: Option<PlayerId>,
    /// Only where the player has no seat to play yet.
    invited: bool,
}

impl MemberRange {
    const fn is_sifted(&self) -> bool {
        self.on_turn || self.invited || self.beside.is_some() || self.of.creator.is_some()
    }
}

#[async_trait]
impl ListingStore for SqlStore {
    async fn list(&self, caller: Caller, filter: &ListFilter) -> Result<Vec<Summary>> {
        let (public, member) = ranges(caller.player(), filter);
        let mut connection = connection_for(&self.database, &member).await?;
        let (public, member) = (Param::json(&public)?, Param::json(&member)?);
        let mut before = filter.before.map_or_else(|| "~".to_owned(), |id| id.to_string());
        let (mut summaries, limit) = (Vec::new(), filter.limit as usize);
        // A short page would pass for the last, so unreadable rows are made up for.
        while summaries.len() < limit {
            let values = params![public.clone(), member.clone(), &*before, filter.limit];
            let rows = connection.fetch(sql(SEARCH.of(&connection), values)).await?;
            for row in &rows {
                before = row.get("match_id")?;
                match summary(row) {
                    Ok(summary) => summaries.push(summary),
                    Err(error) => {
                        tracing::warn!(id = before, %error, "a match is left out of listings");
                    }
                }
            }
            if rows.len() < limit {
                break;
            }
        }
        summaries.truncate(limit);
        Ok(summaries)
    }

    async fn live_matches(&self, player: PlayerId) -> Result<Vec<MatchId>> {
        let query = "SELECT match_id FROM members
            WHERE player = $1 AND is_seated = 1 AND status IN ('open', 'playing')";
        self.database.column(sql(query, params![player]), "match_id").await
    }

    async fn bot_matches(&self, creator: PlayerId) -> Result<u64> {
        let query = "SELECT count(*) AS value FROM listings WHERE bots_for = $1";
        self.database.integer(sql(query, params![creator])).await.map(i64::unsigned_abs)
    }

    async fn unanswered(&self, host: PlayerId, guest: PlayerId) -> Result<Vec<MatchId>> {
        let query = "SELECT match_id FROM members WHERE player = $1 AND invited_by = $2";
        self.database.column(sql(query, params![guest, host]), "match_id").await
    }
}

fn ranges(caller: Option<PlayerId>, filter: &ListFilter) -> (Vec<Range>, Vec<MemberRange>) {
    let ListFilter { my_turn, invited, creator, .. } = *filter;
    // The caller, if the filter asks about their own seats.
    let seated = caller.filter(|_| my_turn || invited);
    let on_turn = my_turn && caller.is_some();
    let games = GameId::ALL.iter().filter(|&&game| filter.game.is_none_or(|only| only == game));
    let statuses = Status::ALL.into_iter().filter(|&status| {
        filter.status.is_none_or(|only| only == status)
            && (!filter.my_turn || status == Status::Playing)
            && (!invited || status == Status::Open)
    });
    let (mut public, mut member) = (Vec::new(), Vec::new());
    for (&game, status) in games.flat_map(|game| statuses.clone().map(move |it| (game, it))) {
        let of = Range { game, status, creator };
        let beside = filter.player.filter(|&player| Some(player) != caller);
        let range = |player, is_public: bool, is_seated: bool| {
            let (is_public, is_seated) = (is_public.into(), is_seated.into());
            let beside = beside.filter(|&other| other != player);
            MemberRange { player, of, is_public, is_seated, on_turn, beside, invited }
        };
        // First the public matches, and then the others, which only their members see.
        match seated.or(filter.player) {
            Some(player) => member.push(range(player, true, true)),
            None => public.push(of),
        }
        if let Some(caller) = caller {
            member.push(range(caller, false, true));
            if seated.is_none() && filter.player != Some(caller) {
                member.push(range(caller, false, false));
            }
        }
    }
    (public, member)
}

async fn connection_for(database: &Database, ranges: &[MemberRange]) -> Result<Connection> {
    let sifted: Vec<_> = ranges.iter().filter(|range| range.is_sifted()).collect();
    let mut connection = database.read().await?;
    let candidates = sql(CANDIDATES.of(&connection), params![Param::json(&sifted)?, LONG_SCAN]);
    if sifted.is_empty() || connection.integer(candidates).await? < LONG_SCAN {
        return Ok(connection);
    }
    drop(connection);
    Ok(database.scan().await?)
}

pub(crate) fn summary(row: &Row) -> Result<Summary> {
    Ok(Summary {
        outline: row.json("outline")?,
        seq: row.number("seq")?,
        to_move: Seats::from_bits(row.number("to_move")?),
        updated_at: row.time("updated_at")?,
        label: None,
    })
}
