//! The moves, and the list of those that are legal.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::cards::Ability;
use super::{AnyCard, Phase, Rice, RowNumber, SeasonCard, SeasonsOfRice};
use crate::game::{KindSet, Seat};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", deny_unknown_fields)]
pub enum Move {
    /// Discard any card at the opening (R2), or a season card for a mixed row (R12).
    #[serde(rename = "seasons_of_rice.discard")]
    Discard { card: AnyCard },
    /// Pay `rice` from the hand for a market card, at most once a turn (R6).
    #[serde(rename = "seasons_of_rice.buy")]
    Buy { card: SeasonCard, rice: Rice },
    /// Plant a rice card from the hand (R7).
    #[serde(rename = "seasons_of_rice.plant")]
    Plant { rice: Rice, row: RowNumber },
    /// Play a season card that has a bonus or no effect (R8).
    #[serde(rename = "seasons_of_rice.play")]
    Play { card: SeasonCard },
    /// Play a season card that plants a rice card from the hand (R9).
    #[serde(rename = "seasons_of_rice.play_plant")]
    PlayPlant { card: SeasonCard, rice: Rice, row: RowNumber },
    /// Play a season card that swaps `rice` from the hand with the lower `replace` in a row (R10).
    #[serde(rename = "seasons_of_rice.play_improve")]
    PlayImprove { card: SeasonCard, rice: Rice, row: RowNumber, replace: Rice },
    /// Play a season card that makes another seat pass its next turn (R11).
    #[serde(rename = "seasons_of_rice.play_block")]
    PlayBlock { card: SeasonCard, target: Seat },
    /// Take a pass token and end the turn (R13).
    #[serde(rename = "seasons_of_rice.pass")]
    Pass {},
}

impl SeasonsOfRice {
    pub(super) fn list_moves(&self, moves: &mut Vec<Move>) {
        let hand = &self.farmers[self.turn].hand;
        let discard = |card| Move::Discard { card };
        match self.phase {
            Phase::Opening => moves.extend(hand.kinds().map(discard)),
            Phase::Buy => {
                let offers = KindSet::of(&self.market);
                for rice in hand.rice() {
                    offers.iter().for_each(|card| moves.push(Move::Buy { card, rice }));
                }
                self.list_actions(moves);
            }
            Phase::Act => self.list_actions(moves),
            Phase::Diversity => moves.extend(hand.season_cards().map(AnyCard::from).map(discard)),
            Phase::Over => {}
        }
    }

    /// The moves of which a turn has exactly one (R5).
    fn list_actions(&self, moves: &mut Vec<Move>) {
        let farmer = &self.farmers[self.turn];
        moves.push(Move::Pass {});
        if farmer.blocked {
            return;
        }
        self.list_plantings(moves, |rice, row| Move::Plant { rice, row });
        if farmer.plays_left() > 0 {
            let in_season = |card: &SeasonCard| card.design().season == self.season;
            for card in farmer.hand.season_cards().filter(in_season) {
                self.list_plays(moves, card);
            }
        }
    }

    fn list_plays(&self, moves: &mut Vec<Move>, card: SeasonCard) {
        let farmer = &self.farmers[self.turn];
        match card.design().ability {
            Ability::Nothing | Ability::Bonus(..) => moves.push(Move::Play { card }),
            Ability::Plant => {
                self.list_plantings(moves, |rice, row| Move::PlayPlant { card, rice, row });
            }
            Ability::Improve => {
                for row in RowNumber::ALL {
                    for replace in KindSet::of(farmer.farm[row].cards()).iter() {
                        let better = farmer.hand.rice().filter(|it| it.value() > replace.value());
                        moves.extend(better.map(|rice| Move::PlayImprove {
                            card,
                            rice,
                            row,
                            replace,
                        }));
                    }
                }
            }
            Ability::Block => {
                let rivals = self.turn.clockwise(self.players).skip(1);
                let targets = rivals.filter(|&rival| !self.farmers[rival].blocked);
                moves.extend(targets.map(|target| Move::PlayBlock { card, target }));
            }
        }
    }

    fn list_plantings(&self, moves: &mut Vec<Move>, spell: impl Fn(Rice, RowNumber) -> Move) {
        let farmer = &self.farmers[self.turn];
        let open_rows = farmer.farm.open_rows();
        for rice in farmer.hand.rice() {
            moves.extend(open_rows.iter().map(|&row| spell(rice, row)));
        }
    }
}
