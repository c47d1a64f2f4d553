//! Why a move is refused. Only the mover's own hand and the open table are ever consulted.

use super::cards::Ability;
use super::farmer::{Farmer, PLAYS};
use super::{AnyCard, Deck, Move, Phase, Rice, RowNumber, SeasonCard, SeasonsOfRice};
use crate::game::{Refusal, Seat, require};

type Verdict = Result<(), Refusal>;

impl SeasonsOfRice {
    pub(super) fn judge(&self, play: Move) -> Verdict {
        self.judge_timing(play)?;
        match play {
            Move::Discard { card } if self.phase == Phase::Opening => self.judge_held(card, "R2"),
            Move::Discard { card } => {
                require!(card.deck() != Deck::Rice, "R12", "a mixed row costs a season card");
                self.judge_held(card, "R12")
            }
            Move::Buy { card, rice } => {
                require!(self.market.contains(&card), "R6", "the market shows no {card}");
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
            Phase::Opening => require!(discards, "R2", "the game opens with two discards"),
            Phase::Diversity => {
                require!(discards, "R12", "you mixed a row and must first discard a season card");
            }
            Phase::Buy | Phase::Act | Phase::Over => {
                require!(!discards, "R5", "you owe no discard");
                if matches!(play, Move::Buy { .. }) {
                    require!(self.phase == Phase::Buy, "R5", "you have already bought this turn");
                } else if self.mover().blocked {
                    require!(play == Move::Pass {}, "R11", "you are blocked and must pass");
                }
            }
        }
        Ok(())
    }

    fn judge_held(&self, card: impl Into<AnyCard>, rule: &'static str) -> Verdict {
        let card = card.into();
        require!(self.mover().hand.holds(card), rule, "you hold no {card}");
        Ok(())
    }

    fn judge_planting(&self, rice: Rice, row: RowNumber) -> Verdict {
        self.judge_held(rice, "R7")?;
        require!(!self.mover().farm[row].is_full(), "R7", "row {row} is full");
        Ok(())
    }

    /// Whether `card` can be played now, by the move that is meant for the ability `used`.
    fn judge_card(&self, card: SeasonCard, used: Ability) -> Verdict {
        self.judge_held(card, "R8")?;
        let (design, now) = (card.design(), self.season);
        require!(design.season == now, "R8", "{card} is for {} and it is {now}", design.season);
        require!(self.mover().plays_left() > 0, "R8", "you have played {PLAYS} cards this season");
        let (verb, rule) = verb_for(design.ability);
        require!(verb == verb_for(used).0, rule, "{card} is played with seasons_of_rice.{verb}");
        Ok(())
    }

    fn judge_improvement(&self, rice: Rice, row: RowNumber, replace: Rice) -> Verdict {
        self.judge_held(rice, "R10")?;
        let planted = self.mover().farm[row].cards();
        require!(planted.contains(&replace), "R10", "row {row} holds no {replace}");
        require!(rice.value() > replace.value(), "R10", "{rice} is not higher than {replace}");
        Ok(())
    }

    fn judge_target(&self, target: Seat) -> Verdict {
        require!(u8::from(target) < self.players, "R11", "this match has no seat {target}");
        require!(target != self.turn, "R11", "you cannot block yourself");
        require!(!self.farmers[target].blocked, "R11", "seat {target} is already blocked");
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
