//! A position and its moves in words.

use super::ability::{Ability, Reward};
use super::effect::{a, phrase};
use super::view::{Amount, Phase, Resident, VillageView};
use super::{HandCard, Move, Person, View, Villagers};
use crate::game::{
    Edition, Persian, Seat, Text, Words, say, tally, tell_hand, tell_market, tell_score,
};

impl Words for Villagers {
    fn tell_position(view: &View) -> Vec<Text> {
        let goods = view.stockpile.goods.iter().filter(|it| it.count > 0);
        let goods =
            goods.map(|&Amount { good, count }| say!("{count} {good}", "{count} {good}", good));
        let gone = view.stockpile.buildings.iter().filter(|it| it.count == 0);
        let table = Text::line([
            Some(tell_market(&view.market, view.deck_size)),
            Text::new("Stockpile", "انبار").over(goods),
            Text::new("No copy left of", "ساختمان‌های تمام‌شده").over(gone.map(|it| it.building)),
        ]);
        let seats = Seat::all(u8::MAX).zip(&view.seats);
        let seats = seats.map(|(seat, village)| tell_village(seat, village, view.phase));
        [tell_round(view), table].into_iter().chain(seats).collect()
    }

    fn tell_move(view: &View, _: Edition, seat: Seat, play: Move) -> Text {
        let village =
            || view.seats.get(seat.index()).map(|it| it.village(seat)).unwrap_or_default();
        match play {
            Move::Plan { card: HandCard::Person(person) } => {
                let (one, labor) = (a(person), person.face().cost);
                say!("Plan {one} for {labor} labor", "برنامهٔ {person} با {labor} نیروی کار", person)
            }
            Move::Plan { card: HandCard::Good(good) } => {
                say!(
                    "Plan {good}, and keep all your labor",
                    "برنامهٔ {good}، بی خرج نیروی کار",
                    good
                )
            }
            Move::Hire { person } => {
                let (one, labor) = (a(person), village().wage(person));
                say!(
                    "Hire {one} for {labor} labor",
                    "استخدام {person} با {labor} نیروی کار",
                    person
                )
            }
            Move::Build { building } => {
                let price = village().price(building);
                let (goods, labor) = (price.spent.pieces().collect::<Vec<_>>(), price.labor());
                let labor = (labor > 0).then(|| say!("{labor} labor", "{labor} نیروی کار"));
                let (one, price) = (a(building), Text::list(tally(&goods).chain(labor)));
                say!("Build {one} for {price}", "ساختن {building} با {price}", building, price)
            }
            Move::Take { good } => {
                say!("Take 1 {good} as your action", "برداشتن یک {good} به‌جای اقدام این نوبت", good)
            }
            Move::Collect { good } => {
                say!("Collect 1 {good} with a claim", "گرفتن یک {good} با سهمیه", good)
            }
            Move::Flip { person } => tell_flip(person),
            Move::Discard { card } => {
                let one = phrase(card);
                say!("Discard {one}", "دور انداختن {card}", card)
            }
            Move::EndTurn {} => Text::new("End turn", "پایان نوبت"),
        }
    }
}

fn tell_flip(person: Person) -> Text {
    let gain = match person.face().ability {
        Ability::Fires(_, Reward::Labor(labor)) => say!("{labor} labor", "{labor} نیروی کار"),
        Ability::Fires(_, Reward::ClaimAny(count) | Reward::Claim(count, _)) => {
            Text::count(count, "claim", "سهمیه")
        }
        _ => Text::new("its ability", "توانایی‌اش"),
    };
    say!("Flip your {person} for {gain}", "برگرداندن {person} برای {gain}", person, gain)
}

fn tell_round(view: &View) -> Text {
    let round = view.round;
    let stage = match (view.phase, view.turn) {
        (Phase::Plan, _) => Some(Text::new(
            "Everyone plans a card in secret.",
            "هر کس پنهانی کارتی برای برنامه برمی‌گزیند.",
        )),
        (Phase::Turn, Some(seat)) if view.acted => Some(say!(
            "Seat {seat} has had this turn's action.",
            "{seat} اقدام این نوبت را انجام داده است.",
            seat
        )),
        (Phase::Turn | Phase::Over, _) => None,
    };
    let round = if view.last_round {
        say!("Round {round}, the last.", "دور {round}، دور آخر.")
    } else {
        say!("Round {round}.", "دور {round}.")
    };
    Text::line([Some(round), stage])
}

fn tell_village(seat: Seat, village: &VillageView, phase: Phase) -> Text {
    // The goods in a hand are seen by all, and its persons by its owner.
    let held = village.hand.iter().flatten().filter(|card| matches!(card, HandCard::Person(_)));
    let goods = u8::try_from(village.goods.len()).unwrap_or(u8::MAX);
    let unseen = village.hand_size.saturating_sub(goods);
    let unseen =
        (village.hand.is_none() && unseen > 0).then(|| Text::count(unseen, "person", "کارت فرد"));
    let hand =
        held.map(|card| say!("{card}", "{card}", card)).chain(unseen).chain(tally(&village.goods));
    let plan = match village.plan {
        _ if phase != Phase::Plan => None,
        Some(card) => Some(say!("{card}", "{card}", card)),
        None => village.planned.then(|| Text::new("face down", "به پشت")),
    };
    let any = village.any_claims;
    let any = (any > 0).then(|| say!("{any} of any good", "{any} کالای دلخواه"));
    let resident = |&Resident { person, flipped }: &Resident| {
        if flipped {
            say!("{person} (flipped)", "{person} (برگشته)", person)
        } else {
            say!("{person}", "{person}", person)
        }
    };
    let labor = (phase != Phase::Over).then_some(i32::from(village.labor));
    Text::line([
        Some(tell_score(seat, village.score)),
        Text::new("Labor", "نیروی کار").over(labor),
        tell_hand(Some(hand), village.hand_size),
        Text::new("Plan", "برنامه").over(plan),
        Text::new("Claims", "سهمیه‌ها").over(tally(&village.claims).chain(any)),
        Text::new("Villagers", "اهالی").over(village.persons.iter().map(resident)),
        Text::new("Buildings", "ساختمان‌ها").over(village.buildings.iter().copied()),
    ])
}
