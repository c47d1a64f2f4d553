//! A set of kinds, for listing moves quickly.
//!
//! Which cards pass a test is too random for a processor to predict, so the answers are gathered
//! into bits, where `filter` would branch on each.

use std::iter::from_fn;
use std::marker::PhantomData;

use super::Kind;

/// Some kinds, each once. Copies of a card are interchangeable, so they share a move.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct KindSet<K>(u32, PhantomData<K>);

/// The kinds that pass `test`, in table order.
#[inline]
pub(crate) fn sieve<K: Kind, T: Fn(K) -> bool>(test: T) -> impl Iterator<Item = K> + use<K, T> {
    KindSet::passing(K::ALL, test).iter()
}

impl<K: Kind> KindSet<K> {
    pub(crate) fn of(cards: &[K]) -> Self {
        Self::passing(cards, |_| true)
    }

    /// The kinds among `cards` that pass `test`.
    #[inline]
    pub(crate) fn passing(cards: &[K], test: impl Fn(K) -> bool) -> Self {
        const { assert!(K::ALL.len() <= u32::BITS as usize) };
        let bit = |&kind: &K| u32::from(test(kind)) << kind.index();
        Self(cards.iter().map(bit).fold(0, |bits, bit| bits | bit), PhantomData)
    }

    pub(crate) fn set(&mut self, kind: K, present: bool) {
        const { assert!(K::ALL.len() <= u32::BITS as usize) };
        self.0 = (self.0 & !(1 << kind.index())) | (u32::from(present) << kind.index());
    }

    /// The kinds from the table position `start`, read as the kinds of a shorter table.
    pub(crate) fn part<P: Kind>(self, start: usize) -> KindSet<P> {
        KindSet((self.0 >> start) & ((1 << P::ALL.len()) - 1), PhantomData)
    }

    /// The kinds in table order.
    pub(crate) fn iter(mut self) -> impl Iterator<Item = K> {
        from_fn(move || {
            let kind = K::ALL.get(self.0.trailing_zeros() as usize)?;
            self.0 &= self.0.wrapping_sub(1);
            Some(*kind)
        })
    }
}
