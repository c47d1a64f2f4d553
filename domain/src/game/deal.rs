//! The pinned shuffle. Anyone must be able to redo it in any language, so it can never change.

use std::collections::BTreeMap;

use sha2::{Digest, Sha256};

use super::Kind;
use crate::bytes::hex_bytes;

hex_bytes! {
    /// The 32 bytes from which every shuffle of a match follows.
    DealSeed, 32
}

/// Each deck's label with its card ids after the shuffle, top first.
pub type Deal = BTreeMap<String, Vec<String>>;

/// Shuffles a match's decks from its seed.
#[derive(Debug)]
pub struct Dealer {
    seed: DealSeed,
    record: Option<Deal>,
}

impl Dealer {
    /// A dealer that keeps no record.
    pub const fn new(seed: DealSeed) -> Self {
        Self { seed, record: None }
    }

    /// A dealer that notes every shuffled deck, for an export.
    pub(crate) const fn recording(seed: DealSeed) -> Self {
        Self { seed, record: Some(Deal::new()) }
    }

    pub(crate) fn into_record(self) -> Deal {
        self.record.unwrap_or_default()
    }

    /// Shuffles a deck that is in table order, with the numbers that belong to `label`.
    pub(crate) fn shuffle<K: Kind>(&mut self, label: &str, deck: &mut [K]) {
        shuffle(&self.seed, label, deck);
        if let Some(record) = &mut self.record {
            record.insert(label.to_owned(), deck.iter().map(|card| card.id().to_owned()).collect());
        }
    }
}

fn shuffle<T>(seed: &DealSeed, label: &str, deck: &mut [T]) {
    let prefix = Sha256::new().chain_update(seed.as_bytes()).chain_update(label);
    let mut words = (0..=u32::MAX).flat_map(|number| {
        let block: [u8; 32] = prefix.clone().chain_update(number.to_be_bytes()).finalize().into();
        let (words, _) = block.as_chunks();
        std::array::from_fn::<_, 8, _>(|word| u32::from_be_bytes(words[word]))
    });
    for size in (2..=u32::try_from(deck.len()).unwrap_or(u32::MAX)).rev() {
        // A word is fair if the whole run of `size` values that it falls in fits in 32 bits.
        let fair = |word: u32| (word - word % size).checked_add(size - 1).map(|_| word % size);
        let other = words.find_map(fair).unwrap_or_default();
        deck.swap(size as usize - 1, other as usize);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shuffle_gives_the_published_order() {
        let mut deck = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];
        shuffle(&[0; 32].into(), "test", &mut deck);
        assert_eq!(deck, [3, 8, 4, 1, 9, 6, 7, 5, 2, 0]);
    }
}
