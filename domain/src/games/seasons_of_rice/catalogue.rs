//! What the game and its cards say about themselves, composed from the card tables.

use super::cards::{Ability, Design, Variety};
use super::farm::Feature;
use super::{Deck, Rice, Season, SeasonCard, options};
use crate::game::{About, Card, Kind, Label, Text};

pub(super) static ABOUT: About = About {
    name: Text::new("Seasons of Rice", "سیزنز آو رایس"),
    summary: Text::new(
        "Plant rice in three rows and score your farm in spring, summer and autumn.",
        "در سه ردیف برنج بکارید و در بهار، تابستان و پاییز از مزرعه‌تان امتیاز بگیرید.",
    ),
    players: 2..=3,
    rulebooks: &[Text::new(include_str!("rules.en.md"), include_str!("rules.fa.md"))],
    options: options::CATALOGUE,
    sources: &[
        Label::new("spring_rows", "Rows in spring", "ردیف‌ها در بهار"),
        Label::new("summer_rows", "Rows in summer", "ردیف‌ها در تابستان"),
        Label::new("autumn_rows", "Rows in autumn", "ردیف‌ها در پاییز"),
        Label::new("bonuses", "Season card bonuses", "پاداش کارت‌های فصل"),
        Label::new("pass_tokens", "Pass tokens", "ژتون‌های پاس"),
    ],
};

pub(super) fn cards() -> Vec<Card> {
    Rice::all().map(rice_card).chain(SeasonCard::all().map(season_card)).collect()
}

fn rice_card(rice: Rice) -> Card {
    let (Text { en, fa }, value) = (variety_name(rice.variety()), rice.value());
    Card {
        id: rice.id().to_owned(),
        group: Deck::Rice.id(),
        copies: Some(Rice::COPIES),
        name: Text::composed(format!("{en} {value}"), &format!("{fa} {value}")),
        text: Text::composed(
            format!("{en} rice of value {value}. Plant it, or pay it for a market card."),
            &format!("برنج {fa} با ارزش {value}. آن را بکارید یا با آن کارتی از بازار بخرید."),
        ),
        numbers: [("value", value)].into(),
        ..Card::default()
    }
}

fn season_card(card: SeasonCard) -> Card {
    let Design { season, ability, draws } = card.design();
    let sentences = [Some(timing_text(season)), ability_text(ability), draw_text(draws)];
    let (en, fa): (Vec<_>, Vec<_>) =
        sentences.into_iter().flatten().map(|text| (text.en, text.fa)).unzip();
    let bonus =
        if let Ability::Bonus(points, _) = ability { Some(("bonus", points)) } else { None };
    Card {
        id: card.id().to_owned(),
        group: season.id(),
        copies: Some(SeasonCard::COPIES),
        name: card_name(card),
        text: Text::composed(en.join(" "), &fa.join(" ")),
        cost: [(Deck::Rice.id(), 1)].into(),
        numbers: bonus.into_iter().chain([("draws", draws)]).collect(),
        ..Card::default()
    }
}

const fn timing_text(season: Season) -> Text {
    match season {
        Season::Spring => Text::new("Play in spring.", "در بهار بازی کنید."),
        Season::Summer => Text::new("Play in summer.", "در تابستان بازی کنید."),
        Season::Autumn => Text::new("Play in autumn.", "در پاییز بازی کنید."),
    }
}

fn ability_text(ability: Ability) -> Option<Text> {
    Some(match ability {
        Ability::Nothing => return None,
        Ability::Bonus(points, feature) => {
            let Text { en, fa } = feature_name(feature);
            Text::composed(
                format!("When the season ends, score {points} for each {en} on your farm."),
                &format!("در پایان فصل، برای هر {fa} در مزرعه‌تان {points} امتیاز می‌گیرید."),
            )
        }
        Ability::Plant => {
            Text::new("Plant a rice card from your hand.", "یک کارت برنج از دستتان بکارید.")
        }
        Ability::Improve => Text::new(
            "Swap a rice card from your hand with one of lower value on your farm.",
            "یک کارت برنج از دستتان را با کارتی کم‌ارزش‌تر در مزرعه‌تان عوض کنید.",
        ),
        Ability::Block => Text::new(
            "Block another player: on their next turn they may buy, and must pass.",
            "بازیکن دیگری را مسدود کنید: در نوبت بعدش می‌تواند بخرد، ولی باید پاس بدهد.",
        ),
    })
}

fn draw_text(draws: u8) -> Option<Text> {
    let cards = if draws == 1 { "card" } else { "cards" };
    (draws > 0).then(|| {
        Text::composed(format!("Draw {draws} rice {cards}."), &format!("{draws} کارت برنج بکشید."))
    })
}

const fn feature_name(feature: Feature) -> Text {
    match feature {
        Feature::RiceCard => Text::new("rice card", "کارت برنج"),
        Feature::LowCard => Text::new("low card (1 or 2)", "کارت کم‌ارزش (۱ یا ۲)"),
        Feature::HighCard => Text::new("high card (4 or 5)", "کارت پرارزش (۴ یا ۵)"),
        Feature::FullRow => Text::new("full row", "ردیف پُر"),
        Feature::PureRow => Text::new(
            "pure row (2 or 3 cards of one variety)",
            "ردیف یکدست (۲ یا ۳ کارت از یک نوع)",
        ),
    }
}

pub(super) const fn variety_name(variety: Variety) -> Text {
    match variety {
        Variety::Jasmine => Text::new("Jasmine", "یاسمین"),
        Variety::Basmati => Text::new("Basmati", "باسماتی"),
        Variety::Sticky => Text::new("Sticky", "چسبناک"),
    }
}

pub(super) const fn card_name(card: SeasonCard) -> Text {
    match card {
        SeasonCard::SpringRain => Text::new("Spring rain", "باران بهاری"),
        SeasonCard::Transplanting => Text::new("Transplanting", "نشاکاری"),
        SeasonCard::Canal => Text::new("Canal", "جوی آب"),
        SeasonCard::SeedSelection => Text::new("Seed selection", "بذرگزینی"),
        SeasonCard::Nursery => Text::new("Nursery", "خزانه"),
        SeasonCard::Monsoon => Text::new("Monsoon", "باران موسمی"),
        SeasonCard::Flooding => Text::new("Flooding", "غرقاب"),
        SeasonCard::Fertiliser => Text::new("Fertiliser", "کود"),
        SeasonCard::Pests => Text::new("Pests", "آفت"),
        SeasonCard::Weeding => Text::new("Weeding", "وجین"),
        SeasonCard::Granary => Text::new("Granary", "انبار غله"),
        SeasonCard::PureHarvest => Text::new("Pure harvest", "محصول یکدست"),
        SeasonCard::Gleaning => Text::new("Gleaning", "خوشه‌چینی"),
        SeasonCard::Festival => Text::new("Festival", "جشن خرمن"),
        SeasonCard::Storm => Text::new("Storm", "طوفان"),
    }
}
