//! What a move caused.

use std::fmt;

use serde::Serialize;
use utoipa::ToSchema;

use super::{AnyCard, Deck, Rice, RowNumber, Season, SeasonCard, SeasonScore};
use crate::game::{Listing, Seat, Viewer};

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[serde(tag = "type")]
pub enum Effect {
    /// A seat put a card from its hand at the bottom of `deck`.
    #[serde(rename = "seasons_of_rice.discarded")]
    Discarded {
        seat: Seat,
        deck: Deck,
        /// Shown to that seat only.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schema(nullable = false)]
        card: Option<AnyCard>,
    },
    /// A seat paid a rice card for a market card.
    #[serde(rename = "seasons_of_rice.bought")]
    Bought {
        seat: Seat,
        card: SeasonCard,
        /// The card paid, shown to that seat only.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schema(nullable = false)]
        rice: Option<Rice>,
    },
    /// A seat planted a rice card.
    #[serde(rename = "seasons_of_rice.planted")]
    Planted { seat: Seat, rice: Rice, row: RowNumber },
    /// A seat laid a season card face up.
    #[serde(rename = "seasons_of_rice.played")]
    Played { seat: Seat, card: SeasonCard },
    /// A seat put `rice` in a row, and took `replaced` from it into the hand.
    #[serde(rename = "seasons_of_rice.improved")]
    Improved { seat: Seat, rice: Rice, row: RowNumber, replaced: Rice },
    /// A seat made `target` pass its next turn.
    #[serde(rename = "seasons_of_rice.blocked")]
    Blocked { seat: Seat, target: Seat },
    /// A seat drew from a deck.
    #[serde(rename = "seasons_of_rice.drew")]
    Drew {
        seat: Seat,
        deck: Deck,
        count: u8,
        /// Shown to that seat only.
        #[serde(skip_serializing_if = "Option::is_none")]
        cards: Option<Vec<AnyCard>>,
    },
    /// A seat mixed varieties in a row, and must discard a season card.
    #[serde(rename = "seasons_of_rice.discard_owed")]
    DiscardOwed { seat: Seat, row: RowNumber },
    /// A seat passed and took a token.
    #[serde(rename = "seasons_of_rice.passed")]
    Passed {
        seat: Seat,
        /// Whether it was blocked. The block is then over.
        forced: bool,
    },
    /// Every seat passed in a row. After scoring, tokens, played cards and the market are cleared.
    #[serde(rename = "seasons_of_rice.season_ended")]
    SeasonEnded { season: Season },
    /// A seat scored the season that ended.
    #[serde(rename = "seasons_of_rice.scored")]
    Scored { seat: Seat, score: SeasonScore },
    /// A season began, with `seat` to play first.
    #[serde(rename = "seasons_of_rice.season_started")]
    SeasonStarted { season: Season, seat: Seat, market: Vec<SeasonCard> },
}

impl Effect {
    pub(super) fn redact(&mut self, viewer: Viewer) {
        match self {
            Self::Discarded { seat, card, .. } if !viewer.sees(*seat) => *card = None,
            Self::Bought { seat, rice, .. } if !viewer.sees(*seat) => *rice = None,
            Self::Drew { seat, cards, .. } if !viewer.sees(*seat) => *cards = None,
            _ => {}
        }
    }
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Discarded { seat, card: Some(card), .. } => {
                write!(f, "Seat {seat} discards {card}.")
            }
            Self::Discarded { seat, deck, .. } => {
                write!(f, "Seat {seat} discards {}.", FaceDown(1, *deck))
            }
            Self::Bought { seat, card, rice: Some(rice) } => {
                write!(f, "Seat {seat} buys {card} for {rice}.")
            }
            Self::Bought { seat, card, .. } => {
                write!(f, "Seat {seat} buys {card} for a rice card.")
            }
            Self::Planted { seat, rice, row } => {
                write!(f, "Seat {seat} plants {rice} in row {row}.")
            }
            Self::Played { seat, card } => write!(f, "Seat {seat} plays {card}."),
            Self::Improved { seat, rice, row, replaced } => {
                write!(f, "Seat {seat} puts {rice} in row {row} and takes back {replaced}.")
            }
            Self::Blocked { seat, target } => write!(f, "Seat {seat} blocks seat {target}."),
            Self::Drew { seat, cards: Some(cards), .. } => {
                write!(f, "Seat {seat} draws {}.", Listing(cards))
            }
            Self::Drew { seat, deck, count, .. } => {
                write!(f, "Seat {seat} draws {}.", FaceDown(*count, *deck))
            }
            Self::DiscardOwed { seat, row } => {
                write!(f, "Row {row} is mixed, so seat {seat} must discard a season card.")
            }
            Self::Passed { seat, forced: false } => {
                write!(f, "Seat {seat} passes and takes a token.")
            }
            Self::Passed { seat, forced: true } => {
                write!(f, "Seat {seat} has to pass and takes a token, which ends its block.")
            }
            Self::SeasonEnded { season } => write!(f, "Every seat has passed, so {season} ends."),
            Self::Scored { seat, score } => {
                let SeasonScore { season, rows, bonuses, pass_tokens, total } = score;
                write!(f, "Seat {seat} scores {total} for {season}: ")?;
                write!(
                    f,
                    "{rows} for rows and {bonuses} in bonuses, less {pass_tokens} for passing."
                )
            }
            Self::SeasonStarted { season, seat, market } => {
                write!(f, "Seat {seat} starts {season}, with {} in the market.", Listing(market))
            }
        }
    }
}

/// Displays cards as their backs show them: "an autumn card", or "2 rice cards".
struct FaceDown(u8, Deck);

impl fmt::Display for FaceDown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self(1, deck @ Deck::Autumn) => write!(f, "an {deck} card"),
            Self(1, deck) => write!(f, "a {deck} card"),
            Self(count, deck) => write!(f, "{count} {deck} cards"),
        }
    }
}
