//! Who sees what.

use serde::Serialize;
use utoipa::ToSchema;

use super::{Building, Good, HandCard, Person, Stage, Village, Villagers};
use crate::game::{self, Game, Kind, Seat, Viewer};

/// A Villagers table.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct View {
    /// Counted from 1, and never past 15.
    round: u8,
    phase: Phase,
    /// Whose turn it is; absent in planning and once the game is over.
    #[serde(skip_serializing_if = "Option::is_none")]
    turn: Option<Seat>,
    /// Whether the turn in progress has had its one action: a hire, a build or a take.
    acted: bool,
    /// Whether the game is already certain to end with this round.
    last_round: bool,
    /// The number of persons in the deck.
    deck_size: u8,
    /// The face-up persons, oldest first.
    market: Vec<Person>,
    stockpile: StockpileView,
    /// What each seat owns.
    seats: Vec<VillageView>,
}

/// Where a round stands: all seats `plan` at once, and then each has a `turn`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = VillagersPhase)]
enum Phase {
    Plan,
    Turn,
    Over,
}

/// What lies open for anyone to take or build. Every kind is listed, even if none is left.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[schema(as = VillagersStockpile)]
struct StockpileView {
    goods: Vec<Amount>,
    buildings: Vec<BuildingStock>,
}

/// So many of one good.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[schema(as = VillagersAmount)]
pub struct Amount {
    pub(super) good: Good,
    pub(super) count: u8,
}

/// The copies of one building that are still to be built.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[schema(as = VillagersBuildingStock)]
struct BuildingStock {
    building: Building,
    count: u8,
}

/// What one seat owns.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[schema(as = VillagersVillage)]
struct VillageView {
    /// The number of cards in the hand, persons and goods together.
    hand_size: u8,
    /// The whole hand, with any plan not yet revealed. Shown to its owner only.
    #[serde(skip_serializing_if = "Option::is_none")]
    hand: Option<Vec<HandCard>>,
    /// The goods in the hand, which everyone sees.
    goods: Vec<Good>,
    /// Whether the seat has planned this round.
    planned: bool,
    /// This round's plan. Shown to its owner only, until every seat has planned.
    #[serde(skip_serializing_if = "Option::is_none")]
    plan: Option<HandCard>,
    /// The labor left this round.
    labor: u8,
    /// One entry for each claim on a particular good.
    claims: Vec<Good>,
    /// The number of claims on any good.
    any_claims: u8,
    /// The persons in the village.
    persons: Vec<Resident>,
    /// The buildings in the village.
    buildings: Vec<Building>,
    /// The points that abilities have earned so far.
    earned: u8,
    /// What the seat would score if the game ended now.
    score: i32,
}

/// A person in a village.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[schema(as = VillagersResident)]
struct Resident {
    person: Person,
    /// Whether it has a `once` ability and has used it.
    flipped: bool,
}

impl View {
    pub(super) fn new(game: &Villagers, viewer: Viewer) -> Self {
        let (phase, turn) = match game.stage {
            Stage::Planning { .. } => (Phase::Plan, None),
            Stage::Turn { seat, .. } => (Phase::Turn, Some(seat)),
            Stage::Over => (Phase::Over, None),
        };
        let stock = &game.stockpile;
        let stockpile = StockpileView {
            goods: Good::all().map(|good| Amount { good, count: stock.goods[good] }).collect(),
            buildings: Building::all()
                .map(|building| BuildingStock { building, count: stock.buildings[building] })
                .collect(),
        };
        Self {
            round: game.round,
            phase,
            turn,
            acted: game.has_acted(),
            last_round: game.ending().is_some(),
            deck_size: game.deck.size(),
            market: game.market.to_vec(),
            stockpile,
            seats: game.seats().map(|seat| VillageView::new(game, seat, viewer)).collect(),
        }
    }

    pub(super) fn tell_deal(&self) -> String {
        game::tell_deal(&self.market, self.seats.iter().map(|seat| seat.hand.as_deref()))
    }
}

impl VillageView {
    fn new(game: &Villagers, seat: Seat, viewer: Viewer) -> Self {
        let village = &game.villages[seat];
        Self {
            hand_size: village.hand.size(),
            hand: viewer.sees(seat).then(|| village.hand.cards().collect()),
            goods: village.hand.goods.pieces().collect(),
            planned: village.plan.is_some(),
            plan: village.plan.filter(|_| viewer.sees(seat) || !game.is_planning()),
            labor: village.labor,
            claims: village.claims.named.pieces().collect(),
            any_claims: village.claims.any,
            persons: residents(village).collect(),
            buildings: village.buildings.pieces().collect(),
            earned: village.earned,
            score: game.score(seat),
        }
    }
}

fn residents(village: &Village) -> impl Iterator<Item = Resident> {
    village.persons.iter().flat_map(move |(person, copies)| {
        let flipped = move |copy| person.can_flip() && copy >= village.ready[person];
        (0..copies).map(move |copy| Resident { person, flipped: flipped(copy) })
    })
}
