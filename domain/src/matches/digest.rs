//! A summary of one append, in the few bytes that the log of commits keeps of it.
//!
//! The activity feed is read from digests alone, so it folds no log and can show no card. Postcard
//! stores them without names. So no field may be added or moved, and a new variant of `Happening`
//! or `AbortReason` must go at the end.

use serde::{Deserialize, Serialize};

use super::{AbortReason, Event, EventData, Match, Visibility};
use crate::game::Seat;
use crate::player::PlayerId;
use crate::registry::GameId;

/// The news in some events of one match.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Digest {
    pub(crate) game: GameId,
    pub(crate) is_public: bool,
    /// In milliseconds since 1970.
    pub(crate) at: i64,
    /// For each seat, the index of its player in the `players` that are stored beside the digest.
    pub(crate) seats: Vec<Option<u8>>,
    /// The creator, if they are a player without a seat.
    pub(crate) host: Option<[u8; 16]>,
    /// Each with its `seq`.
    pub(crate) happenings: Vec<(i64, Happening)>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Happening {
    Created,
    Started,
    Moved(Seat),
    /// These seats of people have a new decision, each with the milliseconds left to make it.
    Turn(Vec<(Seat, i64)>),
    /// The scores and the ranks.
    Finished(Vec<i32>, Vec<u8>),
    Aborted(AbortReason),
}

impl Match {
    /// The digest of the `events` that were just applied. Its seats are indexes into `players`.
    pub(crate) fn digest(&self, events: &[Event], players: &[PlayerId]) -> Digest {
        let (mut happenings, mut has_just_started, mut mover) = (Vec::new(), false, None);
        for event in events {
            let happening = match event.data {
                EventData::MatchCreated(_) => Happening::Created,
                EventData::MatchStarted {} => Happening::Started,
                // The moves that come with the start are a fork's inherited ones.
                EventData::MovePlayed { seat, .. } if !has_just_started => {
                    Happening::Moved(*mover.insert(seat))
                }
                EventData::MatchFinished { ref scores, ref ranks, .. } => {
                    Happening::Finished(scores.clone(), ranks.clone())
                }
                EventData::MatchAborted { reason } => Happening::Aborted(reason),
                _ => continue,
            };
            has_just_started |= happening == Happening::Started;
            happenings.push((event.seq.into(), happening));
        }
        let (terms, at) = (self.creation(), self.updated_at().millis());
        let first = events.first().map_or(self.seq().next(), |event| event.seq);
        let is_called = |&seat: &Seat| self.chairs[seat].decision.0 >= first && Some(seat) != mover;
        let time = |seat| Some((seat, self.deadline(seat)?.millis() - at));
        let turn: Vec<_> = self.to_move().iter().filter(is_called).filter_map(time).collect();
        happenings.extend((!turn.is_empty()).then(|| (self.seq().into(), Happening::Turn(turn))));

        // A guest who has just declined is still shown in the seat that was kept for them.
        let leaver = |seat| {
            events.iter().find_map(|event| match event.data {
                EventData::PlayerLeft { seat: left, player } if left == seat => Some(player),
                _ => None,
            })
        };
        let place = |seat| {
            let player = self.occupant(seat).player().or_else(|| leaver(seat))?;
            players.iter().position(|&it| it == player)?.try_into().ok()
        };
        let has_host = terms.creator != PlayerId::SERVER && !players.contains(&terms.creator);
        Digest {
            game: terms.game,
            is_public: terms.visibility == Visibility::Public,
            at,
            seats: self.seats().map(place).collect(),
            host: has_host.then(|| *terms.creator.as_bytes()),
            happenings,
        }
    }
}
