//! What can be asked of a match, and how it decides.

use std::iter::once;

use super::chain::Entropy;
use super::signing::check_key;
use super::{
    AbortReason, EventData, ForfeitReason, Match, Occupant, Rejection, Seq, Status, Visibility,
};
use crate::game::{Seat, Seats};
use crate::json::Invalid;
use crate::player::{Caller, PlayerId};
use crate::registry::Move;
use crate::signature::{PublicKey, SignatureValue};

/// Joining and leaving could grow a log without end, so joining stops at this many events.
const MAX_EVENTS_WHILE_OPEN: i64 = 500;

/// The most moves in one turn or preview.
const MAX_MOVES_AT_ONCE: usize = 32;

/// What a caller asks of a match. A `seat` may be left out when only one can be meant.
#[derive(Debug, Clone, Copy)]
pub enum Command {
    /// Take a seat.
    Join { seat: Option<Seat>, with: Joining },
    /// Give up a seat or an invitation before the start.
    Leave { seat: Option<Seat> },
    /// Give up a seat during play.
    Resign { seat: Option<Seat>, expected_seq: Option<Seq>, signature: Option<SignatureValue> },
    /// Take every seat and invitation from the caller, whatever the status. Only the server asks.
    Withdraw(Removal),
    /// Call the match off.
    Abort,
    /// Make a move.
    Play {
        seat: Option<Seat>,
        play: Move,
        expected_seq: Option<Seq>,
        signature: Option<SignatureValue>,
    },
}

/// What a player brings to a seat.
#[derive(Debug, Clone, Copy, Default)]
pub struct Joining {
    pub entropy: Option<Entropy>,
    pub signing_key: Option<PublicKey>,
}

/// Why a player can hold no seat.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Removal {
    Suspended,
    Erased,
}

impl Command {
    /// Takes the caller's invitation or the first open seat, with no entropy and no key.
    pub const JOIN: Self =
        Self::Join { seat: None, with: Joining { entropy: None, signing_key: None } };

    /// Resigns a seat that has no key.
    pub const fn resign(seat: Option<Seat>) -> Self {
        Self::Resign { seat, expected_seq: None, signature: None }
    }
}

impl Match {
    /// The events that a command leads to directly, or why it is refused.
    pub fn decide(&self, caller: Caller, command: Command) -> Result<Vec<EventData>, Rejection> {
        self.admit(caller)?;
        let player = |seat| self.player_for(caller, seat);
        let event = match command {
            Command::Join { seat, with } => self.join(player(seat)?, seat, with)?,
            Command::Leave { seat } => {
                return self.leave(player(seat)?, seat, AbortReason::Declined);
            }
            Command::Resign { seat, expected_seq, signature } => {
                self.resign(self.acting_seat(player(seat)?, seat)?, expected_seq, signature)?
            }
            Command::Withdraw(removal) => return Ok(self.withdraw(player(None)?, removal)),
            Command::Abort => self.abort(caller)?,
            Command::Play { seat, play, expected_seq, signature } => {
                self.check_game(play)?;
                let seat = self.acting_seat(player(seat)?, seat)?;
                let signature = ("signature", signature.as_slice());
                let signed = self.check_signatures(seat, expected_seq, &[play], signature)?.pop();
                self.check_move(seat, play, expected_seq)?;
                EventData::MovePlayed { seat, play: Some(play), signed: signed.map(Box::new) }
            }
        };
        Ok(vec![event])
    }

    /// Judges a move by whoever plays `seat`, apart from its signature.
    pub(crate) fn check_move(
        &self,
        seat: Seat,
        play: Move,
        expected_seq: Option<Seq>,
    ) -> Result<(), Rejection> {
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
        Ok(())
    }

    fn resign(
        &self,
        seat: Seat,
        expected_seq: Option<Seq>,
        signature: Option<SignatureValue>,
    ) -> Result<EventData, Rejection> {
        let since_last_move = self.chairs[seat].last_act..=self.seq();
        if expected_seq.is_some_and(|seen| !since_last_move.contains(&seen)) {
            return Err(Rejection::Stale(self.seq()));
        }
        let signature = ("signature", signature.as_slice());
        let signed = self.check_signatures(seat, expected_seq, &[], signature)?.pop().map(Box::new);
        Ok(EventData::SeatForfeited { seat, reason: ForfeitReason::Resigned, signed })
    }

    fn join(
        &self,
        player: PlayerId,
        wanted: Option<Seat>,
        Joining { entropy, signing_key }: Joining,
    ) -> Result<EventData, Rejection> {
        check_key(signing_key)?;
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
            (Status::Open, Some(seat)) => {
                Ok(EventData::PlayerJoined { seat, player, entropy, signing_key })
            }
        }
    }

    /// No stranger may have a seat that was kept, so giving one up aborts the match for `reason`.
    fn leave(
        &self,
        player: PlayerId,
        seat: Option<Seat>,
        reason: AbortReason,
    ) -> Result<Vec<EventData>, Rejection> {
        let seat = one_of(self.places_of(player), seat)?;
        self.check_unforfeited(seat)?;
        let abort = self.is_kept_for(player, seat).then_some(EventData::MatchAborted { reason });
        match self.status() {
            Status::Open => Ok(once(EventData::PlayerLeft { seat, player }).chain(abort).collect()),
            Status::Playing => Err(Rejection::NotOpen),
            over => Err(Rejection::NotPlaying(over)),
        }
    }

    /// A guest's seat is kept for them. So is the creator's own, if the match is private or has a
    /// time to join.
    pub(crate) fn is_kept_for(&self, player: PlayerId, seat: Seat) -> bool {
        let terms = self.creation();
        let is_closed = terms.visibility == Visibility::Private || terms.join_by.is_some();
        let first = terms.seats.get(seat.index()).copied();
        first == Some(Occupant::Invited { player })
            || (is_closed && first == Some(Occupant::Player { player }))
    }

    fn withdraw(&self, player: PlayerId, removal: Removal) -> Vec<EventData> {
        let seats = self.places_of(player).iter().filter(|&seat| self.forfeit(seat).is_none());
        if self.status() == Status::Playing {
            let reason = match removal {
                Removal::Suspended => ForfeitReason::Suspended,
                Removal::Erased => ForfeitReason::Erased,
            };
            return seats.map(|seat| EventData::forfeited(seat, reason)).collect();
        }
        // Leaving one seat that was kept ends the match, so no other is left after it.
        let kept = seats.clone().find(|&seat| self.is_kept_for(player, seat));
        let leave = |seat| self.leave(player, Some(seat), AbortReason::Withdrawn).ok();
        seats.filter(|&seat| kept.is_none_or(|it| it == seat)).filter_map(leave).flatten().collect()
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
        if self.forfeit(seat).is_some() {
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
