//! Which kinds are present among some cards. Copies are interchangeable, so they share a move.

use std::iter::from_fn;
use std::marker::PhantomData;

use crate::game::Kind;

/// One bit for each kind, so that listing moves visits the few that are present and no others.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct KindSet<K>(u32, PhantomData<K>);

impl<K: Kind> KindSet<K> {
    pub(super) fn of(cards: &[K]) -> Self {
        let mut kinds = Self::default();
        for &card in cards {
            kinds.set(card, true);
        }
        kinds
    }

    pub(super) fn set(&mut self, kind: K, present: bool) {
        const { assert!(K::ALL.len() < u32::BITS as usize) };
        self.0 = (self.0 & !(1 << kind.index())) | (u32::from(present) << kind.index());
    }

    /// The kinds from the table position `start`, read as the kinds of a shorter table.
    pub(super) fn part<P: Kind>(self, start: usize) -> KindSet<P> {
        KindSet((self.0 >> start) & ((1 << P::ALL.len()) - 1), PhantomData)
    }

    /// The kinds in table order.
    pub(super) fn iter(mut self) -> impl Iterator<Item = K> {
        from_fn(move || {
            let kind = K::ALL.get(self.0.trailing_zeros() as usize)?;
            self.0 &= self.0 - 1;
            Some(*kind)
        })
    }
}
