//! The positions that a client holds, and what it is told of one.

use std::collections::HashMap;

use kharman_domain::game::{Seat, Seats, Viewer};
use kharman_domain::matches::Rejection;
use kharman_domain::registry::{Effect, Move, Table, View};
use serde::Serialize;
use serde_json::Value;

use super::invalid;

/// A position takes about a kilobyte at most.
const MAX_POSITIONS: usize = 1_000_000;

/// The number by which a client names a position. None is given out twice.
pub(super) type Handle = u64;

#[derive(Default)]
pub(super) struct Positions {
    tables: HashMap<Handle, Table>,
    /// The seat that a position was imagined for, until a move is made in it.
    own_seats: HashMap<Handle, Seat>,
    last: Handle,
}

impl Positions {
    /// Keeps a new position, and describes it.
    pub(super) fn add(&mut self, table: Table, seat: Option<Seat>) -> Result<Outlook, Rejection> {
        if self.tables.len() >= MAX_POSITIONS {
            return Err(invalid("", format!("{MAX_POSITIONS} positions are held; drop some")));
        }
        self.last += 1;
        let outlook = Outlook::new(self.last, &table, seat);
        self.tables.insert(self.last, table);
        self.own_seats.extend(seat.map(|seat| (self.last, seat)));
        Ok(outlook)
    }

    /// The seat that is `named`, or else the one that the position was imagined for.
    pub(super) fn seat(&self, handle: Handle, named: Option<Seat>) -> Option<Seat> {
        named.or_else(|| self.own_seats.get(&handle).copied())
    }

    pub(super) fn forget_seat(&mut self, handle: Handle) {
        self.own_seats.remove(&handle);
    }

    /// A position, which must have `seat` if one is named.
    pub(super) fn get(
        &mut self,
        handle: Handle,
        seat: Option<Seat>,
    ) -> Result<&mut Table, Rejection> {
        let table = self.tables.get_mut(&handle).ok_or_else(|| unknown(handle))?;
        check_seat(table, seat).map(|()| table)
    }

    pub(super) fn remove(&mut self, handle: Handle) -> Result<(), Rejection> {
        self.forget_seat(handle);
        self.tables.remove(&handle).map(drop).ok_or_else(|| unknown(handle))
    }

    pub(super) fn len(&self) -> usize {
        self.tables.len()
    }
}

fn unknown(handle: Handle) -> Rejection {
    invalid("position", format!("there is no position {handle}"))
}

pub(super) fn check_seat(table: &Table, seat: Option<Seat>) -> Result<(), Rejection> {
    if seat.is_some_and(|seat| u8::from(seat) >= table.players()) {
        return Err(invalid(
            "seat",
            format!("this position has seats 0 to {}", table.players() - 1),
        ));
    }
    Ok(())
}

/// The seat that is named, or else the first that is to move.
pub(super) fn mover(table: &Table, seat: Option<Seat>) -> Result<Seat, Rejection> {
    seat.or(table.to_move().first()).ok_or_else(|| invalid("position", "the game is over"))
}

/// Reads a legal move of `seat`, which is given in full or as its index among the legal moves.
pub(super) fn legal_move(table: &Table, seat: Seat, given: &Value) -> Result<Move, Rejection> {
    if let Some(index) = given.as_u64() {
        let moves = table.legal_moves(seat);
        let play = usize::try_from(index).ok().and_then(|index| moves.get(index).copied());
        let reason = || format!("seat {seat} has {} legal moves, counted from 0", moves.len());
        return play.ok_or_else(|| invalid("move", reason()));
    }
    let play = Move::from_json(given).map_err(|invalid| invalid.under("move"))?;
    table.judge(seat, play).map(|()| play)
}

/// All that a search needs to take its next step.
#[derive(Serialize)]
pub(super) struct Outlook {
    position: Handle,
    to_move: Seats,
    /// Whose moves are listed.
    #[serde(skip_serializing_if = "Option::is_none")]
    seat: Option<Seat>,
    #[serde(flatten)]
    choices: Choices,
    scores: Vec<i32>,
    /// Present once the game is over.
    #[serde(skip_serializing_if = "Option::is_none")]
    ranks: Option<Vec<u8>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) effects: Option<Vec<Effect>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    view: Option<View>,
}

/// What a seat can do.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Choices {
    LegalMoves(Vec<Move>),
    LegalCount(usize),
}

impl Outlook {
    pub(super) fn new(position: Handle, table: &Table, seat: Option<Seat>) -> Self {
        let to_move = table.to_move();
        let seat = seat.or(to_move.first());
        Self {
            position,
            to_move,
            seat,
            choices: Choices::LegalMoves(seat.map_or_else(Vec::new, |it| table.legal_moves(it))),
            scores: table.scores(),
            ranks: to_move.is_empty().then(|| table.ranks()),
            effects: None,
            view: None,
        }
    }

    /// Adds the view of the seat whose moves are listed, or of the `mover` who ended the game.
    pub(super) fn show(&mut self, positions: &mut Positions, mover: Seat) -> Result<(), Rejection> {
        let viewer = Viewer::Seat(self.seat.unwrap_or(mover));
        self.view = Some(positions.get(self.position, None)?.view(viewer));
        Ok(())
    }

    /// Only counts the legal moves, which take a client longer to read than all the rest.
    pub(super) fn abridge(&mut self) {
        if let Choices::LegalMoves(moves) = &self.choices {
            self.choices = Choices::LegalCount(moves.len());
        }
    }
}
