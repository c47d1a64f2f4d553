//! How rules tell what a move caused, at no cost when nobody listens.

use std::fmt;

/// A listener for effects.
pub trait Effects<E> {
    /// Tells of one effect, which is built only if it is wanted.
    fn tell(&mut self, effect: impl FnOnce() -> E);
}

/// Wants no effects.
#[derive(Debug, Clone, Copy)]
pub struct Silent;

impl<E> Effects<E> for Silent {
    fn tell(&mut self, _: impl FnOnce() -> E) {}
}

impl<E> Effects<E> for Vec<E> {
    fn tell(&mut self, effect: impl FnOnce() -> E) {
        self.push(effect());
    }
}

/// Displays items as in a sentence: "red, red and blue", or "nothing".
pub(crate) struct Listing<'a, T>(pub(crate) &'a [T]);

impl<T: fmt::Display> fmt::Display for Listing<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            [] => f.write_str("nothing"),
            [only] => only.fmt(f),
            [first, last] => write!(f, "{first} and {last}"),
            [first, rest @ ..] => write!(f, "{first}, {}", Listing(rest)),
        }
    }
}

/// Tells a deal of a face-up market and of hands, of which only some may be seen.
pub(crate) fn tell_deal<'a, H: fmt::Display + 'a>(
    market: &[impl fmt::Display],
    hands: impl Iterator<Item = Option<&'a [H]>>,
) -> String {
    let held = |(seat, hand): (usize, Option<&[H]>)| {
        Some(format!(" Seat {seat} holds {}.", Listing(hand?)))
    };
    let market = format!("The market shows {}.", Listing(market));
    [market].into_iter().chain(hands.enumerate().filter_map(held)).collect()
}
