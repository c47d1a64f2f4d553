//! Events as they are stored, and the fold that turns them into a match.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::chain::{EventHash, Secret};
use super::{Event, EventData, Match, MatchId, Seq};
use crate::json::{self, Invalid};
use crate::player::TokenId;
use crate::registry::Effect;
use crate::time::Timestamp;

/// A stored event. `data` is the very text that was hashed.
#[derive(Clone, PartialEq, Eq)]
pub struct Record {
    pub seq: Seq,
    pub at: Timestamp,
    /// An [`EventData`] as canonical JSON.
    pub data: String,
    pub hash: EventHash,
    /// The token that made it, which is no part of the hash.
    pub token: Option<TokenId>,
}

impl std::fmt::Debug for Record {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Record").field("seq", &self.seq).finish_non_exhaustive()
    }
}

impl Record {
    /// The event that follows the one with the hash `previous`, in a chain under `key`.
    pub(crate) fn seal(
        key: &Secret,
        previous: EventHash,
        seq: Seq,
        at: Timestamp,
        data: &impl Serialize,
    ) -> Result<Self, Invalid> {
        let data = json::try_canonical(data)?;
        Ok(Self { seq, at, hash: key.link(previous, seq, at, &data), data, token: None })
    }

    /// All of `records` but the first, which must be the event with the hash `head`.
    pub(crate) fn after(head: EventHash, records: &[Self]) -> Option<&[Self]> {
        records.split_first().filter(|(first, _)| first.hash == head).map(|(_, newer)| newer)
    }

    /// The parser's complaint is dropped, because it could quote a hidden move.
    pub(crate) fn parse<T: DeserializeOwned>(&self) -> Result<T, Unreadable> {
        serde_json::from_str(&self.data).map_err(|_| Unreadable(self.seq))
    }
}

/// A stored event that this build cannot apply.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("event {0} of this match was written by a newer version of Kharman, or is damaged")]
pub struct Unreadable(pub Seq);

/// All that is stored of a match.
#[derive(Debug, Clone)]
pub struct Log {
    pub id: MatchId,
    pub secret: Secret,
    pub records: Vec<Record>,
}

impl Log {
    /// The match as of event `until`, or as it is now.
    pub fn fold(&self, until: Option<Seq>) -> Result<Match, Unreadable> {
        let (mut state, _) = self.open()?;
        for record in self.later(until) {
            state.follow(record, None)?;
        }
        Ok(state)
    }

    /// Like [`Log::fold`], showing `observe` each event and the match just after it.
    pub fn replay(
        &self,
        until: Option<Seq>,
        mut observe: impl FnMut(&Match, Event),
    ) -> Result<Match, Unreadable> {
        let (mut state, first) = self.open()?;
        observe(&state, first);
        for record in self.later(until) {
            let event = state.read(record)?;
            observe(&state, event);
        }
        Ok(state)
    }

    /// Checks that every event is as it was hashed, whether or not this build can read it.
    pub(crate) fn check_chain(&self) -> Result<(), Unreadable> {
        let (mut seq, mut previous) = (Seq::FIRST, EventHash::ORIGIN);
        for record in &self.records {
            if record.hash != self.secret.link(previous, seq, record.at, &record.data) {
                return Err(Unreadable(seq));
            }
            (seq, previous) = (seq.next(), record.hash);
        }
        if self.records.is_empty() { Err(Unreadable(seq)) } else { Ok(()) }
    }

    fn open(&self) -> Result<(Match, Event), Unreadable> {
        let unreadable = Unreadable(Seq::FIRST);
        let first = self.records.first().filter(|first| first.seq == Seq::FIRST);
        let first = first.ok_or(unreadable)?;
        let EventData::MatchCreated(creation) = first.parse()? else { return Err(unreadable) };
        if creation.commitment != self.secret.commitment() {
            return Err(unreadable);
        }
        let state = Match::new((*creation).clone(), self.secret, first).map_err(|_| unreadable)?;
        Ok((state, Event::of(first, EventData::MatchCreated(creation), Vec::new())))
    }

    fn later(&self, until: Option<Seq>) -> impl Iterator<Item = &Record> {
        self.records.iter().skip(1).take_while(move |it| until.is_none_or(|last| it.seq <= last))
    }
}

impl Event {
    pub(super) fn of(record: &Record, data: EventData, effects: Vec<Effect>) -> Self {
        let Record { seq, at, hash, token, .. } = *record;
        Self { seq, at, data, hash, token, effects, text: None }
    }
}

impl Match {
    /// Applies the next stored event, and returns it with its effects.
    pub(crate) fn read(&mut self, record: &Record) -> Result<Event, Unreadable> {
        let mut effects = Vec::new();
        let data = self.follow(record, Some(&mut effects))?;
        Ok(Event::of(record, data, effects))
    }

    fn follow(
        &mut self,
        record: &Record,
        effects: Option<&mut Vec<Effect>>,
    ) -> Result<EventData, Unreadable> {
        if record.seq != self.seq().next() {
            return Err(Unreadable(self.seq().next()));
        }
        let data = record.parse()?;
        self.evolve(record, &data, effects);
        Ok(data)
    }
}
