//! What can be asked of a tournament, and how it decides.

use super::state::{MAX_LEAVERS, Stage};
use super::{
    AbortReason, Authority, EventData, Lot, Points, Ruling, Terms, Tournament, Version, Withdrawal,
};
use crate::json::Invalid;
use crate::matches::{MatchId, Status};
use crate::player::{Caller, PlayerId};
use crate::time::Timestamp;

/// Entering and leaving could grow a log without end, and so could rulings and expulsions.
const MAX_RETURNS: usize = 5;
const MAX_EXPULSIONS: usize = 2048;
const MAX_RULINGS: usize = 1024;

/// What a caller asks of a tournament.
#[derive(Debug, Clone)]
pub enum Command {
    /// Enter, before the start.
    Join,
    /// Withdraw.
    Leave,
    /// Take an entrant out for good.
    Expel(PlayerId),
    /// Close the entries and pair the first round.
    Start,
    /// End the time for appeals.
    Finish,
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
    #[error("that player has not entered this tournament")]
    NoSuchEntrant,
    #[error("you were removed from this tournament, and cannot enter it again")]
    Expelled,
    #[error("nobody removes their own opponent; ask the operator")]
    OwnOpponent,
    #[error("this tournament has had all of its {MAX_EXPULSIONS} removals")]
    TooManyExpulsions,
    #[error("this tournament still has tables to play; rule on them, or abort it")]
    TablesToPlay,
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
    /// The events that a command leads to directly, or why it is refused. Entering, withdrawing or
    /// expelling a second time leads to none. Only a start uses the `lot`.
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
            Command::Expel(entrant) => self.expel(*entrant, self.authority(caller)?)?,
            Command::Finish => Some(self.authority(caller).and_then(|_| self.finish())?),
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
        self.due_at().filter(|&at| at <= now)?;
        Some(self.finish().unwrap_or(EventData::Aborted { reason: AbortReason::Expired }))
    }

    fn join(&self, player: PlayerId) -> Result<Option<EventData>, Refusal> {
        self.check_open()?;
        if self.expelled.contains(&player) {
            return Err(Refusal::Expelled);
        }
        if let Some(number) = self.number_of(player) {
            let has_left = self.entrants[number].withdrawal().is_some();
            return if has_left { Err(Refusal::TooManyReturns) } else { Ok(None) };
        }
        let returns = self.leavers.iter().filter(|&&leaver| leaver == player).count();
        let is_closed = self.version == Version::One && self.leavers.len() >= MAX_LEAVERS;
        if returns > MAX_RETURNS || is_closed {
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
        Ok(is_in.then_some(EventData::EntrantLeft { player, reason, by: None }))
    }

    fn expel(&self, player: PlayerId, by: Authority) -> Result<Option<EventData>, Refusal> {
        self.check_not_over()?;
        if self.expelled.contains(&player) {
            return Ok(None);
        }
        let number = self.number_of(player).ok_or(Refusal::NoSuchEntrant)?;
        if self.stage != Stage::Open && self.entrants[number].withdrawal().is_some() {
            return Ok(None);
        }
        // Expelling an opponent could undo the creator's defeat, like a ruling on their own table.
        let have_met = |table| self.seats(player, table) && self.seats(self.creator, table);
        if by == Authority::Creator && self.tables().any(have_met) {
            return Err(Refusal::OwnOpponent);
        }
        if self.expelled.len() >= MAX_EXPULSIONS {
            return Err(Refusal::TooManyExpulsions);
        }
        Ok(Some(EventData::EntrantLeft { player, reason: Withdrawal::Expelled, by: Some(by) }))
    }

    fn start(&self, lot: Lot) -> Result<EventData, Refusal> {
        self.check_open()?;
        let entrants = self.entrants.iter().filter(|it| it.withdrawal().is_none()).count();
        if entrants < 2 {
            let reason = format!("a tournament needs 2 entrants to start, and this has {entrants}");
            return Err(Invalid::new("", reason).into());
        }
        let round_count = self.terms.rounds_for(entrants);
        let needed = self.terms.min_entrants(self.version);
        if entrants < needed {
            let reason = format!(
                "a Swiss needs {needed} entrants to be sure of {round_count} rounds, and this has \
                {entrants}; wait for more, or hold a round robin"
            );
            return Err(Invalid::new("rounds", reason).into());
        }
        Ok(EventData::Started { round_count, lot })
    }

    fn finish(&self) -> Result<EventData, Refusal> {
        self.check_not_over()?;
        let Stage::Appeals { reason, .. } = self.stage else { return Err(Refusal::TablesToPlay) };
        Ok(EventData::Finished { reason, standings: self.standings() })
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
