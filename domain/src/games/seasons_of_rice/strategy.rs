//! Rules of thumb for bots: buy what pays, play a card once its draw fits the hand, plant the best
//! rice together, and pass last.

use super::cards::{Ability, Face};
use super::farm::{Farm, Feature};
use super::farmer::Farmer;
use super::{AnyCard, Move, Rice, RowNumber, Season, SeasonCard, SeasonsOfRice};
use crate::game::Seat;
use crate::strategy::Strategy;

/// A good buy comes before all else, as it does not use up the turn.
const BUYING: i32 = 1_000;
/// Almost any action is better than a pass, whose appeal is 0.
const ACTING: i32 = 100;
/// A card is best played before planting: its draw widens the choice, and no mixed row can take it.
const PLAYING: i32 = ACTING + 60;
/// What each card counts against a play when the hand has no room to draw it.
const LOST_DRAW: i32 = 50;

impl Strategy for SeasonsOfRice {
    const THINKING: u32 = 45_000;

    fn appeal(&self, seat: Seat, play: Move) -> i32 {
        let outlook = Outlook { farmer: &self.farmers[seat], season: self.season };
        match play {
            Move::Discard { card } => -outlook.worth(card),
            Move::Buy { card, rice } => match outlook.card_worth(card) - outlook.rice_worth(rice) {
                profit if profit > 0 && outlook.has_a_play_to_spare() => BUYING + profit,
                _ => -1,
            },
            Move::Plant { rice, row } => ACTING + outlook.planting(rice, row, None),
            Move::Play { card } | Move::PlayBlock { card, .. } => outlook.playing(card, 1),
            Move::PlayPlant { card, rice, row } => {
                outlook.playing(card, 2) + outlook.planting(rice, row, Some(card))
            }
            Move::PlayImprove { card, rice, row, replace } => {
                let mut farm = outlook.farmer.farm;
                farm[row].replace(replace, rice);
                outlook.playing(card, 1) + outlook.gain(&farm, row, Some(card))
            }
            Move::Pass {} => 0,
        }
    }
}

/// One player's rough reckoning, in points.
struct Outlook<'a> {
    farmer: &'a Farmer,
    season: Season,
}

impl Outlook<'_> {
    fn worth(&self, card: AnyCard) -> i32 {
        match card.face() {
            Face::Rice(rice) => self.rice_worth(rice),
            Face::Season(card) => self.card_worth(card),
        }
    }

    fn rice_worth(&self, rice: Rice) -> i32 {
        self.harvest(rice.value(), self.season)
    }

    /// What rice of this value brings from `season` to the end, if the farm has room for it.
    fn harvest(&self, value: u8, season: Season) -> i32 {
        let value = i32::from(value);
        match season {
            _ if self.farmer.farm.is_full() => 0,
            Season::Spring => 5 * value + 6,
            Season::Summer => 3 * value + 3,
            Season::Autumn => value,
        }
    }

    fn card_worth(&self, card: SeasonCard) -> i32 {
        let design = card.design();
        if design.season < self.season {
            return 0;
        }
        let ability = match design.ability {
            Ability::Bonus(points, feature) => i32::from(points) * self.expected(feature),
            Ability::Improve => 8,
            Ability::Nothing | Ability::Plant | Ability::Block => 1,
        };
        ability + i32::from(design.draws) * self.harvest(3, design.season)
    }

    /// How many of a feature the farm should have once the rice in hand is planted.
    fn expected(&self, feature: Feature) -> i32 {
        let Farmer { farm, hand, .. } = self.farmer;
        if farm.is_full() {
            return farm.count(feature);
        }
        let coming = match feature {
            Feature::RiceCard => hand.rice().map(|_| 1).sum(),
            Feature::LowCard => hand.rice().map(|rice| i32::from(rice.is_low())).sum(),
            Feature::HighCard => hand.rice().map(|rice| i32::from(rice.is_high())).sum(),
            Feature::FullRow | Feature::PureRow => i32::from(hand.rice().next().is_some()),
        };
        farm.count(feature) + coming
    }

    fn has_a_play_to_spare(&self) -> bool {
        self.farmer.hand.count(self.season.into()) < self.farmer.plays_left()
    }

    /// The appeal of playing `card` with a move that takes `spent` cards out of the hand.
    fn playing(&self, card: SeasonCard, spent: u8) -> i32 {
        let lost = card.design().draws.saturating_sub(self.farmer.hand.room() + spent);
        (PLAYING - LOST_DRAW * i32::from(lost)).max(ACTING)
    }

    fn planting(&self, rice: Rice, row: RowNumber, played: Option<SeasonCard>) -> i32 {
        let mut farm = self.farmer.farm;
        farm[row].plant(rice);
        self.gain(&farm, row, played)
    }

    /// What changing one row to make `farm` scores, less the discard that it may cost (R12).
    fn gain(&self, farm: &Farm, row: RowNumber, played: Option<SeasonCard>) -> i32 {
        let now = self.farmer;
        let rows = farm[row].score(self.season) - now.farm[row].score(self.season);
        let bonuses: i32 = now.played.iter().map(|&it| farm.bonus(it) - now.farm.bonus(it)).sum();
        let at_risk = now.hand.season_cards().filter(|&card| Some(card) != played);
        let discard = farm[row].is_mixed().then(|| at_risk.map(|it| self.card_worth(it)).min());
        rows + bonuses - discard.flatten().unwrap_or_default()
    }
}
