//! The moves, and which of them are legal.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Color, Orchard, Phase, SET};
use crate::game::{Persian, Refusal, require, sieve};

/// The fewest cards that can be stacked (O5).
const PAIR: u8 = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", deny_unknown_fields)]
pub enum Move {
    /// Take a market card into the hand (O3).
    #[serde(rename = "orchard.take")]
    Take { color: Color },
    /// Put 2 or more cards of one colour under the tree (O5).
    #[serde(rename = "orchard.stack")]
    Stack {
        color: Color,
        /// How many cards to stack.
        #[schema(maximum = 255)]
        count: u8,
    },
    /// Sell 3 cards from under the tree for a score card (O6).
    #[serde(rename = "orchard.sell")]
    Sell { color: Color },
    /// Draw up to 5 cards and pass play on (O8).
    #[serde(rename = "orchard.end_turn")]
    EndTurn {},
}

impl Orchard {
    pub(super) fn list_moves(&self, moves: &mut Vec<Move>) {
        let grower = &self.growers[self.turn];
        match self.phase {
            Phase::Take => {
                for (place, &color) in self.market.iter().enumerate() {
                    if !self.market[..place].contains(&color) {
                        moves.push(Move::Take { color });
                    }
                }
            }
            Phase::Tend => {
                for color in sieve(|color| grower.hand[color] >= PAIR) {
                    for count in PAIR..grower.hand[color].saturating_add(1) {
                        moves.push(Move::Stack { color, count });
                    }
                }
                for color in sieve(|color| grower.tree[color] >= SET) {
                    moves.push(Move::Sell { color });
                }
                moves.push(Move::EndTurn {});
            }
            Phase::Over => {}
        }
    }

    pub(super) fn judge(&self, play: Move) -> Result<(), Refusal> {
        let grower = &self.growers[self.turn];
        if !matches!(play, Move::Take { .. }) {
            require!(
                self.phase == Phase::Tend,
                "O3",
                "a turn starts with taking a market card",
                "نوبت با برداشتن یک کارت از بازار آغاز می‌شود"
            );
        }
        match play {
            Move::Take { color } => {
                require!(
                    self.phase == Phase::Take,
                    "O3",
                    "you have already taken a card this turn",
                    "در این نوبت یک کارت برداشته‌اید"
                );
                require!(
                    self.market.contains(&color),
                    "O3",
                    "the market shows no {color} card",
                    "در بازار کارت {color} نیست",
                    color
                );
            }
            Move::Stack { color, count } => {
                let held = grower.hand[color];
                require!(
                    count >= PAIR,
                    "O5",
                    "a stack is {PAIR} or more cards, not {count}",
                    "دست‌کم {PAIR} کارت باید چید، نه {count} کارت"
                );
                require!(
                    count <= held,
                    "O5",
                    "you hold {held} {color}, not {count}",
                    "{held} کارت {color} دارید، نه {count} کارت",
                    color
                );
            }
            Move::Sell { color } => {
                let ripe = grower.tree[color];
                require!(
                    ripe >= SET,
                    "O6",
                    "a sale takes {SET} {color} and your tree has {ripe}",
                    "فروش {SET} میوهٔ {color} می‌خواهد و درختتان {ripe} تا دارد",
                    color
                );
            }
            Move::EndTurn {} => {}
        }
        Ok(())
    }
}
