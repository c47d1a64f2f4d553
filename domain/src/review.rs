//! Where a match was won and lost.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::game::{Dealer, Seat, Setup};
use crate::matches::{EventData, Log, Match, MatchId, Seq, Unreadable};
use crate::registry::{Move, Registered, Visitor};
use crate::strategy::hindsight::{Appraisal, Estimate, Step, appraise};

/// Chances are given in thousandths.
const PARTS: f64 = 1000.0;
/// How many moves a review may weigh, whatever the number of seats.
const EFFORT: usize = 100_000_000;

/// Every move of a match, judged by playing it out many times.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Review {
    /// The match.
    #[serde(rename = "match")]
    pub id: MatchId,
    /// One for each move, in order.
    pub items: Vec<ReviewedMove>,
}

/// One move, and how the match stood after it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ReviewedMove {
    /// The move's event.
    pub seq: Seq,
    /// Who moved.
    pub seat: Seat,
    /// Each seat's chance of winning after the move, if all play on equally well. It knows every
    /// hand, but not the order of the decks. The chances sum to 1.
    pub win_chances: Vec<f64>,
    /// The greatest standard error among those chances, from sampling alone.
    pub win_chances_error: f64,
    /// A move that was clearly better, on what the mover could know. Absent if none was found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub best: Option<Move>,
    /// The chance of winning that the mover gave away by not playing `best`, or else 0.
    pub loss: f64,
    /// The standard error of `loss`, from sampling alone.
    pub loss_error: f64,
}

impl Review {
    /// Reviews the moves in a log, which keeps a core busy for up to seconds. The same log gives
    /// the same review on every machine. It draws on every hand, so it is for a match that is over.
    pub fn of(log: &Log) -> Result<Self, Unreadable> {
        Self::with_effort(log, EFFORT)
    }

    /// A review that weighs about `effort` moves in its playouts. With less it finds fewer mistakes.
    pub fn with_effort(log: &Log, effort: usize) -> Result<Self, Unreadable> {
        let mut steps = Vec::new();
        let state = log.replay(None, |state, event| {
            if let EventData::MovePlayed { seat, play: Some(play), .. } = event.data {
                steps.push((event.seq, Step { seat, play, contenders: state.contenders() }));
            }
        })?;
        state.creation().game.visit(Reviewer { state, steps, effort })
    }
}

struct Reviewer {
    state: Match,
    steps: Vec<(Seq, Step<Move>)>,
    effort: usize,
}

impl Visitor for Reviewer {
    type Output = Result<Review, Unreadable>;

    fn visit<G: Registered>(self) -> Self::Output {
        let rules = self.state.rules();
        let options = rules.options().read::<G>().map_err(|_| Unreadable(Seq::FIRST))?;
        let setup = Setup { players: rules.players(), rules_version: rules.version(), options };
        let opening = G::deal(setup, &mut Dealer::new(self.state.deal_seed()));
        let own = |&(seq, Step { seat, play, contenders }): &(Seq, Step<Move>)| {
            Ok(Step { seat, play: G::own_move(play).ok_or(Unreadable(seq))?, contenders })
        };
        let steps = self.steps.iter().map(own).collect::<Result<Vec<_>, _>>()?;
        let appraisals = appraise(opening, rules.players(), &steps, self.effort);
        let items = self.steps.iter().zip(appraisals).map(|(&(seq, step), appraisal)| {
            let Appraisal { chances, mistake } = appraisal;
            let (loss, error) = mistake.as_ref().map_or((0.0, 0.0), |it| (it.loss, it.error));
            ReviewedMove {
                seq,
                seat: step.seat,
                win_chances: apportion(chances.iter().copied().map(Estimate::mean)),
                win_chances_error: round(chances.iter().map(|it| it.error()).fold(0.0, f64::max)),
                best: mistake.map(|it| G::any_move(it.best)),
                loss: round(loss),
                loss_error: round(error),
            }
        });
        Ok(Review { id: self.state.id(), items: items.collect() })
    }
}

fn round(chance: f64) -> f64 {
    (chance * PARTS).round() / PARTS
}

/// Rounds the running total instead of each share, so that they still sum to 1.
fn apportion(shares: impl Iterator<Item = f64>) -> Vec<f64> {
    let rounded = shares.scan(0.0, |total, share| {
        let before = round(*total);
        *total += share;
        Some(round(round(*total) - before))
    });
    rounded.collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn rounded_shares_still_sum_to_one() {
        let shares = super::apportion([1.0 / 3.0, 0.0, 1.0 / 3.0, 1.0 / 3.0].into_iter());
        assert_eq!(format!("{shares:?}"), "[0.333, 0.0, 0.334, 0.333]");
    }
}
