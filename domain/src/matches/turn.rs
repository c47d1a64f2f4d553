//! Several moves of one seat, decided together.

use super::{EventData, Match, Record, Rejection, Seq};
use crate::game::Seat;
use crate::json::Invalid;
use crate::player::Caller;
use crate::registry::Move;
use crate::signature::SignatureValue;

/// Moves that a caller wants played one after another.
#[derive(Debug, Clone)]
pub struct Turn {
    /// May be left out when only one can be meant.
    pub seat: Option<Seat>,
    pub moves: Vec<Move>,
    /// As for the first move alone.
    pub expected_seq: Option<Seq>,
    /// One for each move, if the seat has a key.
    pub signatures: Vec<SignatureValue>,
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
        let Turn { seat, mut expected_seq, ref moves, ref signatures } = *turn;
        let player = self.player_for(caller, seat)?;
        let seat = self.acting_seat(player, seat)?;
        // Check every signature first. Otherwise a wrong one could undo the moves before it, and so
        // let a caller try a draw.
        let signed =
            self.check_signatures(seat, expected_seq, moves, ("signatures", signatures))?;
        let (mut state, mut decided) = (self.clone(), DecidedTurn::default());
        for (index, &play) in moves.iter().enumerate() {
            match state.check_move(seat, play, expected_seq.take()) {
                Ok(()) => {
                    let signed = signed.get(index).copied().map(Box::new);
                    let event = EventData::MovePlayed { seat, play: Some(play), signed };
                    decided.events.push(event.clone());
                    state.suppose(event);
                }
                Err(refusal) if decided.events.is_empty() => return Err(refusal),
                Err(refusal) => return Ok(DecidedTurn { refusal: Some(refusal), ..decided }),
            }
        }
        Ok(decided)
    }

    /// Applies a move, and any end that it brings, without hashing. The state is only used to judge
    /// the next move.
    fn suppose(&mut self, play: EventData) {
        let mut play = Some(play);
        while let Some(data) = play.take().or_else(|| self.consequence()) {
            let (seq, at, hash) = (self.seq().next(), self.updated_at(), self.head());
            self.evolve(&Record { seq, at, data: String::new(), hash, token: None }, &data, None);
        }
    }
}
