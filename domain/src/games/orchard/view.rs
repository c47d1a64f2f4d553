//! Who sees what.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Color, Orchard, ScoreOrder};
use crate::game::{self, Game, Kind, Seat, Viewer};

/// An Orchard table.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct View {
    pub(super) phase: Phase,
    /// Whose turn it is, or was last.
    pub(super) turn: Seat,
    /// The number of cards in the deck.
    pub(super) deck_size: u8,
    /// The face-up cards, oldest first.
    pub(super) market: Vec<Color>,
    /// One pile for each colour.
    pub(super) score_piles: Vec<ScorePileView>,
    /// What each seat owns.
    pub(super) seats: Vec<GrowerView>,
}

/// Where a turn stands: before its `take`, or after it, when the player may `tend` the tree.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = OrchardPhase)]
pub(super) enum Phase {
    Take,
    Tend,
    Over,
}

/// The score cards of one colour that nobody has won yet.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = OrchardScorePile)]
pub(super) struct ScorePileView {
    pub(super) color: Color,
    /// The number of cards.
    pub(super) size: u8,
    /// Their points from the top; absent if the pile is face down, unless `reveal=true`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) points: Option<Vec<i32>>,
}

/// What one seat owns.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = OrchardGrower)]
pub(super) struct GrowerView {
    /// The number of cards in the hand.
    pub(super) hand_size: u8,
    /// Shown to its owner only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) hand: Option<Vec<Color>>,
    /// The cards under the tree.
    pub(super) tree: Vec<Color>,
    /// The score cards won.
    pub(super) score_cards: Vec<ScoreCard>,
    /// What the seat would score if the game ended now.
    pub(super) score: i32,
}

/// A score card that a seat has won.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = OrchardScoreCard)]
pub(super) struct ScoreCard {
    pub(super) color: Color,
    pub(super) points: u8,
}

impl Orchard {
    /// O2.
    pub(super) fn shows_score_piles(&self, viewer: Viewer) -> bool {
        self.options.score_order != ScoreOrder::Shuffled || viewer == Viewer::Omniscient
    }
}

impl View {
    pub(super) fn new(game: &Orchard, viewer: Viewer) -> Self {
        let is_seen = game.shows_score_piles(viewer);
        let score_piles = Color::all().zip(&game.score_piles).map(|(color, pile)| ScorePileView {
            color,
            size: pile.size(),
            points: is_seen.then(|| pile.iter().map(|value| value.points().into()).collect()),
        });
        let seats = Seat::all(game.players).map(|seat| {
            let grower = &game.growers[seat];
            let won = grower.score_cards();
            GrowerView {
                hand_size: grower.hand.total(),
                hand: viewer.sees(seat).then(|| grower.hand.pieces().collect()),
                tree: grower.tree.pieces().collect(),
                score_cards: won
                    .map(|(color, v)| ScoreCard { color, points: v.points() })
                    .collect(),
                score: game.score(seat),
            }
        });
        Self {
            phase: game.phase,
            turn: game.turn,
            deck_size: game.deck.size(),
            market: game.market.to_vec(),
            score_piles: score_piles.collect(),
            seats: seats.collect(),
        }
    }

    pub(super) fn tell_deal(&self) -> String {
        game::tell_deal(&self.market, self.seats.iter().map(|seat| seat.hand.as_deref()))
    }

    pub(crate) fn tell_deal_in_persian(&self) -> String {
        game::tell_deal_in_persian(&self.market, self.seats.iter().map(|seat| seat.hand.as_deref()))
    }
}
