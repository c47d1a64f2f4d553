//! What each move of a turn does.

use std::mem;

use super::view::Amount;
use super::{Building, Effect, Good, HandCard, Person, Stage, VillageCard, Villagers};
use crate::game::{Effects, Kind, Seat};

impl Villagers {
    /// V9.
    pub(super) fn hire(&mut self, seat: Seat, person: Person, effects: &mut impl Effects<Effect>) {
        self.stage = Stage::Turn { seat, acted: true };
        let village = &mut self.villages[seat];
        let labor = village.wage(person);
        village.pay(labor);
        effects.tell(|| Effect::Hired { seat, person, labor });
        village.admit(seat, VillageCard::Person(person), effects);
        self.replace_in_market(person, effects);
    }

    /// V12.
    pub(super) fn build(
        &mut self,
        seat: Seat,
        building: Building,
        effects: &mut impl Effects<Effect>,
    ) {
        self.stage = Stage::Turn { seat, acted: true };
        let village = &mut self.villages[seat];
        let price = village.price(building);
        for good in Good::all() {
            self.stockpile.goods.add(good, village.hand.goods.remove(good, price.spent[good]));
        }
        let labor = price.labor();
        village.pay(labor);
        self.stockpile.buildings.remove(building, 1);
        effects.tell(|| {
            let goods = price.spent.iter().map(|(good, count)| Amount { good, count }).collect();
            Effect::Built { seat, building, goods, labor }
        });
        village.admit(seat, VillageCard::Building(building), effects);
    }

    /// V10.
    pub(super) fn take(&mut self, seat: Seat, good: Good, effects: &mut impl Effects<Effect>) {
        self.stage = Stage::Turn { seat, acted: true };
        self.hand_out(seat, good);
        effects.tell(|| Effect::Took { seat, good });
    }

    /// V11.
    pub(super) fn collect(&mut self, seat: Seat, good: Good, effects: &mut impl Effects<Effect>) {
        self.villages[seat].claims.spend(good);
        self.hand_out(seat, good);
        effects.tell(|| Effect::Collected { seat, good });
    }

    fn hand_out(&mut self, seat: Seat, good: Good) {
        self.villages[seat].hand.goods.add(good, self.stockpile.goods.remove(good, 1));
    }

    /// V13.
    pub(super) fn discard(
        &mut self,
        seat: Seat,
        card: HandCard,
        effects: &mut impl Effects<Effect>,
    ) {
        let hand = &mut self.villages[seat].hand;
        match card {
            HandCard::Person(person) => {
                hand.persons.remove(person, 1);
                self.deck.push(person);
            }
            HandCard::Good(good) => self.stockpile.goods.add(good, hand.goods.remove(good, 1)),
        }
        effects.tell(|| Effect::Discarded { seat, card: Some(card) });
    }

    /// V8, V11.
    pub(super) fn end_turn(&mut self, seat: Seat, effects: &mut impl Effects<Effect>) {
        let claims_lost = mem::take(&mut self.villages[seat].claims).total();
        effects.tell(|| Effect::TurnEnded { seat, claims_lost });
        self.pass_on(seat, effects);
    }
}
