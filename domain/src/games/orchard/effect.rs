//! What a move caused.

use std::fmt;

use serde::Serialize;
use utoipa::ToSchema;

use super::Color;
use crate::game::{Listing, Seat, Viewer};

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[serde(tag = "type")]
pub enum Effect {
    /// A seat took a market card.
    #[serde(rename = "orchard.took")]
    Took { seat: Seat, color: Color },
    /// The top card of the deck joined the market.
    #[serde(rename = "orchard.market_refilled")]
    MarketRefilled { color: Color },
    /// A seat put cards under its tree.
    #[serde(rename = "orchard.stacked")]
    Stacked { seat: Seat, color: Color, count: u8 },
    /// A seat sold 3 fruit for a score card worth `points`.
    #[serde(rename = "orchard.sold")]
    Sold { seat: Seat, color: Color, points: u8 },
    /// A seat ended its turn.
    #[serde(rename = "orchard.turn_ended")]
    TurnEnded { seat: Seat },
    /// A seat drew from the deck.
    #[serde(rename = "orchard.drew")]
    Drew {
        seat: Seat,
        count: u8,
        /// Shown to that seat only.
        #[serde(skip_serializing_if = "Option::is_none")]
        cards: Option<Vec<Color>>,
    },
}

impl Effect {
    pub(super) fn redact(&mut self, viewer: Viewer) {
        if let Self::Drew { seat, cards, .. } = self
            && !viewer.sees(*seat)
        {
            *cards = None;
        }
    }
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Took { seat, color } => write!(f, "Seat {seat} takes {color} from the market."),
            Self::MarketRefilled { color } => write!(f, "The market is refilled with {color}."),
            Self::Stacked { seat, color, count } => {
                write!(f, "Seat {seat} stacks {count} {color} under its tree.")
            }
            Self::Sold { seat, color, points } => {
                write!(f, "Seat {seat} sells 3 {color} for a score card worth {points}.")
            }
            Self::TurnEnded { seat } => write!(f, "Seat {seat} ends its turn."),
            Self::Drew { seat, cards: Some(cards), .. } => {
                write!(f, "Seat {seat} draws {}.", Listing(cards))
            }
            Self::Drew { seat, count: 1, .. } => write!(f, "Seat {seat} draws a card."),
            Self::Drew { seat, count, .. } => write!(f, "Seat {seat} draws {count} cards."),
        }
    }
}
