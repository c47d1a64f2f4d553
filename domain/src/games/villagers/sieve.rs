//! Picking kinds out of a card table, quickly.
//!
//! Which cards pass a test is too random for a processor to predict, so the answers are gathered
//! into bits, where `filter` would branch on each.

use std::marker::PhantomData;

use crate::game::Kind;

/// Some kinds, each once, in table order.
#[derive(Debug)]
pub(super) struct Sifted<K>(u32, PhantomData<K>);

/// The kinds that pass `test`.
#[inline]
pub(super) fn sieve<K: Kind>(test: impl Fn(K) -> bool) -> Sifted<K> {
    sieve_among(K::ALL, test)
}

/// The kinds among `cards` that pass `test`.
#[inline]
pub(super) fn sieve_among<K: Kind>(cards: &[K], test: impl Fn(K) -> bool) -> Sifted<K> {
    const { assert!(K::ALL.len() <= u32::BITS as usize) };
    let mut passed = 0;
    for &kind in cards {
        passed |= u32::from(test(kind)) << kind.index();
    }
    Sifted(passed, PhantomData)
}

impl<K: Kind> Iterator for Sifted<K> {
    type Item = K;

    fn next(&mut self) -> Option<K> {
        let kind = *K::ALL.get(self.0.trailing_zeros() as usize)?;
        self.0 &= self.0.wrapping_sub(1);
        Some(kind)
    }
}
