//! The items of the activity feed, and how a commit's digests become them.

use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};
use strum::{EnumString, VariantArray};
use utoipa::ToSchema;

use crate::app::{Commit, Position, Touch};
use crate::bytes::serde_as_text;
use crate::game::Seat;
use crate::matches::{AbortReason, Digest, Happening, MatchId, Seq};
use crate::player::{AppId, PlayerId, UserId};
use crate::registry::GameId;
use crate::time::Timestamp;

/// Something that has happened in a match. It holds no card and no move.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct ActivityItem {
    /// It never changes, and works as a cursor.
    #[schema(value_type = String)]
    pub id: ActivityCursor,
    pub r#type: ActivityType,
    pub timestamp: Timestamp,
    pub data: ActivityData,
}

/// What an item tells of.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, EnumString, VariantArray,
)]
pub enum ActivityType {
    #[serde(rename = "match.created")]
    #[strum(serialize = "match.created")]
    Created,
    #[serde(rename = "match.started")]
    #[strum(serialize = "match.started")]
    Started,
    #[serde(rename = "match.moved")]
    #[strum(serialize = "match.moved")]
    Moved,
    /// People's seats have a new decision. That of the seat which has just moved is left out.
    #[serde(rename = "match.turn")]
    #[strum(serialize = "match.turn")]
    Turn,
    #[serde(rename = "match.finished")]
    #[strum(serialize = "match.finished")]
    Finished,
    #[serde(rename = "match.aborted")]
    #[strum(serialize = "match.aborted")]
    Aborted,
}

/// The match of an item.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct ActivityData {
    pub r#match: MatchId,
    pub game: GameId,
    pub seq: Seq,
    /// Only for the app whose user set it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>)]
    pub label: Option<Arc<str>>,
    /// For a move the mover's, for a turn those that are to move, and otherwise all.
    pub seats: Vec<ActivitySeat>,
    /// For `match.finished`: each seat's score.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scores: Option<Vec<i32>>,
    /// For `match.finished`: each seat's rank from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<u32>>)]
    pub ranks: Option<Vec<u8>>,
    /// For `match.aborted`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<AbortReason>,
}

/// A seat that an item concerns.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct ActivitySeat {
    pub seat: Seat,
    /// Absent for a bot and for an open seat.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub player: Option<PlayerId>,
    /// Only for the player's own app, until they are erased.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub user: Option<UserId>,
    /// For `match.turn`: when the seat forfeits, unless an outage gives it longer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deadline: Option<Timestamp>,
}

/// A reader's place: after one item of a commit, or after all of them.
///
/// Its text is also a `webhook-id`. It has no full stop, because Standard Webhooks joins the signed
/// fields with full stops.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ActivityCursor {
    pub position: Position,
    pub(crate) item: Option<usize>,
}

impl From<Position> for ActivityCursor {
    fn from(position: Position) -> Self {
        Self { position, item: None }
    }
}

impl fmt::Display for ActivityCursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:x}_{:x}", self.position.number, self.position.tag)?;
        self.item.map_or(Ok(()), |item| write!(f, "_{item:x}"))
    }
}

impl FromStr for ActivityCursor {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = || {
            let mut parts = text.split('_').map(|it| u64::from_str_radix(it, 16).ok());
            let (number, tag) = (parts.next()??.try_into().ok()?, parts.next()??.try_into().ok()?);
            let item = parts.next().flatten().and_then(|item| item.try_into().ok());
            Some(Self { position: Position { number, tag }, item })
        };
        let cursor = parse().filter(|cursor| cursor.to_string() == text);
        cursor.ok_or("this is no cursor of the activity; pass one as it was given, or an item's id")
    }
}

serde_as_text!(ActivityCursor);

/// What one commit has for the feed. Unlike a [`Commit`], it holds no match's state.
#[derive(Debug)]
pub struct Bulletin {
    pub(crate) position: Position,
    pub(crate) notices: Vec<Notice>,
}

/// One append of a [`Bulletin`].
#[derive(Debug)]
pub(crate) struct Notice {
    id: MatchId,
    players: Vec<PlayerId>,
    pub(crate) digest: Arc<Digest>,
    /// The apps of its players. The first reader that needs them looks them up for all readers.
    pub(crate) apps: OnceLock<Vec<AppId>>,
}

impl From<&Commit> for Bulletin {
    fn from(commit: &Commit) -> Self {
        let notice = |touch: &Touch| {
            let Touch::Match(touch) = touch else { return None };
            let (digest, players) = (touch.digest.clone()?, touch.players.clone());
            Some(Notice { id: touch.id, players, digest, apps: OnceLock::new() })
        };
        Self {
            position: commit.position,
            notices: commit.touches.iter().filter_map(notice).collect(),
        }
    }
}

impl Bulletin {
    /// Everything that happened, each with its id.
    pub(crate) fn happenings(
        &self,
    ) -> impl Iterator<Item = (ActivityCursor, &Notice, &(i64, Happening))> {
        let all =
            self.notices.iter().flat_map(|it| it.digest.happenings.iter().map(move |h| (it, h)));
        let id = |index| ActivityCursor { position: self.position, item: Some(index) };
        all.enumerate().map(move |(index, (notice, happening))| (id(index), notice, happening))
    }
}

impl Happening {
    pub(crate) const fn kind(&self) -> ActivityType {
        match self {
            Self::Created => ActivityType::Created,
            Self::Started => ActivityType::Started,
            Self::Moved(_) => ActivityType::Moved,
            Self::Turn(_) => ActivityType::Turn,
            Self::Finished(..) => ActivityType::Finished,
            Self::Aborted(_) => ActivityType::Aborted,
        }
    }
}

impl Notice {
    /// The players whom the append concerns, and the creator if they have no seat.
    pub(crate) fn concerned(&self) -> impl Iterator<Item = PlayerId> {
        self.players.iter().copied().chain(self.digest.host.map(PlayerId::from))
    }

    /// The item as anyone is shown it, with no label and no user.
    pub(crate) fn item(&self, id: ActivityCursor, (seq, what): &(i64, Happening)) -> ActivityItem {
        let Digest { game, at, ref seats, .. } = *self.digest;
        let seat = |seat: Seat, time: Option<i64>| {
            let place = seats.get(seat.index()).copied().flatten();
            let player = place.and_then(|it| self.players.get(usize::from(it))).copied();
            let deadline = time.map(|it| Timestamp::from_millis(at.saturating_add(it)));
            ActivitySeat { seat, player, user: None, deadline }
        };
        let seats = match what {
            Happening::Moved(mover) => vec![seat(*mover, None)],
            Happening::Turn(called) => called.iter().map(|it| seat(it.0, Some(it.1))).collect(),
            _ => Seat::all(u8::MAX).take(seats.len()).map(|it| seat(it, None)).collect(),
        };
        let (scores, ranks, reason) = match what {
            Happening::Finished(scores, ranks) => (Some(scores.clone()), Some(ranks.clone()), None),
            Happening::Aborted(reason) => (None, None, Some(*reason)),
            _ => (None, None, None),
        };
        let data = ActivityData {
            r#match: self.id,
            game,
            seq: (*seq).try_into().unwrap_or_default(),
            label: None,
            seats,
            scores,
            ranks,
            reason,
        };
        ActivityItem { id, r#type: what.kind(), timestamp: Timestamp::from_millis(at), data }
    }
}
