//! A whole table from one view of it.

use super::cards::{ALL_PERSONS, PERSON_CARDS};
use super::view::{Phase, VillageView};
use super::village::{Claims, MAX_LABOR};
use super::{
    Buildings, Effect, Goods, HandCard, Options, Person, Stage, Stockpile, View, Village,
    VillageCard, Villagers, hut,
};
use crate::game::{Edition, Imagine, PerSeat, Pile, Seat, Setup, Silent};

impl Imagine for Villagers {
    fn lay_out(Setup { players, rules_version, .. }: Setup<Options>, view: &View) -> Self {
        let seats = || Seat::all(players).zip(&view.seats);
        let mut unseen = ALL_PERSONS;
        unseen.remove_each(view.market.iter().copied());
        let mut villages = PerSeat::<Village>::default();
        for (seat, seen) in seats() {
            let hut = hut::points(Edition::numbered(rules_version), players, seat);
            let village = Village { hut, ..seen.village(seat) };
            unseen.remove_each(village.hand.persons.pieces().chain(village.persons.pieces()));
            villages[seat] = village;
        }

        let mut deck: Pile<Person, PERSON_CARDS> = unseen.pieces().collect();
        for (seat, seen) in seats().filter(|(_, seen)| seen.hand.is_none()) {
            let Village { hand, plan, .. } = &mut villages[seat];
            let persons = seen.hand_size.saturating_sub(hand.goods.total());
            hand.persons = (0..persons).map_while(|_| deck.draw()).collect();
            if seen.planned && plan.is_none() {
                *plan = hand.cards().next();
            }
        }

        let mut stockpile = Stockpile { goods: Goods::default(), buildings: Buildings::default() };
        for stock in &view.stockpile.goods {
            stockpile.goods.add(stock.good, stock.count);
        }
        for stock in &view.stockpile.buildings {
            stockpile.buildings.add(stock.building, stock.count);
        }
        let stage = match (view.phase, view.turn) {
            (Phase::Plan, _) => {
                let waiting = seats().filter(|(_, seen)| !seen.planned);
                Stage::Planning { waiting: waiting.map(|(seat, _)| seat).collect() }
            }
            (Phase::Turn, Some(seat)) => Stage::Turn { seat, acted: view.acted },
            (Phase::Turn | Phase::Over, _) => Stage::Over,
        };
        let market = view.market.iter().copied().collect();
        let View { round, deck_ran_out, .. } = *view;
        Self { players, round, stage, deck, deck_ran_out, market, stockpile, villages }
    }

    fn is_news(_: &View, effect: &Effect, viewer: Seat) -> bool {
        match *effect {
            Effect::MarketRefilled { .. } => true,
            Effect::Drew { seat, .. } => seat == viewer,
            Effect::PlanRevealed { seat, .. } => seat != viewer,
            _ => false,
        }
    }
}

impl VillageView {
    /// The village, with no persons in its hand if that is hidden.
    pub(super) fn village(&self, seat: Seat) -> Village {
        let mut village = Village::default();
        let persons = self.persons.iter().map(|it| VillageCard::Person(it.person));
        for card in persons.chain(self.buildings.iter().copied().map(VillageCard::Building)) {
            village.admit(seat, card, &mut Silent);
        }
        village.ready.remove_each(self.persons.iter().filter(|it| it.flipped).map(|it| it.person));
        village.hand.goods = self.goods.iter().copied().collect();
        for &card in self.hand.iter().flatten() {
            if let HandCard::Person(person) = card {
                village.hand.persons.add(person, 1);
            }
        }
        Village {
            plan: self.plan,
            labor: self.labor.min(MAX_LABOR),
            claims: Claims { named: self.claims.iter().copied().collect(), any: self.any_claims },
            earned: self.earned,
            ..village
        }
    }
}
