//! All that is hidden: the four decks and spring's face-down cards.

use std::array::from_fn;

use super::cards::{Cards, DECK, SKILLS};
use super::view::SlotView;
use super::{Card, Season};
use crate::game::{Dealer, Dice, Kind, Pile, Viewer};

/// How many cards of a deck a season brings (K2, K5).
const SHOWN: usize = 6;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Decks {
    slots: [Option<Card>; SHOWN],
    buildings: [Pile<Card, DECK>; Season::ALL.len()],
    skills: Pile<Card, SKILLS>,
}

impl Decks {
    /// K2.
    pub(super) fn deal(dealer: &mut Dealer) -> Self {
        let mut cards = Card::all();
        let mut buildings: [Pile<Card, DECK>; _] = from_fn(|_| cards.by_ref().take(DECK).collect());
        let mut skills: Pile<Card, SKILLS> = cards.collect();
        for (season, deck) in Season::all().zip(&mut buildings) {
            dealer.shuffle(season.id(), deck);
        }
        dealer.shuffle("skills", &mut skills);
        let slots = from_fn(|_| buildings[Season::Spring.index()].draw());
        Self { slots, buildings, skills }
    }

    /// Decks of all the cards that are not `seen`, less those that fill the `slots` in use.
    pub(super) fn of_the_rest(seen: Cards, slots: &[SlotView]) -> Self {
        let seen = seen | slots.iter().filter_map(|it| it.card).collect();
        let is_unseen = |&card: &Card| !seen.contains(card);
        let mut cards = Card::all();
        let buildings = from_fn(|_| cards.by_ref().take(DECK).filter(is_unseen).collect());
        let mut decks =
            Self { slots: [None; SHOWN], buildings, skills: cards.filter(is_unseen).collect() };
        for &SlotView { slot, card } in slots {
            if let Some(place) = decks.slots.get_mut(usize::from(slot)) {
                *place = card.or_else(|| decks.buildings[Season::Spring.index()].draw());
            }
        }
        decks
    }

    /// The slots that still hold a card, by number.
    pub(super) fn face_down(&self) -> impl Iterator<Item = (u8, Card)> {
        (0..).zip(self.slots).filter_map(|(slot, card)| Some((slot, card?)))
    }

    pub(super) fn pick(&mut self, slot: u8) -> Option<Card> {
        self.slots.get_mut(usize::from(slot))?.take()
    }

    /// The cards that are turned up for a season's opening auction (K3, K5).
    pub(super) fn turn_up(&mut self, season: Season) -> Cards {
        if season == Season::Spring {
            return self.slots.iter_mut().filter_map(Option::take).collect();
        }
        let buildings = (0..SHOWN).map_while(|_| self.buildings[season.index()].draw());
        buildings.chain((0..SHOWN).map_while(|_| self.skills.draw())).collect()
    }

    pub(super) fn redeal(&mut self, viewer: Viewer, dice: &mut Dice) {
        let unseen = if viewer == Viewer::Omniscient { &mut [][..] } else { &mut self.slots };
        let [spring, summer, autumn] = &mut self.buildings;
        spring.extend(unseen.iter().flatten().copied());
        for deck in [&mut **spring, summer, autumn, &mut self.skills] {
            dice.scramble(deck);
        }
        for slot in unseen.iter_mut().filter(|slot| slot.is_some()) {
            *slot = spring.draw();
        }
    }

    pub(super) fn cards(&self) -> impl Iterator<Item = Card> {
        let decks = self.buildings.iter().flat_map(|deck| deck.iter()).chain(self.skills.iter());
        decks.chain(self.slots.iter().flatten()).copied()
    }
}
