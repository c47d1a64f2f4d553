//! Who sees what.

use serde::Serialize;
use utoipa::ToSchema;

use super::{Color, Orchard, ScoreOrder};
use crate::game::{self, Game, Kind, Seat, Viewer};

/// An Orchard table.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct View {
    phase: Phase,
    /// Whose turn it is, or was last.
    turn: Seat,
    /// The number of cards in the deck.
    deck_size: u8,
    /// The face-up cards, oldest first.
    market: Vec<Color>,
    /// One pile for each colour.
    score_piles: Vec<ScorePileView>,
    /// What each seat owns.
    seats: Vec<GrowerView>,
}

/// Where a turn stands: before its `take`, or after it, when the player may `tend` the tree.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = OrchardPhase)]
pub(super) enum Phase {
    Take,
    Tend,
    Over,
}

/// The score cards of one colour that nobody has won yet.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[schema(as = OrchardScorePile)]
struct ScorePileView {
    color: Color,
    /// The number of cards.
    size: u8,
    /// Their points from the top; absent if the pile is face down.
    #[serde(skip_serializing_if = "Option::is_none")]
    points: Option<Vec<i32>>,
}

/// What one seat owns.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[schema(as = OrchardGrower)]
struct GrowerView {
    /// The number of cards in the hand.
    hand_size: u8,
    /// Shown to its owner only.
    #[serde(skip_serializing_if = "Option::is_none")]
    hand: Option<Vec<Color>>,
    /// The cards under the tree.
    tree: Vec<Color>,
    /// The score cards won.
    score_cards: Vec<ScoreCard>,
    /// What the seat would score if the game ended now.
    score: i32,
}

/// A score card that a seat has won.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[schema(as = OrchardScoreCard)]
struct ScoreCard {
    color: Color,
    points: u8,
}

impl View {
    pub(super) fn new(game: &Orchard, viewer: Viewer) -> Self {
        let face_up = game.options.score_order != ScoreOrder::Shuffled;
        let score_piles = Color::all().zip(&game.score_piles).map(|(color, pile)| ScorePileView {
            color,
            size: pile.size(),
            points: face_up.then(|| pile.iter().map(|value| value.points().into()).collect()),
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
}
