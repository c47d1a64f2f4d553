//! Who may see a match, and through whose eyes.

use super::{Match, Rejection, Status, Visibility};
use crate::game::{Seat, Seats, Viewer};
use crate::json::Invalid;
use crate::player::{Caller, PlayerId};

/// The viewpoint that a caller asks for.
#[derive(Debug, Clone, Copy, Default)]
pub struct Sight {
    /// A seat; by default one of the caller's own, if they hold any.
    pub seat: Option<Seat>,
    /// Whether to lift all redaction.
    pub reveal: bool,
}

/// A viewpoint that has been granted. Only a [`Match`] can make one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Viewpoint {
    seat: Option<Seat>,
    reveal: bool,
    /// Decides whose token ids are shown. Anyone with no part in the match counts as a stranger.
    reader: Caller,
    is_privileged: bool,
}

impl Viewpoint {
    /// Whether it shows cards that only the operator's token has opened.
    pub(crate) const fn is_privileged(self) -> bool {
        self.is_privileged
    }

    /// Whether it shows which token `actor` used.
    pub(super) fn shows_token_of(self, actor: Option<PlayerId>) -> bool {
        self.reader == Caller::Operator || actor.is_some_and(|it| self.reader == Caller::Player(it))
    }

    /// The seat whose view and legal moves these are.
    pub const fn seat(self) -> Option<Seat> {
        self.seat
    }

    /// What may be seen from here.
    pub const fn viewer(self) -> Viewer {
        match self.seat {
            _ if self.reveal => Viewer::Omniscient,
            Some(seat) => Viewer::Seat(seat),
            None => Viewer::Spectator,
        }
    }
}

impl Match {
    /// Refuses a caller from whom the match is hidden.
    pub(crate) fn admit(&self, caller: Caller) -> Result<(), Rejection> {
        let admitted = self.creation().visibility != Visibility::Private || self.involves(caller);
        if admitted { Ok(()) } else { Err(Rejection::NotFound) }
    }

    /// Whether the caller runs the match, has a seat in it, or was invited at its creation.
    pub(crate) fn involves(&self, caller: Caller) -> bool {
        let first = self.creation().seats.iter().copied();
        let mut occupants = self.seats().map(|seat| self.occupant(seat)).chain(first);
        self.is_run_by(caller)
            || caller.player().is_some_and(|id| occupants.any(|it| it.player() == Some(id)))
    }

    /// Whether the caller may see the match's cards only because they are the operator.
    pub(crate) fn needs_privilege(&self, caller: Caller) -> bool {
        caller == Caller::Operator
            && self
                .admit(Caller::Stranger)
                .and_then(|()| self.disclose_to(Caller::Stranger))
                .is_err()
    }

    /// Refuses a caller who may not see every secret of the match.
    pub(crate) fn disclose_to(&self, caller: Caller) -> Result<(), Rejection> {
        // Otherwise anyone could learn a tournament's deal by joining one table and declining.
        let keeps_its_seed = self.status() == Status::Aborted && self.creation().seed.is_some();
        if keeps_its_seed && !self.is_run_by(caller) {
            Err(Rejection::Forbidden("an aborted seeded match opens only to its creator"))
        } else if !self.status().is_over() && caller != Caller::Operator {
            Err(Rejection::Forbidden("nothing is revealed until the match is over"))
        } else {
            Ok(())
        }
    }

    /// Grants a viewpoint. Without a seat asked for, it is that of the caller's first seat among
    /// `preferred`, else of their first, else a spectator's.
    pub(crate) fn viewpoint(
        &self,
        caller: Caller,
        sight: Sight,
        preferred: Seats,
    ) -> Result<Viewpoint, Rejection> {
        self.admit(caller)?;
        self.check_seat(sight.seat)?;
        let held = caller.player().map_or(Seats::NONE, |player| self.seats_of(player));
        if sight.reveal {
            self.disclose_to(caller)?;
        } else if sight.seat.is_some_and(|seat| !held.contains(seat)) {
            let in_play = !self.status().is_over();
            let refusal = |why| if in_play { Rejection::NotYourSeat(sight.seat) } else { why };
            self.disclose_to(caller).map_err(refusal)?;
        }
        let own = || held.iter().find(|&seat| preferred.contains(seat)).or(held.first());
        Ok(Viewpoint {
            seat: sight.seat.or_else(own),
            reveal: sight.reveal,
            reader: if self.involves(caller) { caller } else { Caller::Stranger },
            is_privileged: (sight.reveal || sight.seat.is_some()) && self.needs_privilege(caller),
        })
    }

    /// The viewpoint of a player who asks for none.
    pub(crate) fn default_viewpoint(&self, player: PlayerId) -> Result<Viewpoint, Rejection> {
        self.viewpoint(Caller::Player(player), Sight::default(), self.to_move())
    }

    /// Grants a viewpoint on the match as it was `then`: the one that the caller had at the time.
    pub(crate) fn viewpoint_on(
        &self,
        then: &Self,
        caller: Caller,
        sight: Sight,
    ) -> Result<Viewpoint, Rejection> {
        let granted = self.viewpoint(caller, sight, then.to_move())?;
        // Seats change hands only before the deal, when there is nothing to hide.
        let undealt = sight.seat.is_none() && then.status() == Status::Open;
        let held_then = caller.player().and_then(|player| then.seats_of(player).first());
        Ok(if undealt { Viewpoint { seat: held_then, ..granted } } else { granted })
    }

    /// The viewpoint from which to answer a caller's command that acted for `seat`.
    pub fn viewpoint_after_command(&self, caller: Caller, seat: Option<Seat>) -> Viewpoint {
        let granted = self.viewpoint(caller, Sight { seat, reveal: false }, self.to_move());
        granted.unwrap_or(Viewpoint {
            seat: None,
            reveal: false,
            reader: Caller::Stranger,
            is_privileged: false,
        })
    }

    pub(super) fn check_seat(&self, seat: Option<Seat>) -> Result<(), Invalid> {
        let players = self.rules().players();
        if seat.is_some_and(|seat| u8::from(seat) >= players) {
            return Err(Invalid::new("seat", format!("this match has seats 0 to {}", players - 1)));
        }
        Ok(())
    }

    fn is_run_by(&self, caller: Caller) -> bool {
        caller == Caller::Operator || caller == Caller::Player(self.creation().creator)
    }
}
