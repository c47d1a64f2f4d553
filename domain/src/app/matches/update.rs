//! What an append has made of a match, shared by its answer and by every subscriber.

use std::sync::Arc;

use ::bytes::Bytes;
use parking_lot::Mutex;

use crate::game::{Language, Seat};
use crate::matches::{Event, Match, Viewpoint};
use crate::player::PlayerId;
use crate::time::Timestamp;

/// One running program of a player's.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct ClientId {
    pub(crate) player: PlayerId,
    pub(crate) name: Box<str>,
}

/// A match, and the events that have just brought it there.
#[derive(Debug)]
pub(crate) struct Update {
    pub(crate) state: Arc<Match>,
    /// None if the match has only been read.
    pub(crate) events: Vec<Event>,
    /// The program whose answer shows this state just as its stream of changes would.
    pub(crate) answered: Option<ClientId>,
    rendered: Mutex<Vec<(Audience, Bytes)>>,
}

/// Everything on which the bytes for a viewer depend. The time is that of the last outage.
pub(crate) type Audience = (Viewpoint, Part, Timestamp);

/// What is rendered of an update.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    Snapshot { language: Option<Language>, has_label: bool },
    Events(Option<Language>),
}

impl Update {
    pub(crate) fn new(state: Arc<Match>, events: Vec<Event>) -> Arc<Self> {
        Self::answering(None, state, events)
    }

    pub(crate) fn answering(
        client: Option<ClientId>,
        state: Arc<Match>,
        events: Vec<Event>,
    ) -> Arc<Self> {
        Arc::new(Self { state, events, answered: client, rendered: Mutex::default() })
    }

    /// The seat for which the command acted.
    pub(crate) fn acting_seat(&self) -> Option<Seat> {
        self.events.first().and_then(|event| event.data.acting_seat())
    }

    /// The bytes for an audience, made by `render` only for the first who asks.
    pub(crate) fn rendered(&self, audience: Audience, render: impl FnOnce() -> Vec<u8>) -> Bytes {
        if let Some((_, bytes)) = self.rendered.lock().iter().find(|(it, _)| *it == audience) {
            return bytes.clone();
        }
        // No lock is held meanwhile, since other threads render for other seats at the same time.
        let bytes = Bytes::from(render());
        self.rendered.lock().push((audience, bytes.clone()));
        bytes
    }
}
