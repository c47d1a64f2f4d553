//! Cheap random bytes, for keys and ids that need only differ.

use std::cell::RefCell;
use std::hash::{BuildHasher, RandomState};

use kharman_domain::game::Dice;

thread_local! {
    static DICE: RefCell<Dice> = RefCell::new(Dice::new(RandomState::new().hash_one(0)));
}

pub(crate) fn bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    DICE.with_borrow_mut(|dice| {
        for word in bytes.chunks_mut(8) {
            word.copy_from_slice(&dice.roll().to_le_bytes()[..word.len()]);
        }
    });
    bytes
}
