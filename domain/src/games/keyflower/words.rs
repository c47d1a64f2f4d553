//! A position and its moves in words.

use super::face::Cost;
use super::pieces::Amount;
use super::view::{BidView, BuildingView, LotView, OpenBid, VillageView};
use super::{Card, Choice, Keyflower, Move, Offer, Phase, View};
use crate::game::{Edition, Persian, Seat, Text, Words, say, tell_score};

impl Words for Keyflower {
    fn tell_position(view: &View) -> Vec<Text> {
        let face_down = view.slots.iter().map(|it| match (it.slot, it.card) {
            (slot, Some(card)) => say!("slot {slot} ({card})", "جایگاه {slot} ({card})", card),
            (slot, None) => say!("slot {slot}", "جایگاه {slot}"),
        });
        let lots =
            |is_building| view.lots.iter().filter(move |it| it.card.is_building() == is_building);
        let table = [
            Some(tell_stage(view)),
            Text::new("Face down", "به پشت").over(face_down),
            Text::new("Buildings to win", "ساختمان‌های حراج").over(lots(true).map(tell_lot)),
            Text::new("Skills to win", "مهارت‌های حراج").over(lots(false).map(tell_lot)),
        ];
        let seats = Seat::all(u8::MAX).zip(&view.seats).map(|(seat, it)| tell_village(seat, it));
        table.into_iter().flatten().chain(seats).collect()
    }

    fn tell_move(view: &View, edition: Edition, seat: Seat, play: Move) -> Text {
        let fee = |card, choice| {
            let village = view.seats.get(seat.index()).map(|it| it.village(edition));
            village.map(|it| it.activation_cost(card, choice)).unwrap_or_default()
        };
        match play {
            Move::Pick { slot } => {
                say!("Turn up the card in slot {slot}", "رو کردن کارت جایگاه {slot}")
            }
            Move::Bid { card, color } => {
                let worth = color.worth();
                say!(
                    "Bid a {color} worker, worth {worth}, on the {card}",
                    "پیشنهاد یک {color} به ارزش {worth} برای {card}",
                    card,
                    color
                )
            }
            Move::Confirm {} => match &view.open_bid {
                Some(OpenBid { value, .. }) => {
                    say!("Confirm your bid of {value}", "تأیید پیشنهاد {value}")
                }
                None => Text::new("Place no more workers", "پایان گماشتن کارگر"),
            },
            Move::Take { card } => say!("Take the {card}", "برداشتن {card}", card),
            Move::Build { card } => {
                let cost = tell_cost(card.face(edition).cost);
                say!("Build the {card} for {cost}", "ساختن {card} با {cost}", card, cost)
            }
            Move::Place { card, color } => {
                say!(
                    "Place a {color} worker on the {card}",
                    "گماشتن یک {color} در {card}",
                    card,
                    color
                )
            }
            Move::Activate { card, choice } => {
                let gain = gain(card, edition, choice);
                let deed = say!(
                    "Activate the {card} for {gain}",
                    "فعال کردن {card} برای {gain}",
                    card,
                    gain
                );
                paying(deed, fee(card, choice))
            }
            Move::Exchange { card, give, get } => {
                let count = gain(card, edition, Choice::Exchange).0;
                let deed = say!(
                    "Exchange 1 {give} for {count} {get} at the {card}",
                    "معاوضهٔ یک {give} با {count} {get} در {card}",
                    card,
                    give,
                    get
                );
                paying(deed, fee(card, Choice::Exchange))
            }
            Move::Offer { seller, resource, price } => {
                let price = Amount(price, Choice::Coins);
                say!(
                    "Offer {price} to seat {seller} for 1 {resource}",
                    "پیشنهاد {price} به {seller} برای یک {resource}",
                    seller,
                    resource,
                    price
                )
            }
            Move::Accept {} => Text::new("Accept the offer", "پذیرفتن پیشنهاد"),
            Move::Decline {} => Text::new("Decline the offer", "رد پیشنهاد"),
            Move::Use { card, choice } => {
                let purpose = purpose(&gain(card, edition, choice));
                say!("Use the {card} {purpose}", "به کار بردن {card} برای {purpose}", card, purpose)
            }
            Move::Pass {} => Text::new("Pass", "پاس"),
        }
    }
}

fn gain(card: Card, edition: Edition, choice: Choice) -> Amount {
    Amount(card.face(edition).amount(choice).unwrap_or_default(), choice)
}

fn purpose(gain: &Amount) -> Text {
    match gain.1 {
        Choice::Recall => Text::new("to recall your workers", "فراخواندن کارگرها"),
        Choice::Edge => Text::new("to gain the advantage on all lots", "دست بالا در همهٔ حراج‌ها"),
        Choice::Settle => {
            Text::new("to win the lots that you lead", "بردن کارت‌هایی که پیشتازشان هستید")
        }
        _ => say!("for {gain}", "{gain}", gain),
    }
}

fn tell_cost(cost: Cost) -> Text {
    Text::list(cost.parts().map(|(count, what)| Amount(count, what)))
}

fn paying(deed: Text, cost: Cost) -> Text {
    if cost == Cost::default() {
        return deed;
    }
    let cost = tell_cost(cost);
    say!("{deed}, paying {cost}", "{deed}، با پرداخت {cost}", deed, cost)
}

fn tell_stage(view: &View) -> Text {
    let (season, phase, seat) = (view.season, view.phase, view.turn);
    let stage = match phase {
        Phase::Pick => "everyone turns up a card to hold",
        Phase::Auction => "the opening auction",
        Phase::Turns => "the turns",
        Phase::LastCall => "the last call for skills",
        Phase::Over => "the end of the game",
    };
    let passes = (view.passes > 0 && phase != Phase::Over).then(|| {
        let (passes, all) = (view.passes, view.seats.len());
        say!("Passes in a row: {passes} of {all}.", "پاس‌های پیاپی: {passes} از {all}.")
    });
    let bid = view.open_bid.as_ref().map(|&OpenBid { card, value, target }| {
        say!(
            "Seat {seat} is bidding on the {card}: {value} so far, with {target} needed.",
            "{seat} برای {card} پیشنهاد می‌دهد: تاکنون {value}، و {target} لازم است.",
            seat,
            card
        )
    });
    let placing = view.open_placing.map(|card| {
        say!(
            "Seat {seat} is placing workers on the {card}.",
            "{seat} در {card} کارگر می‌گمارد.",
            seat,
            card
        )
    });
    let offer = view.open_offer.map(|Offer { seller, resource, price }| {
        let price = Amount(price, Choice::Coins);
        say!(
            "Seat {seat} offers {price} to seat {seller} for 1 {resource}.",
            "{seat} برای یک {resource} به {seller} پیشنهاد {price} داده است.",
            seat,
            seller,
            resource,
            price
        )
    });
    let stage = say!("It is {season}: {stage}.", "فصل {season} است: {phase}.", season, phase);
    Text::line([Some(stage), passes, bid, placing, offer])
}

/// "sawmill", or "mine (seat 0 holds it and seat 1 leads with 3)".
fn tell_lot(lot: &LotView) -> Text {
    let card = lot.card;
    let holder = lot.holder.map(|seat| say!("seat {seat} holds it", "در دست {seat}", seat));
    let bids = lot.bids.iter().map(|&BidView { seat, value, .. }| {
        if lot.leader == Some(seat) {
            say!("seat {seat} leads with {value}", "{seat} با {value} پیشتاز", seat)
        } else {
            say!("seat {seat} has bid {value}", "{seat} با {value}", seat)
        }
    });
    if lot.holder.is_none() && lot.bids.is_empty() {
        return say!("{card}", "{card}", card);
    }
    let claims = Text::list(holder.into_iter().chain(bids));
    say!("{card} ({claims})", "{card} ({claims})", card, claims)
}

fn tell_village(seat: Seat, village: &VillageView) -> Text {
    let workers = village.reserve.workers().iter().map(|(it, count)| Amount(count, it.into()));
    let resources =
        village.resources.resources().iter().map(|(it, count)| Amount(count, it.into()));
    let coins = Text::count(village.coins, "coin", "سکه");
    let goods = resources.map(|it| say!("{it}", "{it}", it)).chain([coins]);
    let building = |&BuildingView { card, ref waiting, .. }: &BuildingView| match waiting.len() {
        0 => say!("{card}", "{card}", card),
        count => say!("{card} ({count} waiting)", "{card} ({count} کارگر منتظر)", card),
    };
    Text::line([
        Some(tell_score(seat, village.score)),
        Text::new("Reserve", "ذخیره").over(workers),
        Text::new("Stores", "دارایی").over(goods),
        Text::new("Built", "ساخته‌شده").over(village.buildings.iter().map(building)),
        Text::new("Proposals", "طرح‌ها").over(village.proposals.iter().copied()),
        Text::new("Unused skills", "مهارت‌های آماده").over(village.skills.iter().copied()),
    ])
}
