//! Who sees what.

use std::ops::Not;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Building, Good, HandCard, Person, Stage, Village, Villagers};
use crate::game::{self, Game, Kind, Seat, Viewer};

/// A Villagers table.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct View {
    /// Counted from 1, and never past 15.
    pub(super) round: u8,
    pub(super) phase: Phase,
    /// Whose turn it is; absent in planning and once the game is over.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) turn: Option<Seat>,
    /// Whether the turn in progress has had its one action: a hire, a build or a take.
    pub(super) acted: bool,
    /// Whether the game is already certain to end with this round.
    pub(super) last_round: bool,
    /// The number of persons in the deck.
    pub(super) deck_size: u8,
    /// Whether the deck has been empty, though a discard may have refilled it. Absent if not.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub(super) deck_ran_out: bool,
    /// The face-up persons, oldest first.
    pub(super) market: Vec<Person>,
    pub(super) stockpile: StockpileView,
    /// What each seat owns.
    pub(super) seats: Vec<VillageView>,
}

/// Where a round stands: all seats `plan` at once, and then each has a `turn`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = VillagersPhase)]
pub(super) enum Phase {
    Plan,
    Turn,
    Over,
}

/// What lies open for anyone to take or build. Every kind is listed, even if none is left.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = VillagersStockpile)]
pub(super) struct StockpileView {
    pub(super) goods: Vec<Amount>,
    pub(super) buildings: Vec<BuildingStock>,
}

/// So many of one good.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = VillagersAmount)]
pub struct Amount {
    pub(super) good: Good,
    pub(super) count: u8,
}

/// The copies of one building that are still to be built.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = VillagersBuildingStock)]
pub(super) struct BuildingStock {
    pub(super) building: Building,
    pub(super) count: u8,
}

/// What one seat owns.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = VillagersVillage)]
pub(super) struct VillageView {
    /// The number of cards in the hand, persons and goods together.
    pub(super) hand_size: u8,
    /// The whole hand, with any plan not yet revealed. Shown to its owner only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) hand: Option<Vec<HandCard>>,
    /// The goods in the hand, which everyone sees.
    pub(super) goods: Vec<Good>,
    /// Whether the seat has planned this round.
    pub(super) planned: bool,
    /// This round's plan. Shown to its owner only, until every seat has planned.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) plan: Option<HandCard>,
    /// The labor left this round.
    pub(super) labor: u8,
    /// One entry for each claim on a particular good.
    pub(super) claims: Vec<Good>,
    /// The number of claims on any good.
    pub(super) any_claims: u8,
    /// The persons in the village.
    pub(super) persons: Vec<Resident>,
    /// The buildings in the village.
    pub(super) buildings: Vec<Building>,
    /// The points that abilities have earned so far.
    pub(super) earned: u8,
    /// What the seat would score if the game ended now.
    pub(super) score: i32,
}

/// A person in a village.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = VillagersResident)]
pub(super) struct Resident {
    pub(super) person: Person,
    /// Whether it has a `once` ability and has used it.
    pub(super) flipped: bool,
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
            deck_ran_out: game.deck_ran_out,
            market: game.market.to_vec(),
            stockpile,
            seats: game.seats().map(|seat| VillageView::new(game, seat, viewer)).collect(),
        }
    }

    pub(super) fn tell_deal(&self) -> String {
        game::tell_deal(&self.market, self.seats.iter().map(|seat| seat.hand.as_deref()))
    }

    pub(crate) fn tell_deal_in_persian(&self) -> String {
        game::tell_deal_in_persian(&self.market, self.seats.iter().map(|seat| seat.hand.as_deref()))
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
