//! Quick, repeatable randomness for bots and tests. It never deals a real match.

/// The `SplitMix64` generator, fixed here so that a seed means the same on every platform.
#[derive(Debug, Clone)]
pub struct Dice(u64);

impl Dice {
    /// Dice that always roll the same for the same `seed`.
    pub const fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// Dice seeded with the start of a hash.
    pub(crate) fn from_hash(hash: [u8; 32]) -> Self {
        Self(u64::from_be_bytes(hash.as_chunks().0[0]))
    }

    /// The next 64 bits.
    pub const fn roll(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// A number below `bound`, or 0 if the bound is 0.
    #[expect(clippy::cast_possible_truncation, reason = "the result is below `bound`")]
    pub const fn below(&mut self, bound: usize) -> usize {
        ((self.roll() as u128 * bound as u128) >> 64) as usize
    }

    /// One of `items`, if there are any.
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.below(items.len())).copied()
    }

    /// Puts `items` in an order that does not depend on the one they came in.
    pub(crate) fn scramble<T: Ord>(&mut self, items: &mut [T]) {
        items.sort_unstable();
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
