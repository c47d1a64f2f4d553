//! The effects in Persian.

use super::cards::Face;
use super::catalogue::{card_name, variety_name};
use super::{AnyCard, Deck, Effect, Rice, Season, SeasonCard, SeasonScore};
use crate::game::{Persian, persian};

impl Persian for Effect {
    fn persian(&self) -> String {
        match self {
            Self::Discarded { seat, card: Some(card), .. } => {
                persian!("{seat} کارت {card} را دور انداخت.", seat, card)
            }
            Self::Discarded { seat, deck, .. } => {
                persian!("{seat} یک کارت {deck} دور انداخت.", seat, deck)
            }
            Self::Bought { seat, card, rice: Some(rice) } => {
                persian!("{seat} کارت {card} را با {rice} خرید.", seat, card, rice)
            }
            Self::Bought { seat, card, .. } => {
                persian!("{seat} کارت {card} را با یک کارت برنج خرید.", seat, card)
            }
            Self::Planted { seat, rice, row } => {
                persian!("{seat} برنج {rice} را در ردیف {row} کاشت.", seat, rice)
            }
            Self::Played { seat, card } => persian!("{seat} کارت {card} را بازی کرد.", seat, card),
            Self::Improved { seat, rice, row, replaced } => {
                persian!(
                    "{seat} در ردیف {row} {rice} را جای {replaced} گذاشت.",
                    seat,
                    rice,
                    replaced
                )
            }
            Self::Blocked { seat, target } => {
                persian!("{seat} نوبت بعدی {target} را مسدود کرد.", seat, target)
            }
            Self::Drew { seat, cards: Some(cards), .. } => {
                persian!("{seat} از دسته {cards} کشید.", seat, cards)
            }
            Self::Drew { seat, deck, count, .. } => {
                persian!("{seat} از دستهٔ {deck} {count} کارت کشید.", seat, deck)
            }
            Self::DiscardOwed { seat, row } => {
                persian!("ردیف {row} یکدست نیست، پس {seat} باید یک کارت فصل دور بیندازد.", seat)
            }
            Self::Passed { seat, forced: false } => {
                persian!("{seat} پاس داد و یک ژتون گرفت.", seat)
            }
            Self::Passed { seat, forced: true } => {
                persian!("{seat} ناچار پاس داد و یک ژتون گرفت، و دیگر مسدود نیست.", seat)
            }
            Self::SeasonEnded { season } => persian!("همه پاس دادند، پس {season} تمام شد.", season),
            Self::Scored { seat, score } => {
                let SeasonScore { season, rows, bonuses, pass_tokens, total } = score;
                let parts =
                    persian!("{rows} از ردیف‌ها و {bonuses} پاداش، منهای {pass_tokens} ژتون پاس");
                persian!("{seat} در {season} {total} امتیاز گرفت: {parts}.", seat, season, total)
            }
            Self::SeasonStarted { season, seat, market } => {
                persian!(
                    "{seat} فصل {season} را آغاز کرد؛ در بازار: {market}.",
                    seat,
                    season,
                    market
                )
            }
        }
    }
}

impl Persian for Rice {
    fn persian(&self) -> String {
        format!("{} {}", variety_name(self.variety()).fa, self.value())
    }
}

impl Persian for SeasonCard {
    fn persian(&self) -> String {
        card_name(*self).fa.into()
    }
}

impl Persian for AnyCard {
    fn persian(&self) -> String {
        match self.face() {
            Face::Rice(rice) => rice.persian(),
            Face::Season(card) => card.persian(),
        }
    }
}

impl Persian for Deck {
    fn persian(&self) -> String {
        let name = match self {
            Self::Rice => "برنج",
            Self::Spring => "بهار",
            Self::Summer => "تابستان",
            Self::Autumn => "پاییز",
        };
        name.to_owned()
    }
}

impl Persian for Season {
    fn persian(&self) -> String {
        Deck::from(*self).persian()
    }
}
