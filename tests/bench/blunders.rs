//! Whether reviews find the moves that lose much, and blame only moves that lose something.
//!
//! The judge shares no code with the review. It plays out as `kharman engine` does.

use anyhow::{Context, Result};
use kharman_domain::bot::Level::Medium;
use kharman_domain::game::{DealSeed, Dice, Seat, Viewer};
use kharman_domain::matches::{Blueprint, Change, Log, SeatRequest};
use kharman_domain::proof::Secret;
use kharman_domain::registry::{GameId, Move, Options, Ruleset, Table};
use kharman_domain::time::Timestamp;

/// A review should flag a move that loses this much chance of winning.
pub(crate) const BLUNDER: f64 = 0.25;
/// It should flag no move that loses less than this.
pub(crate) const SLIP: f64 = 0.05;

/// About how many moves are planted in a match. With many more, few matches would stay open.
const PLANTED: usize = 10;
/// On how many deals each of two moves is played out to measure a loss.
const TRIALS: u32 = 600;

/// A move, and the position that it was made in.
pub(crate) struct Decision {
    table: Table,
    seat: Seat,
    play: Move,
    pub(crate) is_planted: bool,
}

/// A match between `medium` bots, under the newest rules, in which some moves are random.
pub(crate) fn plant(game: GameId, players: usize, number: u64) -> Result<(Log, Vec<Decision>)> {
    let mut dice = Dice::new(number);
    let seed = DealSeed::from(std::array::from_fn::<u8, 32, _>(|_| dice.roll().to_be_bytes()[0]));
    let mut blueprint = Blueprint::new(game, vec![SeatRequest::Bot { level: Medium }; players]);
    blueprint.seed = Some(seed);
    let rules = Ruleset::new(game, blueprint.rules_version, players, &Options::default())?;
    let mut table = rules.deal(seed);
    let length = usize::try_from(table.clone().play_out(Medium, &mut dice))?;
    let mut decisions = Vec::new();
    while let Some(seat) = table.to_move().first() {
        let sensible = table.bot_move(seat, Medium, &mut dice).context("a bot found no move")?;
        let mut others = table.legal_moves(seat);
        others.retain(|&it| it != sensible);
        let planted = dice.pick(&others).filter(|_| dice.below(length) < PLANTED);
        let (play, is_planted) = (planted.unwrap_or(sensible), planted.is_some());
        decisions.push(Decision { table: table.clone(), seat, play, is_planted });
        table.apply(seat, play, None);
    }
    let moves: Vec<_> = decisions.iter().map(|it| (it.seat, it.play)).collect();
    let (id, secret) = ([0; 16].into(), Secret::from([0; 32]));
    let creation = blueprint.settle(id, [0; 16].into(), &secret)?;
    let records = Change::create(creation, secret, Timestamp::from_millis(0), &moves)?.records;
    Ok((Log { id, secret, records }, decisions))
}

impl Decision {
    /// What the move lost against the best of all legal moves. Each round drops two thirds of them.
    pub(crate) fn loss(&self) -> f64 {
        let others = self.table.legal_moves(self.seat).into_iter().filter(|&it| it != self.play);
        let mut others: Vec<_> = others.map(|play| (play, 0.0_f64)).collect();
        let mut deals = TRIALS..TRIALS + 24;
        while others.len() > 1 {
            for (play, wins) in &mut others {
                *wins += deals.clone().map(|deal| self.share(*play, deal)).sum::<f64>();
            }
            others.sort_by(|(_, one), (_, other)| other.total_cmp(one));
            others.truncate(others.len().div_ceil(3));
            deals = deals.end..deals.end + 2 * (deals.end - deals.start);
        }
        others.first().map_or(0.0, |&(best, _)| self.loss_against(best))
    }

    /// What the move lost against another, on deals that had no part in choosing that one.
    pub(crate) fn loss_against(&self, other: Move) -> f64 {
        let gains = (0..TRIALS).map(|deal| self.share(other, deal) - self.share(self.play, deal));
        gains.sum::<f64>() / f64::from(TRIALS)
    }

    /// The mover's part of the win in one playout from what they know.
    fn share(&self, play: Move, deal: u32) -> f64 {
        let (mut table, mut dice) = (self.table.clone(), Dice::new(deal.into()));
        table.redeal(Viewer::Seat(self.seat), &mut dice);
        table.apply(self.seat, play, None);
        table.play_out(Medium, &mut dice);
        let wins: Vec<_> = table.ranks().into_iter().map(|rank| f64::from(rank == 1)).collect();
        wins[self.seat.index()] / wins.iter().sum::<f64>()
    }
}
