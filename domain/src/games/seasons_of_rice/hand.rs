//! The cards that a player holds.

use std::iter::from_fn;

use super::cards::{AnyCard, Rice, SeasonCard};
use super::decks::Deck;
use crate::game::{Counts, Kind};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Hand {
    counts: Counts<AnyCard, { AnyCard::ALL.len() }>,
    /// One bit for each kind held, so that listing moves visits five kinds and not thirty.
    held: u32,
}

impl Hand {
    /// A draw stops at this many cards (R4).
    pub(super) const LIMIT: u8 = 5;

    pub(super) fn add(&mut self, card: impl Into<AnyCard>) {
        let card = card.into();
        self.counts.add(card, 1);
        self.held |= 1 << card.index();
    }

    pub(super) fn remove(&mut self, card: impl Into<AnyCard>) {
        let card = card.into();
        self.counts.remove(card, 1);
        self.held &= !(u32::from(self.counts[card] == 0) << card.index());
    }

    pub(super) fn holds(&self, card: impl Into<AnyCard>) -> bool {
        self.counts[card.into()] > 0
    }

    pub(super) fn size(&self) -> u8 {
        self.counts.total()
    }

    /// How many cards may yet be drawn (R4).
    pub(super) fn room(&self) -> u8 {
        Self::LIMIT.saturating_sub(self.size())
    }

    /// How many of the cards belong to `deck`, which anyone can tell from their backs.
    pub(super) fn count(&self, deck: Deck) -> u8 {
        let of_the_deck = self.kinds().filter(|card| card.deck() == deck);
        of_the_deck.fold(0, |total, card| total.saturating_add(self.counts[card]))
    }

    /// Every card, in table order.
    pub(super) fn cards(&self) -> impl Iterator<Item = AnyCard> + use<> {
        self.counts.pieces()
    }

    /// Each kind held, once.
    pub(super) fn kinds(&self) -> impl Iterator<Item = AnyCard> + use<> {
        kinds_in(self.held)
    }

    /// Each kind of rice held, once.
    pub(super) fn rice(&self) -> impl Iterator<Item = Rice> + use<> {
        kinds_in(self.held)
    }

    /// Each kind of season card held, once.
    pub(super) fn season_cards(&self) -> impl Iterator<Item = SeasonCard> + use<> {
        kinds_in(self.held >> Rice::ALL.len())
    }
}

impl Extend<AnyCard> for Hand {
    fn extend<I: IntoIterator<Item = AnyCard>>(&mut self, cards: I) {
        cards.into_iter().for_each(|card| self.add(card));
    }
}

/// The kinds whose bits are set, up to the end of their table.
fn kinds_in<K: Kind>(mut bits: u32) -> impl Iterator<Item = K> {
    from_fn(move || {
        let kind = K::ALL.get(bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(*kind)
    })
}
