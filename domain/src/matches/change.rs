//! From decided events to all that one append writes.

use super::chain::{EventHash, Secret};
use super::{AbortReason, Creation, Event, EventData, FinishReason, Match, Record, Seq, Status};
use crate::game::{Seat, ranks};
use crate::json::Invalid;
use crate::player::{PlayerId, TokenId};
use crate::registry::Move;
use crate::time::Timestamp;

/// Events that are stored together or not at all, and the match after them.
#[derive(Debug)]
pub struct Change {
    pub state: Match,
    pub records: Vec<Record>,
    /// The same events, with their effects.
    pub events: Vec<Event>,
}

impl Change {
    /// A new match, started if no seat is missing. A fork starts with its `inherited` moves.
    pub fn create(
        creation: Creation,
        secret: Secret,
        now: Timestamp,
        inherited: &[(Seat, Move)],
    ) -> Result<Self, Invalid> {
        let data = EventData::MatchCreated(Box::new(creation.clone()));
        let first = Record::seal(&secret, EventHash::ORIGIN, Seq::FIRST, now, &data)?;
        let state = Match::new(creation, secret, &first)?;
        let events = vec![Event::of(&first, data, Vec::new())];
        Self { state, records: vec![first], events }.conclude(now, inherited)
    }

    /// The `decided` events, and the start or the end that they bring about. It fails only if an
    /// event cannot be written as JSON, which takes a faulty game.
    pub fn new(
        before: &Match,
        decided: Vec<EventData>,
        now: Timestamp,
        inherited: &[(Seat, Move)],
    ) -> Result<Self, Invalid> {
        // The wall clock may step back, and nodes may disagree.
        let now = now.max(before.updated_at());
        let mut change = Self { state: before.clone(), records: Vec::new(), events: Vec::new() };
        for data in decided {
            change.push(data, now)?;
        }
        change.conclude(now, inherited)
    }

    /// Notes on the events that `player` has asked for which token they asked with.
    pub(crate) fn attribute(&mut self, player: PlayerId, token: TokenId) {
        let events = self.events.iter_mut().zip(&mut self.records);
        for (event, record) in events.take_while(|it| self.state.actor(&it.0.data) == Some(player))
        {
            (event.token, record.token) = (Some(token), Some(token));
        }
    }

    fn conclude(mut self, now: Timestamp, inherited: &[(Seat, Move)]) -> Result<Self, Invalid> {
        while let Some(data) = self.state.consequence() {
            let starts = data == EventData::MatchStarted {};
            self.push(data, now)?;
            for &(seat, play) in inherited.iter().filter(|_| starts) {
                self.push(EventData::moved(seat, play), now)?;
            }
        }
        Ok(self)
    }

    fn push(&mut self, data: EventData, now: Timestamp) -> Result<(), Invalid> {
        let state = &mut self.state;
        let record = Record::seal(state.secret(), state.head(), state.seq().next(), now, &data)?;
        let mut effects = Vec::new();
        state.evolve(&record, &data, Some(&mut effects));
        self.events.push(Event::of(&record, data, effects));
        self.records.push(record);
        Ok(())
    }
}

impl Match {
    /// The player in whose name an event of this match is made.
    pub(super) fn actor(&self, data: &EventData) -> Option<PlayerId> {
        match *data {
            EventData::MatchCreated(_)
            | EventData::MatchAborted { reason: AbortReason::Creator } => {
                Some(self.creation().creator)
            }
            EventData::PlayerJoined { player, .. } | EventData::PlayerLeft { player, .. } => {
                Some(player)
            }
            _ => self.occupant(data.acting_seat()?).player(),
        }
    }

    /// The event that must come next without anyone asking: the start, or the end.
    pub(crate) fn consequence(&self) -> Option<EventData> {
        if self.status() == Status::Open {
            let full = self.seats().all(|seat| self.occupant(seat).is_present());
            return full.then_some(EventData::MatchStarted {});
        }
        let table = self.table().filter(|_| self.status() == Status::Playing)?;
        let standing = self.contenders();
        let reason = match standing.len() {
            0 => return Some(EventData::MatchAborted { reason: AbortReason::Abandoned }),
            1 => FinishReason::Forfeit,
            _ if table.to_move().is_empty() => FinishReason::Completed,
            _ => return None,
        };
        // `None` sorts first, so forfeited seats share the rank after all others.
        let standings = self.seats().map(|s| standing.contains(s).then(|| table.standing(s)));
        let ranks = ranks(&standings.collect::<Vec<_>>());
        Some(EventData::MatchFinished { scores: table.scores(), ranks, reason })
    }
}
