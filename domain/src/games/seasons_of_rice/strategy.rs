//! Rules of thumb for bots: buy what pays, play a card once its draw fits the hand, plant the best
//! rice together, and pass last.

use super::cards::{Ability, Face};
use super::farm::{Farm, Feature};
use super::farmer::Farmer;
use super::taste::{SeasonTaste, Taste};
use super::{AnyCard, Deck, Move, Rice, RowNumber, Season, SeasonCard, SeasonsOfRice};
use crate::game::{Kind, Seat};
use crate::strategy::Strategy;

/// A good buy comes before all else, as it does not use up the turn.
const BUYING: i32 = 1_000;
/// Almost any action is better than a pass, whose appeal is 0.
const ACTING: i32 = 100;
/// A card is best played before planting: its draw widens the choice, and no mixed row can take it.
const PLAYING: i32 = ACTING + 60;

impl Strategy for SeasonsOfRice {
    const THINKING: u32 = 70_000;
    const CANDIDATES: usize = 8;
    const WINNING: i32 = 6_000;

    fn appeal(&self, seat: Seat, play: Move) -> i32 {
        self.outlook(seat, &Taste::PLAIN).appeal(play)
    }

    fn keen_appeal(&self, seat: Seat, play: Move) -> i32 {
        self.outlook(seat, &Taste::KEEN).appeal(play)
    }

    /// One empty row is as good as another.
    fn is_redundant(&self, seat: Seat, play: Move) -> bool {
        let (Move::Plant { row, .. } | Move::PlayPlant { row, .. }) = play else { return false };
        let is_empty = |&row: &RowNumber| self.farmers[seat].farm[row].cards().is_empty();
        is_empty(&row) && RowNumber::ALL.into_iter().find(is_empty) != Some(row)
    }
}

impl SeasonsOfRice {
    fn outlook<'a>(&'a self, seat: Seat, taste: &'a Taste) -> Outlook<'a> {
        Outlook { farmer: &self.farmers[seat], season: self.season, taste }
    }
}

/// One player's rough reckoning, in points.
struct Outlook<'a> {
    farmer: &'a Farmer,
    season: Season,
    taste: &'a Taste,
}

impl Outlook<'_> {
    fn appeal(&self, play: Move) -> i32 {
        match play {
            Move::Discard { card } => -self.worth(card),
            Move::Buy { card, rice } => match self.card_worth(card) - self.rice_worth(rice) {
                profit if profit > self.now().least_profit && self.has_a_play_to_spare() => {
                    BUYING + profit
                }
                _ => -1,
            },
            Move::Plant { rice, row } => {
                let is_last = self.farmer.hand.count(Deck::Rice) == 1;
                let last = if is_last { self.now().planting_the_last } else { 0 };
                ACTING + last + self.planting(rice, row, None)
            }
            Move::Play { card } | Move::PlayBlock { card, .. } => self.playing(card, 1),
            Move::PlayPlant { card, rice, row } => {
                self.playing(card, 2) + self.planting(rice, row, Some(card))
            }
            Move::PlayImprove { card, rice, row, replace } => {
                let mut farm = self.farmer.farm;
                farm[row].replace(replace, rice);
                self.playing(card, 1) + self.gain(&farm, row, Some(card))
            }
            Move::Pass {} => 0,
        }
    }

    fn now(&self) -> &SeasonTaste {
        &self.taste.seasons[self.season.index()]
    }

    fn worth(&self, card: AnyCard) -> i32 {
        match card.face() {
            Face::Rice(rice) => self.rice_worth(rice),
            Face::Season(card) => self.card_worth(card),
        }
    }

    fn rice_worth(&self, rice: Rice) -> i32 {
        self.if_there_is_room(self.now().rice + self.now().rice_value * i32::from(rice.value()))
    }

    fn if_there_is_room(&self, worth: i32) -> i32 {
        if self.farmer.farm.is_full() { 0 } else { worth }
    }

    fn card_worth(&self, card: SeasonCard) -> i32 {
        let design = card.design();
        if design.season < self.season {
            return 0;
        }
        let ability = match design.ability {
            Ability::Bonus(points, feature) => i32::from(points) * self.expected(feature),
            Ability::Improve => self.taste.improving,
            Ability::Nothing | Ability::Plant | Ability::Block => 1,
        };
        let then = &self.taste.seasons[design.season.index()];
        let wait = if design.season > self.season { self.taste.waiting } else { 0 };
        ability + wait + then.card + self.if_there_is_room(i32::from(design.draws) * then.draw)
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
        (PLAYING - self.taste.lost_draw * i32::from(lost)).max(ACTING)
    }

    fn planting(&self, rice: Rice, row: RowNumber, played: Option<SeasonCard>) -> i32 {
        let mut farm = self.farmer.farm;
        farm[row].plant(rice);
        let low = if rice.is_low() { self.now().planting_low } else { 0 };
        let beside = i32::try_from(self.farmer.farm[row].cards().len()).unwrap_or_default();
        self.gain(&farm, row, played) + low + self.now().planting_beside * beside
    }

    /// What changing one row to make `farm` scores, less the discard that it may cost (R12).
    fn gain(&self, farm: &Farm, row: RowNumber, played: Option<SeasonCard>) -> i32 {
        let now = self.farmer;
        let rows = farm[row].score(self.season) - now.farm[row].score(self.season);
        let bonuses: i32 = now.played.iter().map(|&it| farm.bonus(it) - now.farm.bonus(it)).sum();
        let at_risk = now.hand.season_cards().filter(|&card| Some(card) != played);
        let discard = farm[row].is_mixed().then(|| at_risk.map(|it| self.card_worth(it)).min());
        let mixes = farm[row].is_mixed() && !now.farm[row].is_mixed();
        let mixing = if mixes { self.now().mixing } else { 0 };
        rows + bonuses + mixing - discard.flatten().unwrap_or_default()
    }
}
