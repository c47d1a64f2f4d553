//! The game and its cards in words, composed from the card tables.

use super::ability::{Ability, Bonus, Discount, Reward, Trigger};
use super::cards::{ALL_BUILDINGS, ALL_GOODS, ALL_PERSONS, Face};
use super::effect::pluralized;
use super::hut;
use crate::game::{About, Card, Edition, Kind, Label, Text};

pub(super) static ABOUT: About = About {
    name: Text::new("Villagers", "ویلیجرز"),
    summary: Text::new(
        "Plan in secret, then hire people and raise buildings to grow the finest village.",
        "پنهانی برنامه بریزید، سپس آدم استخدام کنید و ساختمان بسازید تا آبادترین روستا از آنِ شما شود.",
    ),
    players: 2..=5,
    rulebooks: &[
        Text::new(include_str!("rules.en.md"), include_str!("rules.fa.md")),
        Text::new(include_str!("rules.v2.en.md"), include_str!("rules.v2.fa.md")),
    ],
    options: &[],
    sources: &[
        Label::new("persons", "Persons", "افراد"),
        Label::new("buildings", "Buildings", "ساختمان‌ها"),
        Label::new("earned", "Earned during play", "امتیازهای حین بازی"),
        Label::new("end_abilities", "End abilities", "توانایی‌های پایانی"),
        Label::new("hut", "Hut", "کلبه"),
    ],
};

/// Huts score only in the second edition.
pub(super) fn sources(edition: Edition) -> &'static [Label] {
    match ABOUT.sources {
        [others @ .., _hut] if edition != Edition::Second => others,
        all => all,
    }
}

pub(super) fn cards(edition: Edition) -> Vec<Card> {
    let goods = ALL_GOODS.iter().map(|(good, copies)| Card {
        id: good.id().to_owned(),
        group: "good",
        copies: Some(copies),
        name: good.name().clone(),
        text: Text::new(
            "Pays for buildings. As a plan it costs no labor and stays in the hand.",
            "خرج ساختمان می‌شود. اگر برنامهٔ دور باشد نیروی کار نمی‌خواهد و در دست می‌ماند.",
        ),
        ..Card::default()
    });
    let persons = ALL_PERSONS.iter().map(|(person, copies)| Card {
        cost: [("labor", person.face().cost)].into(),
        ..card(person.id(), "person", copies, person.face())
    });
    let buildings = ALL_BUILDINGS.iter().map(|(building, copies)| Card {
        cost: building.face().cost.iter().map(|(good, count)| (good.id(), count)).collect(),
        ..card(building.id(), "building", copies, building.face())
    });
    goods.chain(persons).chain(buildings).chain([hut::card(edition)]).collect()
}

fn card<Cost>(id: &str, group: &'static str, copies: u8, face: &Face<Cost>) -> Card {
    Card {
        id: id.to_owned(),
        group,
        copies: Some(copies),
        name: face.name.clone(),
        text: face.ability.text(),
        numbers: [("points", face.points)].into(),
        ..Card::default()
    }
}

impl Ability {
    fn text(self) -> Text {
        match self {
            Self::Plain => Text::new("No ability.", "توانایی ندارد."),
            Self::Fires(trigger, reward) => {
                let (when, what) = (trigger.text(), reward.text());
                let fa = format!("{} {}.", when.fa, what.fa);
                Text::composed(format!("{}, {}.", when.en, what.en), &fa)
            }
            Self::Permanent(Discount::Material(good)) => Text::composed(
                format!("Your buildings need 1 {good} less."),
                &format!("ساختمان‌های شما 1 {} کمتر می‌خواهند.", good.name().fa),
            ),
            Self::Permanent(Discount::Hiring) => Text::new(
                "Hiring from the market costs you 1 labor less.",
                "استخدام از بازار برای شما ۱ نیروی کار کمتر هزینه دارد.",
            ),
            Self::End(bonus) => {
                let each = bonus.text();
                Text::composed(
                    format!("At the end, score 1 point for {}.", each.en),
                    &format!("در پایان بازی برای {} 1 امتیاز می‌گیرید.", each.fa),
                )
            }
        }
    }
}

impl Trigger {
    const fn text(self) -> Text {
        match self {
            Self::Join => Text::new("When it joins your village", "وقتی به روستایتان می‌پیوندد"),
            Self::Round => Text::new("Each round", "در هر دور"),
            Self::Cheaper => Text::new(
                "Each round that your plan costs less than the next seat's",
                "در هر دوری که برنامه‌تان از برنامهٔ صندلی بعدی ارزان‌تر باشد",
            ),
            Self::Dearer => Text::new(
                "Each round that your plan costs more than the next seat's",
                "در هر دوری که برنامه‌تان از برنامهٔ صندلی بعدی گران‌تر باشد",
            ),
            Self::Once => Text::new("Once, by flipping it", "فقط یک بار، با برگرداندن این کارت"),
        }
    }
}

impl Reward {
    fn text(self) -> Text {
        let (en, fa) = match self {
            Self::Claim(count, good) => (
                format!("claim {count} {good}"),
                format!("سهمیهٔ {count} {} می‌گیرید", good.name().fa),
            ),
            Self::ClaimAny(count) => (
                format!("claim any {}", pluralized(count, "good")),
                format!("سهمیهٔ {count} کالای دلخواه می‌گیرید"),
            ),
            Self::Labor(labor) => {
                (format!("gain {labor} labor"), format!("{labor} نیروی کار می‌گیرید"))
            }
            Self::Points(points) => (
                format!("earn {}", pluralized(points, "point")),
                format!("{points} امتیاز می‌گیرید"),
            ),
        };
        Text::composed(en, &fa)
    }
}

impl Bonus {
    const fn text(self) -> Text {
        match self {
            Self::GoodsInHand => Text::new("each good in your hand", "هر کالای دستتان"),
            Self::BuildingsRaised => {
                Text::new("each building in your village", "هر ساختمان روستایتان")
            }
            Self::PairsOfPersons => {
                Text::new("every 2 persons in your village", "هر دو نفرِ روستایتان")
            }
        }
    }
}
