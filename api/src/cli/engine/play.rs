//! The requests that read or change one position.

use kharman_domain::bot::Level;
use kharman_domain::game::{Dice, Seat, Viewer};
use kharman_domain::matches::Rejection;
use kharman_domain::registry::{Move, View};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::positions::{Handle, Outlook, Positions, legal_move, mover};
use super::{Operation, invalid};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct List {
    position: Handle,
    seat: Option<Seat>,
}

impl Operation for List {
    fn run(self, positions: &mut Positions) -> Result<impl Serialize, Rejection> {
        let seat = positions.seat(self.position, self.seat);
        Ok(Outlook::new(self.position, positions.get(self.position, seat)?, seat))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[expect(clippy::struct_excessive_bools, reason = "each is a field of the request")]
pub(super) struct Apply {
    position: Handle,
    seat: Option<Seat>,
    r#move: Value,
    /// Whether to leave the position as it is, and play on a new one.
    #[serde(default)]
    copy: bool,
    #[serde(default)]
    effects: bool,
    /// Whether to count the legal moves instead of listing them.
    #[serde(default)]
    brief: bool,
    #[serde(default)]
    view: bool,
}

impl Operation for Apply {
    fn run(self, positions: &mut Positions) -> Result<impl Serialize, Rejection> {
        let seat = positions.seat(self.position, self.seat);
        let table = positions.get(self.position, seat)?;
        let seat = mover(table, seat)?;
        let play = legal_move(table, seat, &self.r#move)?;
        let mut effects = self.effects.then(Vec::new);
        let mut outlook = if self.copy {
            let mut copy = table.clone();
            copy.apply(seat, play, effects.as_mut());
            positions.add(copy, None)?
        } else {
            table.apply(seat, play, effects.as_mut());
            let outlook = Outlook::new(self.position, table, None);
            positions.forget_seat(self.position);
            outlook
        };
        let viewer = Viewer::Seat(seat);
        outlook.effects = effects.map(|all| all.iter().map(|it| it.seen_by(viewer)).collect());
        if self.brief {
            outlook.abridge();
        }
        if self.view {
            outlook.show(positions, seat)?;
        }
        Ok(outlook)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Bot {
    position: Handle,
    level: Option<Level>,
    seat: Option<Seat>,
    #[serde(default)]
    sample: u64,
}

#[derive(Serialize)]
struct Choice {
    seat: Seat,
    r#move: Move,
    /// Its place among the legal moves.
    index: usize,
}

impl Operation for Bot {
    fn run(self, positions: &mut Positions) -> Result<impl Serialize, Rejection> {
        let seat = positions.seat(self.position, self.seat);
        let table = positions.get(self.position, seat)?;
        let (seat, level) = (mover(table, seat)?, self.level.unwrap_or(Level::Medium));
        let chosen = table.bot_move(seat, level, &mut Dice::new(self.sample));
        let mut moves = table.legal_moves(seat).into_iter().enumerate();
        let choice = moves.find(|&(_, play)| Some(play) == chosen);
        let idle = || invalid("seat", format!("seat {seat} is not to move"));
        choice.map(|(index, r#move)| Choice { seat, r#move, index }).ok_or_else(idle)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Duplicate {
    position: Handle,
}

impl Operation for Duplicate {
    fn run(self, positions: &mut Positions) -> Result<impl Serialize, Rejection> {
        let copy = positions.get(self.position, None)?.clone();
        positions.add(copy, positions.seat(self.position, None))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Redeal {
    position: Handle,
    seat: Option<Seat>,
    #[serde(default)]
    sample: u64,
}

impl Operation for Redeal {
    fn run(self, positions: &mut Positions) -> Result<impl Serialize, Rejection> {
        let listed = positions.seat(self.position, None);
        let table = positions.get(self.position, self.seat)?;
        let viewer = self.seat.map_or(Viewer::Spectator, Viewer::Seat);
        table.redeal(viewer, &mut Dice::new(self.sample));
        Ok(Outlook::new(self.position, table, listed))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Look {
    position: Handle,
    seat: Option<Seat>,
    #[serde(default)]
    reveal: bool,
}

#[derive(Serialize)]
struct Sight {
    view: View,
}

impl Operation for Look {
    fn run(self, positions: &mut Positions) -> Result<impl Serialize, Rejection> {
        let viewer = match self.seat {
            _ if self.reveal => Viewer::Omniscient,
            Some(seat) => Viewer::Seat(seat),
            None => Viewer::Spectator,
        };
        Ok(Sight { view: positions.get(self.position, self.seat)?.view(viewer) })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Forget {
    position: Handle,
}

impl Operation for Forget {
    fn run(self, positions: &mut Positions) -> Result<impl Serialize, Rejection> {
        positions.remove(self.position).map(|()| json!({"held": positions.len()}))
    }
}
