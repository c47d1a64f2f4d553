//! The moves, and which of them are legal.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::hand::HAND_LIMIT;
use super::{Building, Good, HandCard, Person, Village, Villagers};
use crate::game::{KindSet, Persian, Refusal, require, sieve};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", deny_unknown_fields)]
pub enum Move {
    /// Pick this round's card from the hand, in secret and for good (V3).
    #[serde(rename = "villagers.plan")]
    Plan { card: HandCard },
    /// As the turn's action, pay labor for a person in the market (V9).
    #[serde(rename = "villagers.hire")]
    Hire { person: Person },
    /// As the turn's action, pay goods for a building, and labor for any that are missing (V12).
    #[serde(rename = "villagers.build")]
    Build { building: Building },
    /// As the turn's action, take a good from the stockpile (V10).
    #[serde(rename = "villagers.take")]
    Take { good: Good },
    /// Use a claim to take a good from the stockpile (V11).
    #[serde(rename = "villagers.collect")]
    Collect { good: Good },
    /// Use a person's `once` ability (V7).
    #[serde(rename = "villagers.flip")]
    Flip { person: Person },
    /// Give up a card from a full hand (V13).
    #[serde(rename = "villagers.discard")]
    Discard { card: HandCard },
    /// Pass play on, and lose any claims that are left (V8).
    #[serde(rename = "villagers.end_turn")]
    EndTurn {},
}

impl Villagers {
    /// The persons in the market whose wage the village can pay.
    #[inline]
    pub(super) fn hireable(&self, village: &Village) -> KindSet<Person> {
        KindSet::passing(&self.market, |it| village.wage(it) <= village.labor)
    }

    pub(super) fn list_moves(&self, village: &Village, moves: &mut Vec<Move>) {
        if self.is_planning() {
            return village.hand.kinds().for_each(|card| moves.push(Move::Plan { card }));
        }
        let may_act = !self.has_acted();
        if may_act {
            for person in self.hireable(village).iter() {
                moves.push(Move::Hire { person });
            }
            for building in sieve(|it| village.price(it).labor() <= village.labor) {
                if self.stockpile.can_supply(building, village.price(building)) {
                    moves.push(Move::Build { building });
                }
            }
        }
        if village.hand.is_full() {
            village.hand.kinds().for_each(|card| moves.push(Move::Discard { card }));
        } else {
            let in_stock = |good| self.stockpile.goods[good] > 0;
            if may_act {
                sieve(in_stock).for_each(|good| moves.push(Move::Take { good }));
            }
            for good in sieve(|it| village.claims.cover(it)).filter(|&it| in_stock(it)) {
                moves.push(Move::Collect { good });
            }
        }
        for person in sieve(|it: Person| it.can_flip() && village.ready[it] > 0) {
            moves.push(Move::Flip { person });
        }
        moves.push(Move::EndTurn {});
    }

    pub(super) fn judge(&self, village: &Village, play: Move) -> Result<(), Refusal> {
        if matches!(play, Move::Plan { .. }) {
            require!(
                self.is_planning(),
                "V3",
                "this round's plans are already revealed",
                "برنامه‌های این دور رو شده است"
            );
        } else {
            require!(
                !self.is_planning(),
                "V3",
                "a round starts with planning a card",
                "هر دور با برگزیدن کارت برنامه آغاز می‌شود"
            );
        }
        if matches!(play, Move::Hire { .. } | Move::Build { .. } | Move::Take { .. }) {
            require!(
                !self.has_acted(),
                "V8",
                "you have already had this turn's action",
                "اقدام این نوبت را انجام داده‌اید"
            );
        }
        let Village { hand, labor, .. } = village;
        match play {
            Move::Plan { card } => {
                require!(hand.holds(card), "V3", "you hold no {card}", "{card} ندارید", card);
            }
            Move::Hire { person } => {
                let wage = village.wage(person);
                require!(
                    self.market.contains(&person),
                    "V9",
                    "the market shows no {person}",
                    "در بازار {person} نیست",
                    person
                );
                require!(
                    wage <= *labor,
                    "V9",
                    "the {person} costs {wage} labor and you have {labor}",
                    "{person} {wage} نیروی کار می‌خواهد و شما {labor} تا دارید",
                    person
                );
            }
            Move::Build { building } => self.judge_building(village, building)?,
            Move::Take { good } => self.judge_handout(village, good, "V10")?,
            Move::Collect { good } => {
                require!(
                    village.claims.cover(good),
                    "V11",
                    "you have no claim on {good}",
                    "سهمیهٔ {good} ندارید",
                    good
                );
                self.judge_handout(village, good, "V11")?;
            }
            Move::Flip { person } => {
                require!(
                    person.can_flip(),
                    "V7",
                    "the {person} has no ability to flip for",
                    "{person} توانایی یک‌باره ندارد",
                    person
                );
                require!(
                    village.ready[person] > 0,
                    "V7",
                    "your village has no unflipped {person}",
                    "روستایتان {person} برنگشته ندارد",
                    person
                );
            }
            Move::Discard { card } => {
                let size = hand.size();
                require!(
                    hand.is_full(),
                    "V13",
                    "only a hand of {HAND_LIMIT} may discard, and yours has {size}",
                    "فقط با {HAND_LIMIT} کارت در دست می‌توان دور انداخت و شما {size} کارت دارید"
                );
                require!(hand.holds(card), "V13", "you hold no {card}", "{card} ندارید", card);
            }
            Move::EndTurn {} => {}
        }
        Ok(())
    }

    fn judge_building(&self, village: &Village, building: Building) -> Result<(), Refusal> {
        let price = village.price(building);
        require!(
            self.stockpile.buildings[building] > 0,
            "V12",
            "the stockpile has no {building}",
            "در انبار {building} نمانده است",
            building
        );
        let (due, labor) = (price.labor(), village.labor);
        require!(
            due <= labor,
            "V12",
            "the goods that you lack for the {building} cost {due} labor and you have {labor}",
            "کالاهایی که برای {building} کم دارید {due} نیروی کار می‌خواهد و شما {labor} تا دارید",
            building
        );
        for (good, missing) in price.missing.iter() {
            let stock = self.stockpile.goods[good];
            require!(
                missing <= stock,
                "V12",
                "you lack {missing} {good} for the {building} and the stockpile has {stock}",
                "برای {building} {missing} {good} کم دارید و انبار {stock} تا دارد",
                building,
                good
            );
        }
        Ok(())
    }

    fn judge_handout(
        &self,
        village: &Village,
        good: Good,
        rule: &'static str,
    ) -> Result<(), Refusal> {
        require!(
            !village.hand.is_full(),
            "V13",
            "your hand already holds {HAND_LIMIT} cards",
            "دستتان با {HAND_LIMIT} کارت پر است"
        );
        require!(
            self.stockpile.goods[good] > 0,
            rule,
            "the stockpile has no {good}",
            "در انبار {good} نمانده است",
            good
        );
        Ok(())
    }
}
