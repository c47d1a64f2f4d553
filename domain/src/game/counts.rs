//! An unordered heap of interchangeable pieces, such as a hand.

use std::iter::repeat_n;
use std::marker::PhantomData;
use std::ops::Index;

use super::Kind;

/// How many there are of each of the `N` kinds of `K`. Arithmetic saturates.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Counts<K, const N: usize>([u8; N], PhantomData<K>);

impl<K: Kind, const N: usize> Counts<K, N> {
    /// The counts in table order.
    pub(crate) const fn new(counts: [u8; N]) -> Self {
        const { assert!(N == K::ALL.len()) };
        Self(counts, PhantomData)
    }

    pub(crate) fn add(&mut self, kind: K, count: u8) {
        let held = &mut self.0[kind.index()];
        *held = held.saturating_add(count);
    }

    /// Removes up to `count`, and returns how many that was.
    pub(crate) fn remove(&mut self, kind: K, count: u8) -> u8 {
        let held = &mut self.0[kind.index()];
        let removed = count.min(*held);
        *held -= removed;
        removed
    }

    /// Removes one for each of `pieces`, as far as there are any.
    pub(crate) fn remove_each(&mut self, pieces: impl IntoIterator<Item = K>) {
        for kind in pieces {
            self.remove(kind, 1);
        }
    }

    pub(crate) fn total(&self) -> u8 {
        self.0.iter().fold(0, |total, &count| total.wrapping_add(count))
    }

    /// Each kind that is present, with its count.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (K, u8)> + Clone + use<K, N> {
        K::all().zip(self.0).filter(|&(_, count)| count > 0)
    }

    /// Each kind that is present, once.
    pub(crate) fn kinds(&self) -> impl Iterator<Item = K> + Clone + use<K, N> {
        self.iter().map(|(kind, _)| kind)
    }

    /// Every piece in table order, copies side by side.
    pub(crate) fn pieces(&self) -> impl Iterator<Item = K> + use<K, N> {
        self.iter().flat_map(|(kind, count)| repeat_n(kind, count.into()))
    }
}

impl<K: Kind, const N: usize> Default for Counts<K, N> {
    fn default() -> Self {
        Self::new([0; N])
    }
}

impl<K: Kind, const N: usize> Index<K> for Counts<K, N> {
    type Output = u8;

    fn index(&self, kind: K) -> &u8 {
        &self.0[kind.index()]
    }
}

impl<K: Kind, const N: usize> Extend<K> for Counts<K, N> {
    fn extend<I: IntoIterator<Item = K>>(&mut self, pieces: I) {
        pieces.into_iter().for_each(|kind| self.add(kind, 1));
    }
}

impl<K: Kind, const N: usize> FromIterator<K> for Counts<K, N> {
    fn from_iter<I: IntoIterator<Item = K>>(pieces: I) -> Self {
        let mut counts = Self::default();
        counts.extend(pieces);
        counts
    }
}
