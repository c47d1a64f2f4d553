//! What can be asked of a tournament, and how it decides.

use super::state::Stage;
use super::{
    AbortReason, Authority, EventData, Format, Lot, Points, Ruling, Terms, Tournament, Withdrawal,
};
use crate::json::Invalid;
use crate::matches::{MatchId, Status};
use crate::player::{Caller, PlayerId};
use crate::time::Timestamp;

/// Entering and leaving could grow a log without end, and so could rulings.
const MAX_RETURNS: usize = 5;
const MAX_LEAVERS: usize = 4096;
const MAX_RULINGS: usize = 1024;

/// What a caller asks of a tournament.
#[derive(Debug, Clone)]
pub enum Command {
    /// Enter, before the start.
    Join,
    /// Withdraw.
    Leave,
    /// Close the entries and pair the first round.
    Start,
    /// Call it off.
    Abort,
    /// Set what a table counts for.
    Rule { table: MatchId, points: [Points; 2], reason: String },
}

/// Why a tournament says no.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error(transparent)]
    Invalid(#[from] Invalid),
    #[error("there is no such tournament; check the id")]
    NotFound,
    #[error("only its creator or the operator can run a tournament")]
    NotInCharge,
    #[error("nobody rules on their own table; ask the operator")]
    OwnTable,
    #[error("the operator's token cannot enter a tournament")]
    NotAPlayer,
    #[error("you have not entered this tournament")]
    NotEntered,
    #[error("this tournament has started")]
    Started,
    #[error("this tournament is {}", .0.as_str())]
    Over(Status),
    #[error("this tournament is not over; ask again when it is finished or aborted")]
    NotOver,
    #[error("this tournament has all of its {0} entrants")]
    Full(usize),
    #[error("you have entered and left this tournament too often, or too many others have")]
    TooManyReturns,
    #[error("this tournament has had all of its {MAX_RULINGS} rulings")]
    TooManyRulings,
    /// The creator has this many tournaments under way, or too many bots in them.
    #[error(
        "you may have {0} tournaments under way, whose bots times legs add up to {most}; let one end, or abort it",
        most = Terms::MAX_BOT_SEATS
    )]
    TooManyTournaments(u32),
}

impl Tournament {
    /// The events that a command leads to directly, or why it is refused. Entering or withdrawing
    /// a second time leads to none. Only a start uses the `lot`.
    pub(crate) fn decide(
        &self,
        caller: Caller,
        command: &Command,
        lot: Lot,
    ) -> Result<Vec<EventData>, Refusal> {
        let player = || caller.player().ok_or(Refusal::NotAPlayer);
        let event = match command {
            Command::Join => self.join(player()?)?,
            Command::Leave => self.leave(player()?, Withdrawal::Left)?,
            Command::Start => Some(self.authority(caller).and_then(|_| self.start(lot))?),
            Command::Abort => Some(self.abort(self.authority(caller)?)?),
            Command::Rule { table, points, reason } => {
                let ruling =
                    Ruling { points: *points, reason: reason.clone(), by: self.authority(caller)? };
                Some(self.rule(caller, *table, ruling)?)
            }
        };
        Ok(Vec::from_iter(event))
    }

    /// What the passing of time has brought about by `now`.
    pub(crate) fn overdue(&self, now: Timestamp) -> Option<EventData> {
        let has_expired = self.expires_at().is_some_and(|at| at <= now);
        has_expired.then_some(EventData::Aborted { reason: AbortReason::Expired })
    }

    fn join(&self, player: PlayerId) -> Result<Option<EventData>, Refusal> {
        self.check_open()?;
        if self.number_of(player).is_some() {
            return Ok(None);
        }
        let returns = self.leavers.iter().filter(|&&leaver| leaver == player).count();
        if returns > MAX_RETURNS || self.leavers.len() >= MAX_LEAVERS {
            return Err(Refusal::TooManyReturns);
        }
        if self.entrants.len() >= self.terms.capacity() {
            return Err(Refusal::Full(self.entrants.len()));
        }
        Ok(Some(EventData::EntrantJoined { player }))
    }

    pub(crate) fn leave(
        &self,
        player: PlayerId,
        reason: Withdrawal,
    ) -> Result<Option<EventData>, Refusal> {
        let number = self.number_of(player).ok_or(Refusal::NotEntered)?;
        self.check_not_over()?;
        let is_in = self.entrants[number].withdrawal().is_none();
        Ok(is_in.then_some(EventData::EntrantLeft { player, reason }))
    }

    fn start(&self, lot: Lot) -> Result<EventData, Refusal> {
        self.check_open()?;
        let entrants = self.entrants.len();
        if entrants < 2 {
            let reason = format!("a tournament needs 2 entrants to start, and this has {entrants}");
            return Err(Invalid::new("", reason).into());
        }
        let round_count = self.terms.rounds_for(entrants);
        if self.terms.format == Format::Swiss && usize::from(round_count) >= entrants {
            let reason = format!(
                "{round_count} rounds need as many opponents, and with {entrants} entrants each has {}",
                entrants - 1
            );
            return Err(Invalid::new("rounds", reason).into());
        }
        Ok(EventData::Started { round_count, lot })
    }

    fn abort(&self, by: Authority) -> Result<EventData, Refusal> {
        let reason = match by {
            Authority::Creator => AbortReason::Creator,
            Authority::Operator => AbortReason::Operator,
        };
        self.check_not_over().map(|()| EventData::Aborted { reason })
    }

    fn rule(&self, caller: Caller, id: MatchId, ruling: Ruling) -> Result<EventData, Refusal> {
        let [first, second] = ruling.points;
        let is_a_result = |points| [Points::ZERO, Points::HALF, Points::WIN].contains(&points);
        if !(is_a_result(first) && is_a_result(second) && first + second <= Points::WIN) {
            let reason = "each seat gets 0, 0.5 or 1, and both together at most 1";
            return Err(Invalid::new("points", reason).into());
        }
        let table = self
            .table(id)
            .ok_or_else(|| Invalid::new("match", "this is no table of this tournament"))?;
        if caller.player().is_some_and(|player| self.seats(player, table)) {
            return Err(Refusal::OwnTable);
        }
        self.check_not_over()?;
        if self.rulings >= MAX_RULINGS {
            return Err(Refusal::TooManyRulings);
        }
        Ok(EventData::TableRuled { id, ruling })
    }

    fn authority(&self, caller: Caller) -> Result<Authority, Refusal> {
        match caller {
            Caller::Operator => Ok(Authority::Operator),
            Caller::Player(player) if player == self.creator => Ok(Authority::Creator),
            _ => Err(Refusal::NotInCharge),
        }
    }

    fn check_open(&self) -> Result<(), Refusal> {
        self.check_not_over()?;
        if self.stage == Stage::Open { Ok(()) } else { Err(Refusal::Started) }
    }

    fn check_not_over(&self) -> Result<(), Refusal> {
        if self.status().is_over() { Err(Refusal::Over(self.status())) } else { Ok(()) }
    }
}
