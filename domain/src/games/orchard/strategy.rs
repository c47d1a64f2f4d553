//! Rules of thumb for bots: take what matches, stack all that can be stacked, and sell at once.

use super::{Color, Move, Orchard, SET};
use crate::game::{Kind, Seat};
use crate::strategy::Strategy;

impl Strategy for Orchard {
    const THINKING: u32 = 40_000;

    fn appeal(&self, seat: Seat, play: Move) -> i32 {
        let grower = &self.growers[seat];
        match play {
            Move::Take { color } => match grower.hand[color] {
                0 => 0,
                held => {
                    let completes_a_set = grower.tree[color] % SET + held + 1 >= SET;
                    let rescues_a_single = held == 1;
                    let sale = if completes_a_set { self.next_sale(color) } else { 0 };
                    1 + 4 * i32::from(rescues_a_single) + sale
                }
            },
            Move::Stack { count, .. } => 10 + i32::from(count),
            Move::Sell { color } => self.next_sale(color),
            Move::EndTurn {} => 0,
        }
    }
}

impl Orchard {
    fn next_sale(&self, color: Color) -> i32 {
        self.score_piles[color.index()].first().map_or(0, |value| value.points().into())
    }
}
