//! Who sees what.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{AnyCard, Deck, Rice, Season, SeasonCard, SeasonScore, SeasonsOfRice};
use crate::game::{self, Game, Seat, Viewer};

/// A Seasons of Rice table.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct View {
    pub(super) phase: Phase,
    pub(super) season: Season,
    /// Whose turn it is, or was last.
    pub(super) turn: Seat,
    /// The passes in a row. The season ends when there are as many as seats.
    pub(super) passes: u8,
    pub(super) deck_sizes: DeckCounts,
    /// The face-up season cards, in the order dealt.
    pub(super) market: Vec<SeasonCard>,
    /// What each seat owns.
    pub(super) seats: Vec<FarmerView>,
}

/// What the seat in turn has to do: discard down to 5 cards at the `opening`; plant, play or pass,
/// with a `buy` still allowed or, having bought, only `act`; or discard a season card for
/// `diversity` in a row.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = SeasonsOfRicePhase)]
pub(super) enum Phase {
    Opening,
    Buy,
    Act,
    Diversity,
    Over,
}

/// A number of cards for each deck.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = SeasonsOfRiceDeckCounts)]
pub(super) struct DeckCounts {
    pub(super) rice: u8,
    pub(super) spring: u8,
    pub(super) summer: u8,
    pub(super) autumn: u8,
}

/// What one seat owns.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = SeasonsOfRiceFarmer)]
pub(super) struct FarmerView {
    /// The number of cards in the hand.
    pub(super) hand_size: u8,
    pub(super) hand_counts: DeckCounts,
    /// Shown to its owner only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) hand: Option<Vec<AnyCard>>,
    /// Rows 0, 1 and 2 of the farm.
    pub(super) rows: Vec<RowView>,
    /// The cards played in this season, oldest first.
    pub(super) played: Vec<PlayedCard>,
    /// How many more cards the seat may play in this season.
    pub(super) plays_left: u8,
    /// The pass tokens taken in this season.
    pub(super) pass_tokens: u8,
    /// Whether the seat must pass its next turn.
    pub(super) blocked: bool,
    /// The seasons scored so far.
    pub(super) past_seasons: Vec<SeasonScore>,
    /// The season in play as it would be scored now; absent once the game is over.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub(super) this_season: Option<SeasonScore>,
    /// The sum of the values planted, which breaks a tie.
    pub(super) farm_value: i32,
    /// What the seat would score if the game ended now.
    pub(super) score: i32,
}

/// One row of a farm.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = SeasonsOfRiceRow)]
pub(super) struct RowView {
    /// Up to 3 cards, in their places.
    pub(super) cards: Vec<Rice>,
    /// What the row scores in this season.
    pub(super) score: i32,
}

/// A season card that lies face up before a seat.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = SeasonsOfRicePlayedCard)]
pub(super) struct PlayedCard {
    pub(super) card: SeasonCard,
    /// What it scores on the farm as it is now.
    pub(super) bonus: i32,
}

impl View {
    pub(super) fn new(game: &SeasonsOfRice, viewer: Viewer) -> Self {
        let seats = Seat::all(game.players).map(|seat| FarmerView::new(game, seat, viewer));
        Self {
            phase: game.phase,
            season: game.season,
            turn: game.turn,
            passes: game.passes,
            deck_sizes: DeckCounts::new(|deck| game.decks.size(deck)),
            market: game.market.to_vec(),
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

impl DeckCounts {
    fn new(count: impl Fn(Deck) -> u8) -> Self {
        Self {
            rice: count(Deck::Rice),
            spring: count(Deck::Spring),
            summer: count(Deck::Summer),
            autumn: count(Deck::Autumn),
        }
    }
}

impl FarmerView {
    fn new(game: &SeasonsOfRice, seat: Seat, viewer: Viewer) -> Self {
        let farmer = &game.farmers[seat];
        let (hand, farm) = (&farmer.hand, &farmer.farm);
        let rows = farm.rows();
        let played = farmer.played.iter();
        Self {
            hand_size: hand.size(),
            hand_counts: DeckCounts::new(|deck| hand.count(deck)),
            hand: viewer.sees(seat).then(|| hand.cards().collect()),
            rows: rows
                .map(|row| RowView { cards: row.cards().to_vec(), score: row.score(game.season) })
                .collect(),
            played: played.map(|&card| PlayedCard { card, bonus: farm.bonus(card) }).collect(),
            plays_left: farmer.plays_left(),
            pass_tokens: farmer.pass_tokens,
            blocked: farmer.blocked,
            past_seasons: farmer.scored.to_vec(),
            this_season: game.running_score(seat),
            farm_value: farm.value(),
            score: game.score(seat),
        }
    }
}
