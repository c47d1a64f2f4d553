//! Rules of thumb for bots: plan with the coming action in mind, gather what that action needs, and
//! take the card that is worth most. Every worth is in hundredths of a point.

use std::cmp::Ordering;

use super::ability::{Ability, Bonus, Discount, Reward, Trigger};
use super::round::{ENOUGH_BUILDINGS, ENOUGH_PERSONS, LAST_ROUND};
use super::{Building, Good, HandCard, Move, Person, Village, VillageCard, Villagers};
use crate::game::{Kind, Seat, Silent, sieve};
use crate::strategy::Strategy;

const POINT: i32 = 100;
/// A good or a unit of labor, while there is a later round to use it in.
const RESOURCE: i32 = 70;
/// Lifts a move above every action, so that it is made first.
const FIRST: i32 = 100 * POINT;
/// Sinks a move below ending the turn.
const NEVER: i32 = -1;

impl Strategy for Villagers {
    const THINKING: u32 = 18_000;
    const SLOWNESS: usize = 2;

    fn appeal(&self, seat: Seat, play: Move) -> i32 {
        let outlook = || Outlook::new(self, seat);
        let village = &self.villages[seat];
        match play {
            Move::Plan { card } => outlook().plan(card),
            Move::Hire { person } => outlook().worth(VillageCard::Person(person)),
            Move::Build { building } => outlook().build(village, building),
            Move::Take { .. } => RESOURCE,
            Move::Collect { good } if village.claims.named[good] > 0 => 2 * FIRST,
            Move::Collect { good } => FIRST + outlook().collect(good),
            Move::Flip { person } if !self.has_acted() && outlook().should_flip(person) => {
                3 * FIRST
            }
            Move::Discard { card: HandCard::Person(person) } if self.can_collect(village) => {
                FIRST - outlook().profit(person)
            }
            Move::Flip { .. } | Move::Discard { .. } => NEVER,
            Move::EndTurn {} => 0,
        }
    }
}

impl Villagers {
    fn can_collect(&self, village: &Village) -> bool {
        self.stockpile.goods.kinds().any(|good| village.claims.cover(good))
    }

    /// A guess at how many rounds will follow this one.
    fn rounds_ahead(&self) -> u8 {
        let by_village = |village: &Village| {
            let buildings = ENOUGH_BUILDINGS.saturating_sub(village.buildings.total());
            buildings.min(ENOUGH_PERSONS.saturating_sub(village.persons.total()))
        };
        let by_deck = if self.deck_ran_out { 0 } else { self.deck.size() / self.players.max(1) };
        let villages = self.seats().map(|seat| by_village(&self.villages[seat]));
        villages.fold(by_deck.min(LAST_ROUND.saturating_sub(self.round)), u8::min)
    }
}

/// What things are worth to one seat at this point of the game.
struct Outlook<'a> {
    game: &'a Villagers,
    seat: Seat,
    village: &'a Village,
    rounds_ahead: i32,
}

impl<'a> Outlook<'a> {
    fn new(game: &'a Villagers, seat: Seat) -> Self {
        Self { game, seat, village: &game.villages[seat], rounds_ahead: game.rounds_ahead().into() }
    }

    /// Goods or labor that are kept for later.
    fn resources(&self, count: u8) -> i32 {
        if self.rounds_ahead > 0 { RESOURCE * i32::from(count) } else { 0 }
    }

    fn reward(&self, reward: Reward) -> i32 {
        match reward {
            Reward::Claim(count, _) => self.resources(count) * 3 / 4,
            Reward::ClaimAny(count) | Reward::Labor(count) => self.resources(count),
            Reward::Points(points) => POINT * i32::from(points),
        }
    }

    /// A card's points, and all that its ability may yet bring.
    fn worth(&self, card: VillageCard) -> i32 {
        let ahead = self.rounds_ahead;
        let ability = match card.ability() {
            Ability::Plain => 0,
            Ability::Fires(Trigger::Join | Trigger::Once, reward) => self.reward(reward),
            Ability::Fires(Trigger::Round, reward) => ahead * self.reward(reward),
            Ability::Fires(Trigger::Cheaper | Trigger::Dearer, reward) => {
                ahead * self.reward(reward) * 2 / 5
            }
            Ability::Permanent(Discount::Material(_)) => ahead * RESOURCE * 2 / 3,
            Ability::Permanent(Discount::Hiring) => ahead * RESOURCE / 3,
            Ability::End(bonus) => {
                let growth = if bonus == Bonus::GoodsInHand { 0 } else { ahead * POINT * 2 / 3 };
                POINT * i32::from(self.village.bonus(bonus)) + growth
            }
        };
        POINT * i32::from(card.points()) + ability
    }

    /// A person's worth beyond the labor that it costs.
    fn profit(&self, person: Person) -> i32 {
        self.worth(VillageCard::Person(person)) - POINT * i32::from(person.face().cost)
    }

    /// A building's worth beyond the goods that it takes from the hand.
    fn build(&self, village: &Village, building: Building) -> i32 {
        let spent = village.price(building).spent.total();
        self.worth(VillageCard::Building(building)) - self.resources(spent)
    }

    /// The plan itself, and the best action that it leaves labor for.
    fn plan(&self, card: HandCard) -> i32 {
        let mut village = *self.village;
        village.reveal(self.seat, card, &mut Silent);
        village.wake(self.seat, Ordering::Equal, &mut Silent);
        for person in village.ready.pieces() {
            village.flip(self.seat, person, &mut Silent);
        }
        let joins = match card {
            HandCard::Person(person) => self.worth(VillageCard::Person(person)),
            HandCard::Good(_) => 0,
        };
        joins + self.best_action(village)
    }

    fn collect(&self, good: Good) -> i32 {
        let mut village = *self.village;
        village.claims.spend(good);
        village.hand.goods.add(good, 1);
        self.best_action(village)
    }

    fn should_flip(&self, person: Person) -> bool {
        let mut village = *self.village;
        village.flip(self.seat, person, &mut Silent);
        self.best_action(village) > self.best_action(*self.village) + self.resources(1)
    }

    /// The best hire or build of a village that collects all its claims first.
    fn best_action(&self, mut village: Village) -> i32 {
        for good in Good::all() {
            village.hand.goods.add(good, village.claims.named[good]);
        }
        let hires = self.game.hireable(&village).iter();
        let hires = hires.map(|person| self.worth(VillageCard::Person(person)));
        let means = village.labor.saturating_add(village.claims.any);
        let builds = sieve(|it| village.price(it).labor() <= means)
            .filter(|&building| self.game.stockpile.buildings[building] > 0)
            .map(|building| self.build(&village, building));
        hires.chain(builds).fold(0, i32::max)
    }
}
