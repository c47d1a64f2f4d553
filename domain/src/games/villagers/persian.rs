//! The effects in Persian.

use super::round::{ENOUGH_BUILDINGS, ENOUGH_PERSONS, Ending, LAST_ROUND};
use super::view::Amount;
use super::village::MAX_LABOR;
use super::{Building, Effect, Good, HandCard, Person, VillageCard};
use crate::game::{Persian, persian};

impl Persian for Effect {
    fn persian(&self) -> String {
        match *self {
            Self::Planned { seat, card: None } => persian!("{seat} برنامه ریخت.", seat),
            Self::Planned { seat, card: Some(card) } => {
                persian!("{seat} کارت {card} را برای برنامه برگزید.", seat, card)
            }
            Self::PlanRevealed { seat, card: HandCard::Person(person), labor } => {
                persian!("{seat} کارت {person} را رو کرد و {labor} نیروی کار پرداخت.", seat, person)
            }
            Self::PlanRevealed { seat, card: HandCard::Good(good), .. } => {
                persian!("{seat} کارت {good} را رو کرد و بی‌هزینه نگه داشت.", seat, good)
            }
            Self::Claimed { seat, source, good, count } => {
                let good = good.map_or_else(|| "کالای دلخواه".to_owned(), |good| good.persian());
                persian!("{source} به {seat} سهمیهٔ {count} {good} داد.", seat, source)
            }
            Self::LaborGained { seat, source, labor, lost: 0 } => {
                persian!("{source} برای {seat} نیروی کار آورد: {labor} واحد.", seat, source)
            }
            Self::LaborGained { seat, source, labor, .. } => persian!(
                "{source} برای {seat} نیروی کار آورد: {labor} واحد، چون سقف {MAX_LABOR} است.",
                seat,
                source
            ),
            Self::PointsEarned { seat, source, points } => {
                persian!("{seat} از {source} {points} امتیاز گرفت.", seat, source)
            }
            Self::TurnStarted { seat, labor } => {
                persian!("نوبت {seat} با {labor} نیروی کار آغاز شد.", seat)
            }
            Self::Hired { seat, person, labor } => {
                persian!("{seat} یک {person} را با {labor} نیروی کار استخدام کرد.", seat, person)
            }
            Self::MarketRefilled { person } => persian!("یک {person} به بازار آمد.", person),
            Self::Built { seat, building, ref goods, labor } => {
                let labor = (labor > 0).then(|| persian!("{labor} نیروی کار"));
                let paid: Vec<_> = goods.iter().map(Persian::persian).chain(labor).collect();
                persian!("{seat} یک {building} ساخت و {paid} پرداخت.", seat, building, paid)
            }
            Self::Took { seat, good } => persian!("{seat} یک {good} از انبار برداشت.", seat, good),
            Self::Collected { seat, good } => {
                persian!("{seat} با سهمیه‌اش یک {good} گرفت.", seat, good)
            }
            Self::Flipped { seat, person } => {
                persian!("{seat} کارت {person} را برگرداند.", seat, person)
            }
            Self::Discarded { seat, card: None } => {
                persian!("{seat} یک کارت فرد دور انداخت.", seat)
            }
            Self::Discarded { seat, card: Some(card) } => {
                persian!("{seat} کارت {card} را دور انداخت.", seat, card)
            }
            Self::TurnEnded { seat, claims_lost: 0 } => persian!("{seat} نوبتش را تمام کرد.", seat),
            Self::TurnEnded { seat, claims_lost } => {
                persian!("{seat} نوبتش را تمام کرد و {claims_lost} سهمیه‌اش سوخت.", seat)
            }
            Self::Drew { seat, persons: Some(ref persons), .. } => {
                persian!("{seat} از دسته {persons} کشید.", seat, persons)
            }
            Self::Drew { seat, count, persons: None } => {
                persian!("{seat} از دسته {count} کارت کشید.", seat)
            }
            Self::DeckRanOut {} => persian!("دسته ته کشید، پس این دور آخر است."),
            Self::RoundStarted { round, labor } => {
                persian!("دور {round} آغاز شد و هر کس {labor} نیروی کار دارد.")
            }
            Self::GameEnded { reason } => persian!("بازی تمام شد: {reason}.", reason),
        }
    }
}

impl Persian for Ending {
    fn persian(&self) -> String {
        match self {
            Self::Deck => persian!("دسته ته کشید"),
            Self::Buildings => persian!("یک روستا {ENOUGH_BUILDINGS} ساختمان دارد"),
            Self::Persons => persian!("یک روستا دست‌کم {ENOUGH_PERSONS} نفر دارد"),
            Self::Rounds => persian!("هر {LAST_ROUND} دور بازی شد"),
        }
    }
}

impl Persian for Amount {
    fn persian(&self) -> String {
        format!("{} {}", self.count, self.good.persian())
    }
}

impl Persian for Good {
    fn persian(&self) -> String {
        self.name().fa.to_string()
    }
}

impl Persian for Person {
    fn persian(&self) -> String {
        self.face().name.fa.to_string()
    }
}

impl Persian for Building {
    fn persian(&self) -> String {
        self.face().name.fa.to_string()
    }
}

impl Persian for HandCard {
    fn persian(&self) -> String {
        match self {
            Self::Person(person) => person.persian(),
            Self::Good(good) => good.persian(),
        }
    }
}

impl Persian for VillageCard {
    fn persian(&self) -> String {
        match self {
            Self::Person(person) => person.persian(),
            Self::Building(building) => building.persian(),
        }
    }
}
