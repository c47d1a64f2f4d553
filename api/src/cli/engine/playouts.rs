//! Playing a position to its end many times, without a round trip for each move.

use kharman_domain::bot::Level;
use kharman_domain::game::{Dice, Seat, Viewer};
use kharman_domain::matches::Rejection;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::positions::{Handle, Positions, legal_move, mover};
use super::{Operation, invalid};

const MAX_PLAYOUTS: u32 = 1_000_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PlayOut {
    position: Handle,
    playouts: Option<u32>,
    level: Option<Level>,
    seat: Option<Seat>,
    /// Whether each playout first deals anew all that `seat` cannot see.
    #[serde(default)]
    redeal: bool,
    /// What `seat` plays first.
    r#move: Option<Value>,
    #[serde(default)]
    sample: u64,
}

/// How the playouts ended, with a mean for each seat.
#[derive(Serialize)]
struct Outcome {
    /// How many moves the bots made.
    moves: u64,
    /// A shared win is split.
    win_shares: Vec<f64>,
    mean_scores: Vec<f64>,
}

impl Operation for PlayOut {
    fn run(self, positions: &mut Positions) -> Result<impl Serialize, Rejection> {
        let playouts = self.playouts.unwrap_or(1);
        if !(1..=MAX_PLAYOUTS).contains(&playouts) {
            return Err(invalid("playouts", format!("expected 1 to {MAX_PLAYOUTS}")));
        }
        let own = positions.seat(self.position, self.seat);
        let start = &*positions.get(self.position, own)?;
        let first = self.r#move.map(|given| {
            let seat = mover(start, own)?;
            legal_move(start, seat, &given).map(|play| (seat, play))
        });
        let first = first.transpose()?;
        let viewer = mover(start, own).map_or(Viewer::Spectator, Viewer::Seat);

        let zeros = vec![0.0; start.players().into()];
        let mut outcome = Outcome { moves: 0, win_shares: zeros.clone(), mean_scores: zeros };
        let mut seeds = Dice::new(self.sample);
        for _ in 0..playouts {
            // Dice of its own give a playout the same deal whatever the earlier ones played.
            let (mut table, mut dice) = (start.clone(), Dice::new(seeds.roll()));
            if self.redeal {
                table.redeal(viewer, &mut dice);
            }
            if let Some((seat, play)) = first {
                table.apply(seat, play, None);
            }
            outcome.moves +=
                u64::from(table.play_out(self.level.unwrap_or(Level::Easy), &mut dice));
            outcome.add(&table.ranks(), &table.scores());
        }
        for sum in outcome.win_shares.iter_mut().chain(&mut outcome.mean_scores) {
            *sum /= f64::from(playouts);
        }
        Ok(outcome)
    }
}

impl Outcome {
    fn add(&mut self, ranks: &[u8], scores: &[i32]) {
        let wins = ranks.iter().map(|&rank| f64::from(rank == 1));
        let winners: f64 = wins.clone().sum();
        for (seat, (win, &score)) in wins.zip(scores).enumerate() {
            self.win_shares[seat] += win / winners;
            self.mean_scores[seat] += f64::from(score);
        }
    }
}
