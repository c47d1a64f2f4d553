//! The cards that a player holds.

use super::cards::{AnyCard, Rice, SeasonCard};
use super::decks::Deck;
use crate::game::{Counts, Kind, KindSet};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Hand {
    counts: Counts<AnyCard, { AnyCard::ALL.len() }>,
    held: KindSet<AnyCard>,
}

impl Hand {
    /// A draw stops at this many cards (R4).
    pub(super) const LIMIT: u8 = 5;

    pub(super) fn add(&mut self, card: impl Into<AnyCard>) {
        let card = card.into();
        self.counts.add(card, 1);
        self.held.set(card, true);
    }

    pub(super) fn remove(&mut self, card: impl Into<AnyCard>) {
        let card = card.into();
        self.counts.remove(card, 1);
        self.held.set(card, self.holds(card));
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
        self.held.iter()
    }

    /// Each kind of rice held, once.
    pub(super) fn rice(&self) -> impl Iterator<Item = Rice> + use<> {
        self.held.part(0).iter()
    }

    /// Each kind of season card held, once.
    pub(super) fn season_cards(&self) -> impl Iterator<Item = SeasonCard> + use<> {
        self.held.part(Rice::ALL.len()).iter()
    }
}

impl Extend<AnyCard> for Hand {
    fn extend<I: IntoIterator<Item = AnyCard>>(&mut self, cards: I) {
        cards.into_iter().for_each(|card| self.add(card));
    }
}
