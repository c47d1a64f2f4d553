//! An ordered run of cards, such as a deck or a market.

use std::fmt;
use std::ops::{Deref, DerefMut};

/// Up to `N` cards, held inline. As a slice it reads from the top.
#[derive(Clone, Copy)]
pub(crate) struct Pile<T, const N: usize> {
    cards: [T; N],
    top: u8,
    end: u8,
}

impl<T: Copy, const N: usize> Pile<T, N> {
    /// Takes the top card.
    pub(crate) fn draw(&mut self) -> Option<T> {
        let card = *self.first()?;
        self.top += 1;
        Some(card)
    }

    /// Puts a card at the bottom. A full pile drops it, which no legal move can cause.
    pub(crate) fn push(&mut self, card: T) {
        if usize::from(self.end) == N {
            self.cards.copy_within(usize::from(self.top).., 0);
            (self.top, self.end) = (0, self.end - self.top);
        }
        if let Some(place) = self.cards.get_mut(usize::from(self.end)) {
            *place = card;
            self.end += 1;
        }
    }

    /// Removes the topmost copy of `card`, and says whether there was one.
    pub(crate) fn remove(&mut self, card: T) -> bool
    where
        T: PartialEq,
    {
        let Some(place) = self.iter().position(|&other| other == card) else { return false };
        self.copy_within(place + 1.., place);
        self.end -= 1;
        true
    }

    /// The number of cards, as views give it.
    pub(crate) const fn size(&self) -> u8 {
        self.end - self.top
    }
}

impl<T: Copy + Default, const N: usize> Default for Pile<T, N> {
    fn default() -> Self {
        const { assert!(N <= u8::MAX as usize) };
        Self { cards: [T::default(); N], top: 0, end: 0 }
    }
}

impl<T, const N: usize> Deref for Pile<T, N> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.cards[self.top.into()..self.end.into()]
    }
}

impl<T, const N: usize> DerefMut for Pile<T, N> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.cards[self.top.into()..self.end.into()]
    }
}

impl<T: Copy, const N: usize> Extend<T> for Pile<T, N> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, cards: I) {
        cards.into_iter().for_each(|card| self.push(card));
    }
}

impl<T: Copy + Default, const N: usize> FromIterator<T> for Pile<T, N> {
    fn from_iter<I: IntoIterator<Item = T>>(cards: I) -> Self {
        let mut pile = Self::default();
        pile.extend(cards);
        pile
    }
}

impl<T: PartialEq, const N: usize> PartialEq for Pile<T, N> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: Eq, const N: usize> Eq for Pile<T, N> {}

impl<T: fmt::Debug, const N: usize> fmt::Debug for Pile<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
