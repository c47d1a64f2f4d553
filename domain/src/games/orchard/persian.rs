//! The effects in Persian.

use super::cards::NAMES;
use super::{Color, Effect};
use crate::game::{Kind, Persian, persian};

impl Persian for Effect {
    fn persian(&self) -> String {
        match self {
            Self::Took { seat, color } => {
                persian!("{seat} یک میوهٔ {color} از بازار برداشت.", seat, color)
            }
            Self::MarketRefilled { color } => persian!("یک میوهٔ {color} به بازار آمد.", color),
            Self::Stacked { seat, color, count } => {
                persian!("{seat} زیر درختش {count} میوهٔ {color} چید.", seat, color)
            }
            Self::Sold { seat, color, points } => {
                persian!("{seat} سه میوهٔ {color} فروخت و {points} امتیاز گرفت.", seat, color)
            }
            Self::TurnEnded { seat } => persian!("{seat} نوبتش را تمام کرد.", seat),
            Self::Drew { seat, cards: Some(cards), .. } => {
                persian!("{seat} از دسته {cards} کشید.", seat, cards)
            }
            Self::Drew { seat, count, .. } => persian!("{seat} از دسته {count} کارت کشید.", seat),
        }
    }
}

impl Persian for Color {
    fn persian(&self) -> String {
        NAMES[self.index()].fa.to_string()
    }
}
