//! Why a move is not legal.

use super::face::{Cost, Trait};
use super::pieces::Amount;
use super::trade::{HIGHEST_PRICE, OFFERS_A_SEASON};
use super::village::{Building, PLOTS};
use super::{Card, Choice, Color, Keyflower, Move, Offer, Open, Phase, Season, Village};
use crate::game::{Refusal, Seat, require};

type Verdict = Result<(), Refusal>;

impl Keyflower {
    pub(super) fn judge(&self, seat: Seat, play: Move) -> Verdict {
        self.judge_timing(play)?;
        let village = &self.villages[seat];
        match play {
            Move::Pick { slot } => {
                let is_there = self.decks.face_down().any(|(other, _)| other == slot);
                require!(is_there, "K3", "there is no face-down card in slot {slot}");
            }
            Move::Bid { card, color } => self.judge_bid(seat, card, color)?,
            Move::Confirm {} => self.judge_confirm(seat)?,
            Move::Take { card } => self.judge_take(seat, card)?,
            Move::Build { card } => {
                require!(
                    village.proposals().contains(card),
                    "K15",
                    "the {card} is not among your proposals"
                );
                require!(village.has_room(), "K15", "your village already has {PLOTS} buildings");
                village.judge_payment(card.face().cost, "K15")?;
            }
            Move::Place { card, color } => village.judge_placing(card, color)?,
            Move::Activate { card, choice } => {
                require!(choice != Choice::Exchange, "K18", "an exchange is a move of its own");
                village.judge_activation(card, choice)?;
            }
            Move::Exchange { card, give, get } => {
                village.judge_activation(card, Choice::Exchange)?;
                require!(give != get, "K18", "{give} can only be exchanged for another resource");
                require!(village.resources[give] > 0, "K18", "you have no {give} to give");
            }
            Move::Offer { seller, resource, price } => {
                self.judge_offer(seat, Offer { seller, resource, price })?;
            }
            Move::Accept {} | Move::Decline {} => {
                require!(self.open.is_some(), "K19", "there is no offer to answer");
            }
            Move::Use { card, choice } => {
                require!(
                    !village.used_skills.contains(card),
                    "K20",
                    "you have already used the {card}"
                );
                require!(
                    village.unused_skills().contains(card),
                    "K20",
                    "the {card} is not among your skills"
                );
                require!(
                    card.face().amount(choice).is_some(),
                    "K20",
                    "the {card} does not give {choice}"
                );
            }
            Move::Pass {} => {}
        }
        Ok(())
    }

    /// Whether the phase, or what is open, allows a move of this sort at all.
    fn judge_timing(&self, play: Move) -> Verdict {
        let is_pick = matches!(play, Move::Pick { .. });
        match (self.phase, self.open) {
            (Phase::Over, _) => require!(false, "K24", "the game is over"),
            (Phase::Pick, _) => require!(is_pick, "K3", "you must first pick a face-down card"),
            (_, Some(Open::Bid(lot))) => {
                let adds = matches!(play, Move::Bid { card, .. } if card == lot);
                let fits = adds || play == Move::Confirm {};
                require!(fits, "K8", "you must add to your open bid on the {lot} or confirm it");
            }
            (_, Some(Open::Placing(building))) => {
                let adds = matches!(play, Move::Place { card, .. } if card == building);
                let fits = adds || play == Move::Confirm {};
                require!(fits, "K16", "you must place another worker on the {building} or confirm");
            }
            (_, Some(Open::Offer(_))) => {
                let fits = matches!(play, Move::Accept {} | Move::Decline {});
                require!(fits, "K19", "you must accept or decline the offer");
            }
            (Phase::Auction, None) => {
                let fits = matches!(play, Move::Bid { .. } | Move::Pass {});
                require!(fits, "K10", "a turn in the opening auction is a bid or a pass");
            }
            (Phase::Turns, None) => require!(!is_pick, "K3", "the picks are over"),
            (Phase::LastCall, None) => {
                let fits = matches!(play, Move::Use { .. } | Move::Pass {});
                require!(fits, "K24", "a turn in the last call is the use of a skill or a pass");
            }
        }
        Ok(())
    }

    fn judge_bid(&self, seat: Seat, card: Card, color: Color) -> Verdict {
        let (centre, reserve) = (&self.centre, self.villages[seat].reserve);
        require!(centre.lots.contains(card), "K7", "the {card} is not a lot");
        require!(reserve[color] > 0, "K7", "you have no {color} worker in reserve");
        if self.phase == Phase::Auction {
            let is_on_sale = self.season != Season::Spring || centre.holder(card).is_some();
            require!(
                is_on_sale,
                "K10",
                "spring auctions only held lots, and nobody holds the {card}"
            );
            require!(centre.leader(card) != Some(seat), "K10", "you already lead the {card}");
        }
        let (most, target) =
            (centre.value(seat, card) + reserve.worth(), centre.target(seat, card));
        require!(most >= target, "K9", "you can bid at most {most} and must reach {target}");
        Ok(())
    }

    fn judge_confirm(&self, seat: Seat) -> Verdict {
        require!(self.open.is_some(), "K8", "there is no open bid or placing to confirm");
        if let Some(Open::Bid(card)) = self.open {
            let (value, target) = (self.centre.value(seat, card), self.centre.target(seat, card));
            require!(value >= target, "K9", "this bid is worth {value} and must reach {target}");
        }
        Ok(())
    }

    fn judge_take(&self, seat: Seat, card: Card) -> Verdict {
        let has_taken = self.villages[seat].this_season.has_taken;
        require!(!has_taken, "K14", "you have used up this season's take");
        require!(self.centre.lots.contains(card), "K14", "the {card} is not a lot");
        require!(card.is_building(), "K14", "the {card} is a skill, and only buildings are taken");
        let leader = self.centre.leader(card).unwrap_or(seat);
        require!(leader == seat, "K14", "seat {leader} leads the {card}");
        Ok(())
    }

    fn judge_offer(&self, seat: Seat, Offer { seller, resource, price }: Offer) -> Verdict {
        let buyer = &self.villages[seat];
        require!(buyer.has(Trait::Trade), "K19", "none of your buildings lets you trade");
        let may_offer = buyer.offers_left() > 0;
        require!(may_offer, "K19", "you have made this season's {OFFERS_A_SEASON} offers");
        require!(seller != seat, "K19", "you cannot buy from yourself");
        require!(u8::from(seller) < self.players, "K19", "there is no seat {seller}");
        let stock = self.villages[seller].resources[resource];
        require!(stock > 0, "K19", "seat {seller} has no {resource}");
        let is_in_range = (1..=HIGHEST_PRICE).contains(&price);
        require!(is_in_range, "K19", "a price is 1 to {HIGHEST_PRICE} coins, not {price}");
        buyer.judge_payment(Cost { coins: price, ..Cost::default() }, "K19")
    }
}

impl Village {
    fn judge_placing(&self, card: Card, color: Color) -> Verdict {
        let free_spaces = self.building(card).map(Building::free_spaces);
        require!(free_spaces.is_some(), "K16", "the {card} is not in your village");
        require!(free_spaces != Some(0), "K16", "the {card} has no free space");
        require!(self.reserve[color] > 0, "K16", "you have no {color} worker in reserve");
        Ok(())
    }

    fn judge_activation(&self, card: Card, choice: Choice) -> Verdict {
        let waiting = self.building(card).map(|building| building.waiting.size());
        require!(waiting.is_some(), "K17", "the {card} is not in your village");
        require!(waiting != Some(0), "K17", "no worker waits on the {card}");
        require!(card.face().amount(choice).is_some(), "K17", "the {card} does not give {choice}");
        self.judge_payment(self.activation_cost(card, choice), "K17")
    }

    fn judge_payment(&self, cost: Cost, rule: &'static str) -> Verdict {
        for (due, what) in cost.parts() {
            let held = what.resource().map_or(self.coins, |it| self.resources[it].into());
            require!(
                held >= due.into(),
                rule,
                "this costs {} and you have {held}",
                Amount(due, what)
            );
        }
        Ok(())
    }
}
