//! From decided events to all that one append writes.

use super::{EventData, Terms, Tournament, TournamentId, Version, chain_key};
use crate::json::Invalid;
use crate::matches::{Record, Seq};
use crate::player::PlayerId;
use crate::proof::EventHash;
use crate::time::Timestamp;

/// Events that are stored together or not at all, and the tournament after them.
pub(crate) struct Change {
    pub(crate) state: Tournament,
    pub(crate) records: Vec<Record>,
    pub(crate) events: Vec<EventData>,
}

impl Change {
    pub(crate) fn create(
        id: TournamentId,
        creator: PlayerId,
        terms: Terms,
        now: Timestamp,
    ) -> Result<Self, Invalid> {
        let version = Some(Version::Two as u32);
        Self::first(id, EventData::Created { id, creator, terms: terms.into(), version }, now)
    }

    pub(super) fn first(
        id: TournamentId,
        data: EventData,
        now: Timestamp,
    ) -> Result<Self, Invalid> {
        let first = Record::seal(&chain_key(id), EventHash::ORIGIN, Seq::FIRST, now, &data)?;
        let state = Tournament::new(&first, &data).ok_or_else(misfit)?;
        Ok(Self { state, records: vec![first], events: vec![data] })
    }

    /// The `decided` events, each with all that it brings about, until the tournament is over.
    pub(crate) fn new(
        before: &Tournament,
        decided: Vec<EventData>,
        now: Timestamp,
    ) -> Result<Self, Invalid> {
        // The wall clock may step back, and nodes may disagree.
        let now = now.max(before.updated_at);
        let mut change = Self { state: before.clone(), records: Vec::new(), events: Vec::new() };
        for data in decided {
            if change.state.status().is_over() {
                break;
            }
            let mut owed = vec![data];
            while !owed.is_empty() {
                owed.into_iter().try_for_each(|data| change.push(data, now))?;
                owed = change.state.consequences();
            }
        }
        Ok(change)
    }

    fn push(&mut self, data: EventData, now: Timestamp) -> Result<(), Invalid> {
        let state = &mut self.state;
        let record = Record::seal(&chain_key(state.id), state.head, state.seq.next(), now, &data)?;
        state.evolve(&record, &data).ok_or_else(misfit)?;
        self.records.push(record);
        self.events.push(data);
        Ok(())
    }
}

fn misfit() -> Invalid {
    Invalid::new("", "the event does not fit this tournament")
}
