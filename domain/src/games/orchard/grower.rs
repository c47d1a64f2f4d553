//! What one player owns, and what it scores.

use super::SET;
use super::cards::{COLORS, Color, Fruit, Value};
use crate::game::Kind;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Grower {
    pub(super) hand: Fruit,
    pub(super) tree: Fruit,
    /// For each colour, one bit for each value won.
    won: [u8; COLORS],
    /// The score cards added up.
    pub(super) earned: u8,
}

impl Grower {
    pub(super) fn win(&mut self, color: Color, value: Value) {
        self.won[color.index()] |= 1 << value.index();
        self.earned += value.points();
    }

    pub(super) fn score_cards(&self) -> impl Iterator<Item = (Color, Value)> {
        let cards = Color::all().flat_map(|color| Value::all().map(move |value| (color, value)));
        cards.filter(|(color, value)| self.won[color.index()] & (1 << value.index()) != 0)
    }

    /// O10: the points from score cards, the tree and the hand.
    pub(super) fn points(&self) -> [i32; 3] {
        let incomplete = self.tree.iter().map(|(_, count)| i32::from(count % SET)).sum();
        [self.earned.into(), incomplete, -i32::from(self.hand.total())]
    }
}
