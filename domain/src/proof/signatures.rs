//! Checking that a log holds a seat's moves just as the seat signed them.

use crate::game::Seat;
use crate::matches::{EventData, Match, Pledge, Seq, Signed};

/// The signed request that the last event belongs to, which the next move may continue.
#[derive(Default)]
pub(super) struct Signatures(Option<Request>);

struct Request {
    seat: Seat,
    seen: Seq,
    /// That of its last move so far.
    index: u8,
    pledge: Pledge,
}

impl Signatures {
    /// Checks the signature that `data` has or lacks as the next event, if it is a move.
    pub(super) fn check(&mut self, state: &Match, data: &EventData) -> Result<(), String> {
        let last = self.0.take();
        let EventData::MovePlayed { seat, play: Some(play), ref signed } = *data else {
            return Ok(());
        };
        let (key, &Signed { seen, index, value }) = match (state.demanded_key(seat), signed) {
            (None, None) => return Ok(()),
            (Some(key), Some(signed)) => (key, &**signed),
            (None, Some(_)) => return Err(format!("seat {seat} has no key to sign this with")),
            (Some(_), None) => return Err(format!("seat {seat} has a key, and did not sign this")),
        };
        let pledge = match index.checked_sub(1) {
            None => state.pledge(seat, seen).ok(),
            Some(before) => last
                .filter(|it| (it.seat, it.seen, it.index) == (seat, seen, before))
                .map(|it| it.pledge),
        };
        let misplaced =
            || format!("the signature of seat {seat} is used twice or out of its place");
        let mut pledge = pledge.ok_or_else(misplaced)?;
        if !key.has_signed(&pledge.add_move(play), value) {
            return Err(format!(
                "seat {seat} did not sign this move after the log up to seq {seen}"
            ));
        }
        self.0 = Some(Request { seat, seen, index, pledge });
        Ok(())
    }
}
