//! Several moves of one seat, decided together.

use super::{Command, EventData, Match, Record, Rejection, Seq};
use crate::game::Seat;
use crate::json::Invalid;
use crate::player::Caller;
use crate::registry::Move;

/// Moves that a caller wants played one after another.
#[derive(Debug, Clone)]
pub struct Turn {
    /// May be left out when only one can be meant.
    pub seat: Option<Seat>,
    pub moves: Vec<Move>,
    /// As for the first move alone.
    pub expected_seq: Option<Seq>,
}

/// The moves of a turn that are legal, up to the first that is not.
#[derive(Debug, Clone, Default)]
pub(crate) struct DecidedTurn {
    /// One for each move that is played.
    pub(crate) events: Vec<EventData>,
    /// Why the next is not.
    pub(crate) refusal: Option<Rejection>,
}

impl Match {
    /// Judges each move as if it had been sent alone. Those before a refused one stand, or else a
    /// caller could try a draw, learn from the refusal what it brought, and have it undone.
    pub(crate) fn decide_turn(
        &self,
        caller: Caller,
        turn: &Turn,
    ) -> Result<DecidedTurn, Rejection> {
        self.admit(caller)?;
        self.check_list(&turn.moves)?;
        if turn.moves.is_empty() {
            return Err(Invalid::new("moves", "a turn has at least one move").into());
        }
        let (mut state, mut decided) = (self.clone(), DecidedTurn::default());
        let Turn { seat, mut expected_seq, .. } = *turn;
        for &play in &turn.moves {
            let command = Command::Play { seat, play, expected_seq: expected_seq.take() };
            match state.decide(caller, command) {
                Ok(events) => {
                    decided.events.extend_from_slice(&events);
                    state.suppose(events);
                }
                Err(refusal) if decided.events.is_empty() => return Err(refusal),
                Err(refusal) => return Ok(DecidedTurn { refusal: Some(refusal), ..decided }),
            }
        }
        Ok(decided)
    }

    /// Applies moves, and any end that they bring, with no hash: the result only judges the next.
    fn suppose(&mut self, moves: Vec<EventData>) {
        let mut moves = moves.into_iter();
        while let Some(data) = moves.next().or_else(|| self.consequence()) {
            let (seq, at, hash) = (self.seq().next(), self.updated_at(), self.head());
            self.evolve(&Record { seq, at, data: String::new(), hash }, &data, None);
        }
    }
}
