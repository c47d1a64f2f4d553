//! Why a move is refused. Only the mover's own hand and the open table are ever consulted.

use super::cards::Ability;
use super::farmer::{Farmer, PLAYS};
use super::{AnyCard, Deck, Move, Phase, Rice, RowNumber, SeasonCard, SeasonsOfRice};
use crate::game::{Persian, Refusal, Seat, require};

type Verdict = Result<(), Refusal>;

impl SeasonsOfRice {
    pub(super) fn judge(&self, play: Move) -> Verdict {
        self.judge_timing(play)?;
        match play {
            Move::Discard { card } if self.phase == Phase::Opening => self.judge_held(card, "R2"),
            Move::Discard { card } => {
                require!(
                    card.deck() != Deck::Rice,
                    "R12",
                    "a mixed row costs a season card",
                    "برای ردیف مخلوط باید کارت فصل دور انداخت"
                );
                self.judge_held(card, "R12")
            }
            Move::Buy { card, rice } => {
                require!(
                    self.market.contains(&card),
                    "R6",
                    "the market shows no {card}",
                    "در بازار {card} نیست",
                    card
                );
                self.judge_held(rice, "R6")
            }
            Move::Plant { rice, row } => self.judge_planting(rice, row),
            Move::Play { card } => self.judge_card(card, Ability::Nothing),
            Move::PlayPlant { card, rice, row } => {
                self.judge_card(card, Ability::Plant)?;
                self.judge_planting(rice, row)
            }
            Move::PlayImprove { card, rice, row, replace } => {
                self.judge_card(card, Ability::Improve)?;
                self.judge_improvement(rice, row, replace)
            }
            Move::PlayBlock { card, target } => {
                self.judge_card(card, Ability::Block)?;
                self.judge_target(target)
            }
            Move::Pass {} => Ok(()),
        }
    }

    fn mover(&self) -> &Farmer {
        &self.farmers[self.turn]
    }

    /// Whether this is the moment for a move of this type.
    fn judge_timing(&self, play: Move) -> Verdict {
        let discards = matches!(play, Move::Discard { .. });
        match self.phase {
            Phase::Opening => require!(
                discards,
                "R2",
                "the game opens with two discards",
                "بازی با دور انداختن دو کارت آغاز می‌شود"
            ),
            Phase::Diversity => {
                require!(
                    discards,
                    "R12",
                    "you mixed a row and must first discard a season card",
                    "ردیفتان یکدست نیست و نخست باید یک کارت فصل دور بیندازید"
                );
            }
            Phase::Buy | Phase::Act | Phase::Over => {
                require!(!discards, "R5", "you owe no discard", "اکنون نباید کارتی دور بیندازید");
                if matches!(play, Move::Buy { .. }) {
                    require!(
                        self.phase == Phase::Buy,
                        "R5",
                        "you have already bought this turn",
                        "در این نوبت خرید کرده‌اید"
                    );
                } else if self.mover().blocked {
                    require!(
                        play == Move::Pass {},
                        "R11",
                        "you are blocked and must pass",
                        "مسدودید و باید پاس بدهید"
                    );
                }
            }
        }
        Ok(())
    }

    fn judge_held(&self, card: impl Into<AnyCard>, rule: &'static str) -> Verdict {
        let card = card.into();
        require!(self.mover().hand.holds(card), rule, "you hold no {card}", "{card} ندارید", card);
        Ok(())
    }

    fn judge_planting(&self, rice: Rice, row: RowNumber) -> Verdict {
        self.judge_held(rice, "R7")?;
        require!(!self.mover().farm[row].is_full(), "R7", "row {row} is full", "ردیف {row} پر است");
        Ok(())
    }

    /// Whether `card` can be played now, by the move that is meant for the ability `used`.
    fn judge_card(&self, card: SeasonCard, used: Ability) -> Verdict {
        self.judge_held(card, "R8")?;
        let (design, now) = (card.design(), self.season);
        let season = design.season;
        require!(
            season == now,
            "R8",
            "{card} is for {season} and it is {now}",
            "{card} برای {season} است و اکنون {now} است",
            card,
            season,
            now
        );
        require!(
            self.mover().plays_left() > 0,
            "R8",
            "you have played {PLAYS} cards this season",
            "در این فصل {PLAYS} کارت بازی کرده‌اید"
        );
        let (verb, rule) = verb_for(design.ability);
        require!(
            verb == verb_for(used).0,
            rule,
            "{card} is played with seasons_of_rice.{verb}",
            "{card} با حرکت seasons_of_rice.{verb} بازی می‌شود",
            card
        );
        Ok(())
    }

    fn judge_improvement(&self, rice: Rice, row: RowNumber, replace: Rice) -> Verdict {
        self.judge_held(rice, "R10")?;
        let planted = self.mover().farm[row].cards();
        require!(
            planted.contains(&replace),
            "R10",
            "row {row} holds no {replace}",
            "در ردیف {row} {replace} نیست",
            replace
        );
        require!(
            rice.value() > replace.value(),
            "R10",
            "{rice} is not higher than {replace}",
            "{rice} از {replace} باارزش‌تر نیست",
            rice,
            replace
        );
        Ok(())
    }

    fn judge_target(&self, target: Seat) -> Verdict {
        require!(
            u8::from(target) < self.players,
            "R11",
            "this match has no seat {target}",
            "این مسابقه صندلی {target} ندارد"
        );
        require!(
            target != self.turn,
            "R11",
            "you cannot block yourself",
            "نمی‌توانید خودتان را مسدود کنید"
        );
        require!(
            !self.farmers[target].blocked,
            "R11",
            "seat {target} is already blocked",
            "صندلی {target} از پیش مسدود است"
        );
        Ok(())
    }
}

/// The move that plays a card with this ability, and the rule that describes it.
const fn verb_for(ability: Ability) -> (&'static str, &'static str) {
    match ability {
        Ability::Nothing | Ability::Bonus(..) => ("play", "R8"),
        Ability::Plant => ("play_plant", "R9"),
        Ability::Improve => ("play_improve", "R10"),
        Ability::Block => ("play_block", "R11"),
    }
}
