//! The rows that appends write. A list of them is bound as one JSON parameter, so that a statement
//! has the same text for any number of rows. Ids and hashes are in hex, and flags are 0 or 1.
//! PostgreSQL is given the commonest rows as an array for each column instead.

use kharman_domain::app::store::Append;
use kharman_domain::matches::{MatchId, Outline, Progress, Record, Seq, Status, Visibility};
use kharman_domain::player::{PlayerId, TokenHash};
use kharman_domain::proof::{EventHash, Secret};
use kharman_domain::registry::GameId;
use kharman_domain::time::Timestamp;
use serde::Serialize;

use super::error::Result;
use super::statement::Array;

#[derive(Serialize)]
pub(super) struct EventRow<'a> {
    match_id: MatchId,
    seq: Seq,
    at: i64,
    data: &'a str,
    hash: EventHash,
    /// The hash that the event before must have.
    #[serde(skip_serializing_if = "Option::is_none")]
    previous: Option<EventHash>,
    /// A token that must still be valid.
    #[serde(skip_serializing_if = "Option::is_none")]
    token: Option<TokenHash>,
}

impl<'a> EventRow<'a> {
    /// The first event of an append, which carries the conditions for all of it.
    pub(super) fn first(append: &'a Append) -> Option<Self> {
        let event = Self::new(append.id, append.records.first()?);
        Some(Self { previous: append.base.head(), token: append.token, ..event })
    }

    pub(super) fn later(append: &'a Append) -> impl Iterator<Item = Self> {
        append.records.iter().skip(1).map(|record| Self::new(append.id, record))
    }

    pub(super) fn columns(rows: &[Self]) -> [Array; 7] {
        [
            Array::text(rows, |it| it.match_id),
            Array::int(rows, |it| i64::from(it.seq)),
            Array::int(rows, |it| it.at),
            Array::text(rows, |it| it.data),
            Array::bytes(rows, |it| Some(it.hash.as_bytes())),
            Array::bytes(rows, |it| Some(it.previous.as_ref()?.as_bytes())),
            Array::bytes(rows, |it| Some(it.token.as_ref()?.as_bytes())),
        ]
    }

    fn new(match_id: MatchId, record: &'a Record) -> Self {
        let (seq, at, data, hash) = (record.seq, record.at.millis(), &record.data, record.hash);
        Self { match_id, seq, at, data, hash, previous: None, token: None }
    }
}

#[derive(Serialize)]
pub(super) struct SecretRow {
    pub(super) match_id: MatchId,
    pub(super) secret: Secret,
}

#[derive(Serialize)]
pub(super) struct ProgressRow {
    match_id: MatchId,
    seq: Seq,
    to_move: u8,
    updated_at: i64,
    due_at: Option<i64>,
}

impl ProgressRow {
    pub(super) fn new(match_id: MatchId, progress: Progress) -> Self {
        Self {
            match_id,
            seq: progress.seq,
            to_move: progress.to_move.bits(),
            updated_at: progress.updated_at.millis(),
            due_at: progress.due_at.map(Timestamp::millis),
        }
    }

    pub(super) fn columns(rows: &[Self]) -> [Array; 5] {
        [
            Array::text(rows, |it| it.match_id),
            Array::int(rows, |it| i64::from(it.seq)),
            Array::int(rows, |it| i64::from(it.to_move)),
            Array::int(rows, |it| it.updated_at),
            Array::int(rows, |it| it.due_at),
        ]
    }
}

#[derive(Serialize)]
pub(super) struct ListingRow {
    match_id: MatchId,
    game: GameId,
    status: Status,
    is_public: u8,
    bots_for: Option<PlayerId>,
    outline: String,
}

impl ListingRow {
    pub(super) fn new(outline: &Outline) -> Result<Self> {
        Ok(Self {
            match_id: outline.id,
            game: outline.game,
            status: outline.status,
            is_public: (outline.visibility == Visibility::Public).into(),
            bots_for: outline.keeps_bots_busy().then(|| outline.bots_charged_to()),
            outline: serde_json::to_string(outline).map_err(std::io::Error::from)?,
        })
    }
}

#[derive(Serialize)]
pub(super) struct MemberRow {
    match_id: MatchId,
    player: PlayerId,
    game: GameId,
    status: Status,
    is_public: u8,
    is_seated: u8,
    plays: u8,
    invited_by: Option<PlayerId>,
}

impl MemberRow {
    pub(super) fn all(outline: &Outline) -> impl Iterator<Item = Self> {
        outline.members().into_iter().map(|member| {
            let is_invited =
                outline.status == Status::Open && member.seated && member.plays.is_empty();
            Self {
                match_id: outline.id,
                player: member.player,
                game: outline.game,
                status: outline.status,
                is_public: (outline.visibility == Visibility::Public).into(),
                is_seated: member.seated.into(),
                plays: member.plays.bits(),
                invited_by: is_invited.then_some(outline.creator),
            }
        })
    }
}

#[derive(Serialize)]
pub(super) struct DepartureRow {
    match_id: MatchId,
    player: PlayerId,
}

impl DepartureRow {
    pub(super) fn all(append: &Append) -> impl Iterator<Item = Self> {
        append.departed.iter().map(|&player| Self { match_id: append.id, player })
    }
}

#[derive(Serialize)]
pub(super) struct FinishRow {
    pub(super) match_id: MatchId,
    pub(super) game: GameId,
    /// How many matches of the same batch take later places.
    pub(super) followed_by: usize,
}
