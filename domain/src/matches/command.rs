//! What can be asked of a match, and how it decides.

use super::chain::Entropy;
use super::{
    AbortReason, EventData, ForfeitReason, Match, Occupant, Rejection, Seq, Status, Visibility,
};
use crate::game::{Seat, Seats};
use crate::json::Invalid;
use crate::player::{Caller, PlayerId};
use crate::registry::Move;

/// Joining and leaving could grow a log without end, so joining stops at this many events.
const MAX_EVENTS_WHILE_OPEN: i64 = 500;

/// The most moves in one turn or preview.
const MAX_MOVES_AT_ONCE: usize = 32;

/// What a caller asks of a match. A `seat` may be left out when only one can be meant.
#[derive(Debug, Clone, Copy)]
pub enum Command {
    /// Take a seat.
    Join { seat: Option<Seat>, entropy: Option<Entropy> },
    /// Give up a seat or an invitation before the start.
    Leave { seat: Option<Seat> },
    /// Give up a seat during play.
    Resign { seat: Option<Seat> },
    /// Give up every seat and invitation, whatever the status.
    Withdraw,
    /// Call the match off.
    Abort,
    /// Make a move.
    Play { seat: Option<Seat>, play: Move, expected_seq: Option<Seq> },
}

impl Match {
    /// The events that a command leads to directly, or why it is refused.
    pub fn decide(&self, caller: Caller, command: Command) -> Result<Vec<EventData>, Rejection> {
        self.admit(caller)?;
        let player = |seat| self.player_for(caller, seat);
        let event = match command {
            Command::Join { seat, entropy } => self.join(player(seat)?, seat, entropy),
            Command::Leave { seat } => self.leave(player(seat)?, seat),
            Command::Resign { seat } => {
                let seat = self.acting_seat(player(seat)?, seat)?;
                Ok(EventData::SeatForfeited { seat, reason: ForfeitReason::Resigned })
            }
            Command::Withdraw => return Ok(self.withdraw(player(None)?)),
            Command::Abort => self.abort(caller),
            Command::Play { seat, play, expected_seq } => {
                self.check_game(play)?;
                self.play(self.acting_seat(player(seat)?, seat)?, play, expected_seq)
            }
        };
        Ok(vec![event?])
    }

    /// Judges a move by whoever plays `seat`.
    pub(crate) fn play(
        &self,
        seat: Seat,
        play: Move,
        expected_seq: Option<Seq>,
    ) -> Result<EventData, Rejection> {
        self.check_game(play)?;
        self.check_playing()?;
        let present_decision = self.chairs[seat].decision.0..=self.seq();
        if expected_seq.is_some_and(|seen| !present_decision.contains(&seen)) {
            return Err(Rejection::Stale(self.seq()));
        }
        if !self.to_move().contains(seat) {
            return Err(Rejection::NotYourTurn(seat));
        }
        self.table().and_then(|table| table.check(seat, play)).transpose()?;
        Ok(EventData::MovePlayed { seat, play: Some(play) })
    }

    fn join(
        &self,
        player: PlayerId,
        wanted: Option<Seat>,
        entropy: Option<Entropy>,
    ) -> Result<EventData, Rejection> {
        let invitations = self.seats_where(|chair| chair.occupant == Occupant::Invited { player });
        let open = self.seats_where(|chair| chair.occupant == Occupant::Open {});
        let seat = wanted.or(invitations.first()).or(open.first());
        let is_free = |&seat: &Seat| invitations.contains(seat) || open.contains(seat);
        let has_another = |seat| !self.places_of(player).without(seat).is_empty();

        if self.creation().rated && seat.filter(is_free).is_some_and(has_another) {
            let reason = "a rated match needs a different player in each seat";
            return Err(Invalid::new("seat", reason).into());
        }
        if wanted.is_some_and(|seat| !is_free(&seat) && !self.occupant(seat).is_present()) {
            return Err(Rejection::NotYourSeat(wanted));
        }
        match (self.status(), seat.filter(is_free)) {
            (Status::Aborted, _) => Err(Rejection::NotPlaying(Status::Aborted)),
            (Status::Playing | Status::Finished, _) => {
                Err(Rejection::Full("the match has started"))
            }
            (Status::Open, None) if wanted.is_some() => Err(Rejection::Full("that seat is taken")),
            (Status::Open, None) => Err(Rejection::Full("every seat is taken or kept for a guest")),
            _ if i64::from(self.seq()) >= MAX_EVENTS_WHILE_OPEN => {
                Err(Rejection::Full("too many players have come and gone here"))
            }
            (Status::Open, Some(seat)) => Ok(EventData::PlayerJoined { seat, player, entropy }),
        }
    }

    fn leave(&self, player: PlayerId, seat: Option<Seat>) -> Result<EventData, Rejection> {
        let seat = one_of(self.places_of(player), seat)?;
        self.check_unforfeited(seat)?;
        match (self.status(), self.creation().visibility) {
            (Status::Open, Visibility::Private) => {
                Ok(EventData::MatchAborted { reason: AbortReason::Declined })
            }
            (Status::Open, _) => Ok(EventData::PlayerLeft { seat, player }),
            (Status::Playing, _) => Err(Rejection::NotOpen),
            (over, _) => Err(Rejection::NotPlaying(over)),
        }
    }

    fn withdraw(&self, player: PlayerId) -> Vec<EventData> {
        let give_up = |seat| {
            let by = |command| self.decide(Caller::Player(player), command).ok();
            by(Command::Leave { seat: Some(seat) })
                .or_else(|| by(Command::Resign { seat: Some(seat) }))
        };
        let mut events: Vec<_> =
            self.places_of(player).iter().filter_map(give_up).flatten().collect();
        // A private match aborts once, however many seats are left.
        events.dedup();
        events
    }

    fn abort(&self, caller: Caller) -> Result<EventData, Rejection> {
        let reason = match caller {
            Caller::Operator => AbortReason::Operator,
            _ if caller.player() != Some(self.creation().creator) => {
                return Err(Rejection::Forbidden("only its creator can abort a match"));
            }
            _ if self.status() == Status::Playing => {
                return Err(Rejection::Forbidden("this match has started; resign instead"));
            }
            _ => AbortReason::Creator,
        };
        if self.status().is_over() {
            return Err(Rejection::NotPlaying(self.status()));
        }
        Ok(EventData::MatchAborted { reason })
    }

    /// The player behind a request that may name a seat.
    pub(super) fn player_for(
        &self,
        caller: Caller,
        seat: Option<Seat>,
    ) -> Result<PlayerId, Rejection> {
        self.check_seat(seat)?;
        caller.player().ok_or(Rejection::Forbidden("the operator's token cannot play"))
    }

    /// The seat for which `player` moves or resigns.
    pub(super) fn acting_seat(
        &self,
        player: PlayerId,
        seat: Option<Seat>,
    ) -> Result<Seat, Rejection> {
        let seat = one_of(self.seats_of(player), seat)?;
        self.check_unforfeited(seat)?;
        self.check_playing().map(|()| seat)
    }

    fn check_unforfeited(&self, seat: Seat) -> Result<(), Rejection> {
        if self.chairs[seat].forfeited {
            return Err(Rejection::Forbidden("this seat is forfeited, so you can only watch"));
        }
        Ok(())
    }

    /// The seats that `player` holds or is invited to.
    fn places_of(&self, player: PlayerId) -> Seats {
        self.seats_where(|chair| chair.occupant.player() == Some(player))
    }

    fn check_playing(&self) -> Result<(), Rejection> {
        match self.status() {
            Status::Playing => Ok(()),
            other => Err(Rejection::NotPlaying(other)),
        }
    }

    /// Refuses a list of moves that is too long, or holds a move of another game.
    pub(super) fn check_list(&self, moves: &[Move]) -> Result<(), Invalid> {
        if moves.len() > MAX_MOVES_AT_ONCE {
            return Err(Invalid::new("moves", format!("send at most {MAX_MOVES_AT_ONCE} moves")));
        }
        moves.iter().enumerate().try_for_each(|(index, &play)| {
            self.check_game(play)
                .map_err(|it| Invalid::new(format!("moves[{index}].type"), it.reason))
        })
    }

    fn check_game(&self, play: Move) -> Result<(), Invalid> {
        let (own, other) = (self.creation().game, play.game());
        if own != other {
            return Err(Invalid::new("move.type", format!("this match is of {own}, not {other}")));
        }
        Ok(())
    }
}

/// The seat that a player with `own` seats means.
fn one_of(own: Seats, named: Option<Seat>) -> Result<Seat, Rejection> {
    if named.is_none() && own.len() > 1 {
        return Err(Invalid::new("seat", "you have several seats, so say which").into());
    }
    named.or(own.first()).filter(|&seat| own.contains(seat)).ok_or(Rejection::NotYourSeat(named))
}
