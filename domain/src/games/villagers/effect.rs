//! What a move caused.

use std::fmt;

use serde::Serialize;
use utoipa::ToSchema;

use super::round::{ENOUGH_BUILDINGS, ENOUGH_PERSONS, Ending, LAST_ROUND};
use super::view::Amount;
use super::village::MAX_LABOR;
use super::{Building, Good, HandCard, Person, VillageCard};
use crate::game::{Kind, Listing, Seat, Viewer};

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[serde(tag = "type")]
pub enum Effect {
    /// A seat chose its plan.
    #[serde(rename = "villagers.planned")]
    Planned {
        seat: Seat,
        /// Shown to that seat only.
        #[serde(skip_serializing_if = "Option::is_none")]
        card: Option<HandCard>,
    },
    /// A seat showed its plan and paid `labor`. A person joined its village; a good stayed in hand.
    #[serde(rename = "villagers.plan_revealed")]
    PlanRevealed { seat: Seat, card: HandCard, labor: u8 },
    /// The ability of `source` gave a seat `count` claims.
    #[serde(rename = "villagers.claimed")]
    Claimed {
        seat: Seat,
        source: VillageCard,
        /// Absent if the claims are on any good.
        #[serde(skip_serializing_if = "Option::is_none")]
        good: Option<Good>,
        count: u8,
    },
    /// The ability of `source` gave a seat `labor`.
    #[serde(rename = "villagers.labor_gained")]
    LaborGained {
        seat: Seat,
        source: VillageCard,
        labor: u8,
        /// How much more it would have given, but for the limit of 6.
        lost: u8,
    },
    /// The ability of `source` earned a seat `points`.
    #[serde(rename = "villagers.points_earned")]
    PointsEarned { seat: Seat, source: VillageCard, points: u8 },
    /// A seat's turn began, with `labor` to spend.
    #[serde(rename = "villagers.turn_started")]
    TurnStarted { seat: Seat, labor: u8 },
    /// A seat paid `labor` for a person in the market.
    #[serde(rename = "villagers.hired")]
    Hired { seat: Seat, person: Person, labor: u8 },
    /// The top card of the deck joined the market.
    #[serde(rename = "villagers.market_refilled")]
    MarketRefilled { person: Person },
    /// A seat raised a building.
    #[serde(rename = "villagers.built")]
    Built {
        seat: Seat,
        building: Building,
        /// What went from its hand to the stockpile.
        goods: Vec<Amount>,
        /// What it paid for the goods that it lacked.
        labor: u8,
    },
    /// A seat took a good as its action.
    #[serde(rename = "villagers.took")]
    Took { seat: Seat, good: Good },
    /// A seat used a claim to take a good.
    #[serde(rename = "villagers.collected")]
    Collected { seat: Seat, good: Good },
    /// A seat flipped a person to use its ability.
    #[serde(rename = "villagers.flipped")]
    Flipped { seat: Seat, person: Person },
    /// A seat returned a good to the stockpile, or put a person at the bottom of the deck.
    #[serde(rename = "villagers.discarded")]
    Discarded {
        seat: Seat,
        /// A good is shown to all, and a person to that seat only.
        #[serde(skip_serializing_if = "Option::is_none")]
        card: Option<HandCard>,
    },
    /// A seat ended its turn.
    #[serde(rename = "villagers.turn_ended")]
    TurnEnded {
        seat: Seat,
        /// The number of claims that it left unused.
        claims_lost: u8,
    },
    /// A seat drew from the deck.
    #[serde(rename = "villagers.drew")]
    Drew {
        seat: Seat,
        count: u8,
        /// Shown to that seat only, in catalogue order.
        #[serde(skip_serializing_if = "Option::is_none")]
        persons: Option<Vec<Person>>,
    },
    /// The deck became empty, which makes this round the last.
    #[serde(rename = "villagers.deck_ran_out")]
    DeckRanOut {},
    /// A new round began, and every seat's labor was set to `labor`.
    #[serde(rename = "villagers.round_started")]
    RoundStarted { round: u8, labor: u8 },
    /// The last round is over.
    #[serde(rename = "villagers.game_ended")]
    GameEnded { reason: Ending },
}

impl Effect {
    pub(super) fn redact(&mut self, viewer: Viewer) {
        match self {
            Self::Planned { seat, card }
            | Self::Discarded { seat, card: card @ Some(HandCard::Person(_)) }
                if !viewer.sees(*seat) =>
            {
                *card = None;
            }
            Self::Drew { seat, persons, .. } if !viewer.sees(*seat) => *persons = None,
            _ => {}
        }
    }
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Planned { seat, card: None } => write!(f, "Seat {seat} plans a card."),
            Self::Planned { seat, card: Some(card) } => {
                write!(f, "Seat {seat} plans {}.", phrase(card))
            }
            Self::PlanRevealed { seat, card: HandCard::Person(person), labor } => {
                write!(f, "Seat {seat} reveals {}, who joins for {labor} labor.", a(person))
            }
            Self::PlanRevealed { seat, card: HandCard::Good(good), .. } => {
                write!(f, "Seat {seat} reveals {good}, and keeps it at no cost.")
            }
            Self::Claimed { seat, source, good: Some(good), count } => {
                write!(f, "Seat {seat}'s {source} claims {count} {good}.")
            }
            Self::Claimed { seat, source, good: None, count } => {
                write!(f, "Seat {seat}'s {source} claims any {}.", pluralized(count, "good"))
            }
            Self::LaborGained { seat, source, labor, lost: 0 } => {
                write!(f, "Seat {seat}'s {source} gives {labor} labor.")
            }
            Self::LaborGained { seat, source, labor, .. } => {
                write!(
                    f,
                    "Seat {seat}'s {source} gives {labor} labor, as {MAX_LABOR} is the limit."
                )
            }
            Self::PointsEarned { seat, source, points } => {
                write!(f, "Seat {seat}'s {source} earns {}.", pluralized(points, "point"))
            }
            Self::TurnStarted { seat, labor } => {
                write!(f, "Seat {seat} starts its turn with {labor} labor.")
            }
            Self::Hired { seat, person, labor } => {
                write!(f, "Seat {seat} hires {} for {labor} labor.", a(person))
            }
            Self::MarketRefilled { person } => {
                write!(f, "The market is refilled with {}.", a(person))
            }
            Self::Built { seat, building, ref goods, labor } => {
                let goods = goods.iter().map(|Amount { good, count }| format!("{count} {good}"));
                let paid: Vec<_> =
                    goods.chain((labor > 0).then(|| format!("{labor} labor"))).collect();
                write!(f, "Seat {seat} builds {} for {}.", a(building), Listing(&paid))
            }
            Self::Took { seat, good } => write!(f, "Seat {seat} takes {good} from the stockpile."),
            Self::Collected { seat, good } => write!(f, "Seat {seat} collects {good}."),
            Self::Flipped { seat, person } => write!(f, "Seat {seat} flips {}.", a(person)),
            Self::Discarded { seat, card: None } => write!(f, "Seat {seat} discards a person."),
            Self::Discarded { seat, card: Some(card) } => {
                write!(f, "Seat {seat} discards {}.", phrase(card))
            }
            Self::TurnEnded { seat, claims_lost: 0 } => write!(f, "Seat {seat} ends its turn."),
            Self::TurnEnded { seat, claims_lost } => {
                write!(
                    f,
                    "Seat {seat} ends its turn and loses {}.",
                    pluralized(claims_lost, "claim")
                )
            }
            Self::Drew { seat, persons: Some(ref persons), .. } => {
                let persons: Vec<_> = persons.iter().copied().map(a).collect();
                write!(f, "Seat {seat} draws {}.", Listing(&persons))
            }
            Self::Drew { seat, count, persons: None } => {
                write!(f, "Seat {seat} draws {}.", pluralized(count, "card"))
            }
            Self::DeckRanOut {} => f.write_str("The deck runs out, so this round is the last."),
            Self::RoundStarted { round, labor } => {
                write!(f, "Round {round} starts, with {labor} labor for every seat.")
            }
            Self::GameEnded { reason } => write!(f, "The game is over: {reason}."),
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Deck => f.write_str("the deck has run out"),
            Self::Buildings => write!(f, "a village has {ENOUGH_BUILDINGS} buildings"),
            Self::Persons => write!(f, "a village has {ENOUGH_PERSONS} or more persons"),
            Self::Rounds => write!(f, "all {LAST_ROUND} rounds have been played"),
        }
    }
}

/// "a farmer" or "an inn".
pub(super) fn a(kind: impl Kind + fmt::Display) -> String {
    let article = if kind.id().starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" };
    format!("{article} {kind}")
}

/// "a farmer" or "wood".
pub(super) fn phrase(card: HandCard) -> String {
    match card {
        HandCard::Person(person) => a(person),
        HandCard::Good(good) => good.to_string(),
    }
}

/// "1 point" or "2 points".
pub(super) fn pluralized(count: u8, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
