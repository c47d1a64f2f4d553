//! Whether a mover had a better move. It sees only their [`Knowledge`], so bad luck is no mistake.

use std::cmp::Reverse;

use super::playout::Player;
use super::{Estimate, Step};
use crate::game::{Dice, Silent};
use crate::strategy::{Knowledge, Strategy};

/// How many other moves are considered, the most appealing first.
const RIVALS: usize = 32;
/// On how many deals a move is tried at a time.
const BATCH: u32 = 2;
/// A loss is reported if it is still this great with `CAUTION` errors taken off.
const LEAST_LOSS: f64 = 0.06;
const CAUTION: f64 = 1.5;
/// A move is worth trying for what it would gain if it were this many errors better than it looks.
const HOPE: f64 = 2.0;

/// Before any playout, a move is taken to gain about this much over the move made, if it has more
/// appeal, and to lose as much otherwise. Each place in the order of appeal takes off `A_PLACE`.
const HUNCH: f64 = 0.04;
const A_PLACE: f64 = 0.003;
/// The standard deviation of real gains around that hunch.
const SPREAD: f64 = 0.16;
/// The usual variance of the gain on one deal, which a few deals cannot show.
const NOISE: f64 = 0.4;

/// A better move than the one made.
pub(crate) struct Mistake<M> {
    pub(crate) best: M,
    /// The chance of winning that the mover gave away.
    pub(crate) loss: f64,
    /// How far off that may be.
    pub(crate) error: f64,
}

/// The search for a better move than one that was made. It goes on a little at a time.
pub(super) struct Inquiry<'a, G: Strategy> {
    knowledge: Knowledge<'a, G>,
    step: Step<G::Move>,
    /// Decides the deals.
    seed: u64,
    /// The mover's part of the win after the move made, on each deal where it was needed.
    outcomes: Vec<Option<f64>>,
    chance: Estimate,
    rivals: Vec<Rival<G::Move>>,
}

/// A move that could have been made instead.
struct Rival<M> {
    play: M,
    hunch: f64,
    /// What it gained over the move made, deal by deal.
    gains: Estimate,
    /// The hunch and the gains, each weighed by its precision. The luckiest of many moves looks
    /// better than it is, and the hunch draws it back.
    gain: f64,
    error: f64,
}

impl<M> Rival<M> {
    fn new(play: M, hunch: f64) -> Self {
        Self { play, hunch, gains: Estimate::default(), gain: hunch, error: SPREAD }
    }

    fn add(&mut self, gain: f64) {
        self.gains.add(gain);
        let count = f64::from(self.gains.count());
        let measured = count * count / (self.gains.scatter() + NOISE);
        let guessed = 1.0 / (SPREAD * SPREAD);
        self.gain = (measured * self.gains.mean() + guessed * self.hunch) / (measured + guessed);
        self.error = (1.0 / (measured + guessed)).sqrt();
    }

    fn at_best(&self) -> f64 {
        self.gain + HOPE * self.error
    }

    fn at_least(&self) -> f64 {
        self.gain - CAUTION * self.error
    }
}

impl<'a, G: Strategy> Inquiry<'a, G> {
    pub(super) fn new(knowledge: Knowledge<'a, G>, step: Step<G::Move>, number: u64) -> Self {
        let (Step { seat, play: made, contenders }, mut dice) = (step, Dice::new(number));
        let (guess, mut moves) = (knowledge.imagine(&mut dice), Vec::new());
        if contenders.contains(seat) {
            guess.legal_moves(seat, &mut moves);
        }
        moves.retain(|&play| play != made && !guess.is_redundant(seat, play));
        moves.sort_by_cached_key(|&play| Reverse(guess.appeal(seat, play)));
        let rivals = (0_u8..).zip(moves.into_iter().take(RIVALS)).map(|(place, play)| {
            let appeals = guess.appeal(seat, play) > guess.appeal(seat, made);
            Rival::new(play, if appeals { HUNCH } else { -HUNCH } - A_PLACE * f64::from(place))
        });
        let (seed, chance) = (dice.roll(), Estimate::default());
        Self { knowledge, step, seed, outcomes: Vec::new(), chance, rivals: rivals.collect() }
    }

    /// How much more the move may have lost than is known by now.
    pub(super) fn doubt(&self) -> f64 {
        // No move gains more than the move made left to gain.
        let room = 1.0 - self.chance.mean() + 1.0 / f64::from(self.chance.count() + 1).sqrt();
        let at_best = self.rivals.iter().map(Rival::at_best).fold(0.0, f64::max);
        at_best.min(room) - self.mistake().map_or(0.0, |it| it.loss)
    }

    /// Tries the most promising move on some more deals.
    pub(super) fn pursue(&mut self, player: &mut Player<G>) {
        let promise = self.rivals.iter().map(Rival::at_best).enumerate();
        let Some((index, _)) = promise.max_by(|(_, one), (_, other)| one.total_cmp(other)) else {
            return;
        };
        for _ in 0..BATCH {
            let Rival { play, gains, .. } = self.rivals[index];
            let gain = self.compare(play, gains.count(), player);
            self.rivals[index].add(gain);
        }
    }

    /// What `play` gains over the move made. Both get the same deal and the same dice, so that
    /// luck cancels out.
    fn compare(&mut self, play: G::Move, deal: u32, player: &mut Player<G>) -> f64 {
        let Step { seat, play: made, contenders } = self.step;
        let mut dice = Dice::new(self.seed ^ u64::from(deal));
        let (position, luck) = (self.knowledge.imagine(&mut dice), dice.roll());
        let [ours, theirs] = [made, play].map(|play| {
            let mut position = position;
            position.apply(seat, play, &mut Silent);
            player.finish_turn(position, seat, &mut dice.clone())
        });
        // Often they are the same moves in another order.
        if ours == theirs {
            return 0.0;
        }
        let mut outcome =
            |position| player.play_out(position, &mut Dice::new(luck)).share(seat, contenders);
        let deal = deal as usize;
        self.outcomes.resize(self.outcomes.len().max(deal + 1), None);
        let made = *self.outcomes[deal].get_or_insert_with(|| {
            let share = outcome(ours);
            self.chance.add(share);
            share
        });
        outcome(theirs) - made
    }

    pub(super) fn mistake(&self) -> Option<Mistake<G::Move>> {
        let best = self.rivals.iter().max_by(|a, b| a.at_least().total_cmp(&b.at_least()))?;
        let mistake = Mistake { best: best.play, loss: best.gain, error: best.error };
        (best.at_least() >= LEAST_LOSS).then_some(mistake)
    }
}
