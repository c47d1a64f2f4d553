//! What one player owns, how its abilities fire, and what it scores.

use std::cmp::Ordering;

use super::Effect;
use super::ability::{Ability, Bonus, Reward, Trigger};
use super::cards::{Buildings, Good, Goods, Person, Persons, VillageCard};
use super::hand::{Hand, HandCard};
use super::price::Discounts;
use crate::game::{Effects, Seat, sieve};

/// Labor beyond this is lost (V2).
pub(super) const MAX_LABOR: u8 = 6;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Village {
    pub(super) hand: Hand,
    /// This round's plan, which is secret until every seat has one (V3).
    pub(super) plan: Option<HandCard>,
    pub(super) labor: u8,
    pub(super) claims: Claims,
    /// Flipped or not.
    pub(super) persons: Persons,
    /// Those of `persons` that have yet to use a `once` ability.
    pub(super) ready: Persons,
    pub(super) buildings: Buildings,
    pub(super) discounts: Discounts,
    /// The points that abilities have earned during play.
    pub(super) earned: u8,
    /// What its hut scores at the end, if huts score (V16).
    pub(super) hut: Option<u8>,
}

/// The goods that a village may collect this round (V11).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Claims {
    pub(super) named: Goods,
    pub(super) any: u8,
}

impl Claims {
    pub(super) fn total(self) -> u8 {
        self.named.total().saturating_add(self.any)
    }

    pub(super) fn cover(self, good: Good) -> bool {
        self.named[good] > 0 || self.any > 0
    }

    /// A claim on the very good is used first.
    pub(super) fn spend(&mut self, good: Good) {
        if self.named.remove(good, 1) == 0 {
            self.any = self.any.saturating_sub(1);
        }
    }
}

impl Village {
    /// Each kind of card in the village, with its number of copies.
    fn cards(&self) -> impl Iterator<Item = (VillageCard, u8)> + use<> {
        let Self { persons, buildings, .. } = *self;
        let with_person = move |it| (VillageCard::Person(it), persons[it]);
        let with_building = move |it| (VillageCard::Building(it), buildings[it]);
        let buildings = sieve(move |it| buildings[it] > 0).map(with_building);
        sieve(move |it| persons[it] > 0).map(with_person).chain(buildings)
    }

    pub(super) fn pay(&mut self, labor: u8) {
        self.labor = self.labor.saturating_sub(labor);
    }

    /// V6.
    pub(super) fn admit(
        &mut self,
        seat: Seat,
        card: VillageCard,
        effects: &mut impl Effects<Effect>,
    ) {
        match card {
            VillageCard::Person(person) => {
                self.persons.add(person, 1);
                self.ready.add(person, person.can_flip().into());
            }
            VillageCard::Building(building) => self.buildings.add(building, 1),
        }
        match card.ability() {
            Ability::Fires(Trigger::Join, reward) => self.receive(seat, card, reward, effects),
            Ability::Permanent(discount) => self.discounts.add(discount),
            Ability::Fires(..) | Ability::End(_) | Ability::Plain => {}
        }
    }

    /// V4.
    pub(super) fn reveal(
        &mut self,
        seat: Seat,
        card: HandCard,
        effects: &mut impl Effects<Effect>,
    ) {
        let labor = card.cost();
        self.pay(labor);
        effects.tell(|| Effect::PlanRevealed { seat, card, labor });
        if let HandCard::Person(person) = card {
            self.hand.persons.remove(person, 1);
            self.admit(seat, VillageCard::Person(person), effects);
        }
    }

    /// V5. `cost` compares this seat's plan with the next seat's.
    pub(super) fn wake(&mut self, seat: Seat, cost: Ordering, effects: &mut impl Effects<Effect>) {
        let has_come = |trigger| match trigger {
            Trigger::Round => true,
            Trigger::Cheaper => cost.is_lt(),
            Trigger::Dearer => cost.is_gt(),
            Trigger::Join | Trigger::Once => false,
        };
        self.cards().for_each(|(card, copies)| {
            if let Ability::Fires(trigger, reward) = card.ability()
                && has_come(trigger)
            {
                (0..copies).for_each(|_| self.receive(seat, card, reward, effects));
            }
        });
    }

    /// V7.
    pub(super) fn flip(&mut self, seat: Seat, person: Person, effects: &mut impl Effects<Effect>) {
        self.ready.remove(person, 1);
        effects.tell(|| Effect::Flipped { seat, person });
        if let Ability::Fires(Trigger::Once, reward) = person.face().ability {
            self.receive(seat, VillageCard::Person(person), reward, effects);
        }
    }

    fn receive(
        &mut self,
        seat: Seat,
        source: VillageCard,
        reward: Reward,
        effects: &mut impl Effects<Effect>,
    ) {
        match reward {
            Reward::Claim(count, good) => {
                self.claims.named.add(good, count);
                effects.tell(|| Effect::Claimed { seat, source, good: Some(good), count });
            }
            Reward::ClaimAny(count) => {
                self.claims.any = self.claims.any.saturating_add(count);
                effects.tell(|| Effect::Claimed { seat, source, good: None, count });
            }
            Reward::Labor(offered) => {
                let labor = offered.min(MAX_LABOR - self.labor);
                self.labor += labor;
                effects.tell(|| Effect::LaborGained { seat, source, labor, lost: offered - labor });
            }
            Reward::Points(points) => {
                self.earned = self.earned.saturating_add(points);
                effects.tell(|| Effect::PointsEarned { seat, source, points });
            }
        }
    }

    /// What one copy of an `end` ability scores.
    pub(super) fn bonus(&self, bonus: Bonus) -> u8 {
        match bonus {
            Bonus::GoodsInHand => self.hand.goods.total(),
            Bonus::BuildingsRaised => self.buildings.total(),
            Bonus::PairsOfPersons => self.persons.total() / 2,
        }
    }

    /// V16: the points from persons, buildings, abilities during play, `end` abilities and the hut.
    pub(super) fn points(&self) -> impl Iterator<Item = i32> {
        let (mut persons, mut buildings, mut bonuses) = (0, 0, 0);
        self.cards().for_each(|(card, copies)| {
            let for_all_copies = |points: u8| i32::from(copies) * i32::from(points);
            match card {
                VillageCard::Person(_) => persons += for_all_copies(card.points()),
                VillageCard::Building(_) => buildings += for_all_copies(card.points()),
            }
            if let Ability::End(bonus) = card.ability() {
                bonuses += for_all_copies(self.bonus(bonus));
            }
        });
        [persons, buildings, self.earned.into(), bonuses].into_iter().chain(self.hut.map(i32::from))
    }
}
