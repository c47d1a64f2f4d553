//! Judging a log again, event by event, with the code that judged it the first time.

use std::fmt;

use super::signatures::Signatures;
use super::{EventHash, Secret};
use crate::json;
use crate::matches::{
    AbortReason, Command, EventData, ForfeitReason, Joining, Log, LogVersion, Match, MatchId,
    Record, Rejection, Removal, Seq, Visibility,
};
use crate::player::{Caller, PlayerId};

/// The first thing wrong with a log.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub struct Flaw {
    /// The first bad event, unless the flaw is outside the events.
    pub seq: Option<Seq>,
    pub reason: String,
}

impl Flaw {
    pub(crate) fn at(seq: Seq, reason: impl fmt::Display) -> Self {
        Self { seq: Some(seq), reason: reason.to_string() }
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.seq {
            Some(seq) => write!(f, "seq {seq}: {}", self.reason),
            None => f.write_str(&self.reason),
        }
    }
}

/// Checks a stored log, which need not be over: its chain, and every event by the rules.
pub fn audit(log: &Log) -> Result<Match, Flaw> {
    let mut referee = Referee::new(log.id, log.secret);
    for record in &log.records {
        let data = json::parse(record.data.as_bytes()).unwrap_or_default();
        referee.check_link(record)?;
        referee.admit(record, &data)?;
    }
    referee.finish()
}

/// Checks that `record` follows the `last` event of a chain. A wrong `key` shows at the first link,
/// where the `suspects` are named.
pub(super) fn check_link(
    key: &Secret,
    (last, previous): (Seq, EventHash),
    record: &Record,
    suspects: &str,
) -> Result<(), Flaw> {
    let seq = last.next();
    let reason = if record.seq != seq {
        format!("event {} stands where event {seq} should", record.seq)
    } else if record.hash != key.link(previous, seq, record.at, &record.data) {
        let suspect = if seq == Seq::FIRST { suspects } else { "the event" };
        format!("the hash does not match, so {suspect} was changed")
    } else {
        return Ok(());
    };
    Err(Flaw::at(seq, reason))
}

pub(super) struct Referee {
    id: MatchId,
    secret: Secret,
    state: Option<Match>,
    /// How many of a fork's inherited moves are still to come.
    inherited: u32,
    /// What brought the last event about, if it was a forfeit.
    last_forfeit: Option<Cause>,
    /// Whether the last event gave up a seat that was kept.
    is_vacated: bool,
    signatures: Signatures,
}

/// Only forfeits with one cause come in one append.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Cause {
    Clock,
    Player(PlayerId, ForfeitReason),
}

impl Cause {
    fn of(state: &Match, data: &EventData) -> Option<Self> {
        let EventData::SeatForfeited { seat, reason, .. } = *data else { return None };
        match reason {
            ForfeitReason::Timeout => Some(Self::Clock),
            _ => state.occupant(seat).player().map(|player| Self::Player(player, reason)),
        }
    }
}

impl Referee {
    pub(super) fn new(id: MatchId, secret: Secret) -> Self {
        let (state, inherited, last_forfeit, is_vacated, signatures) = Default::default();
        Self { id, secret, state, inherited, last_forfeit, is_vacated, signatures }
    }

    pub(super) fn next_seq(&self) -> Seq {
        self.state.as_ref().map_or(Seq::ZERO, Match::seq).next()
    }

    /// Checks that `record` is the next link of the chain.
    pub(super) fn check_link(&self, record: &Record) -> Result<(), Flaw> {
        let last = self.state.as_ref().map(|state| (state.seq(), state.head()));
        let last = last.unwrap_or((Seq::ZERO, EventHash::ORIGIN));
        check_link(&self.secret, last, record, "the event or the secret")
    }

    /// Judges and applies the next event, whose `data` is the record's, parsed.
    pub(super) fn admit(
        &mut self,
        record: &Record,
        data: &serde_json::Value,
    ) -> Result<&Match, Flaw> {
        let flaw = |reason| Flaw::at(record.seq, reason);
        let data: EventData = json::read(data).map_err(|error| flaw(error.to_string()))?;
        let state = match self.state.take() {
            None => self.open(record, data).map_err(flaw)?,
            Some(mut state) => {
                self.judge(&state, record, &data).map_err(flaw)?;
                state.evolve(record, &data, None);
                self.last_forfeit = Cause::of(&state, &data);
                self.is_vacated = matches!(
                    data, EventData::PlayerLeft { seat, player } if state.is_kept_for(player, seat)
                );
                state
            }
        };
        Ok(self.state.insert(state))
    }

    /// The match, unless the log stops in the middle of what one append writes.
    pub(super) fn finish(self) -> Result<Match, Flaw> {
        let flaw = |reason| Flaw::at(self.next_seq(), reason);
        let state = self.state.as_ref().ok_or_else(|| flaw("there are no events".to_owned()))?;
        match state.consequence() {
            Some(owed) => Err(flaw(format!("the log stops before {}", json::canonical(&owed)))),
            None if self.is_vacated && state.creation().version > LogVersion::First => {
                Err(flaw("the log stops before the abort of a match that was declined".to_owned()))
            }
            None if self.inherited > 0 && state.table().is_some() => {
                Err(flaw("the log stops before the fork's inherited moves".to_owned()))
            }
            None => Ok(state.clone()),
        }
    }

    fn open(&mut self, record: &Record, data: EventData) -> Result<Match, String> {
        let EventData::MatchCreated(creation) = data else {
            return Err("the first event is not match_created".to_owned());
        };
        if creation.commitment != self.secret.commitment() {
            return Err("the secret is not the one that the server committed to".to_owned());
        }
        if creation.id != self.id {
            return Err(format!("these are the events of match {}, not {}", creation.id, self.id));
        }
        creation.check().map_err(|invalid| invalid.to_string())?;
        self.inherited = creation.fork.map_or(0, |fork| fork.moves);
        let state = Match::new(*creation, self.secret, record).map_err(|it| it.to_string())?;
        if state.creation().options != *state.rules().options() {
            return Err("the defaults of its options are not filled in".to_owned());
        }
        Ok(state)
    }

    fn judge(&mut self, state: &Match, record: &Record, data: &EventData) -> Result<(), String> {
        if state.status().is_over() {
            return Err("the match was already over".to_owned());
        }
        if record.at < state.updated_at() {
            return Err("its time is before that of the event before it".to_owned());
        }
        let forfeits_together = record.at == state.updated_at()
            && self.last_forfeit.is_some_and(|cause| Cause::of(state, data) == Some(cause));
        match state.consequence().filter(|_| !forfeits_together) {
            Some(owed) if owed == *data => return Ok(()),
            Some(owed) => return Err(format!("the rules give {} here", json::canonical(&owed))),
            None => {}
        }
        if let Some(verdict) = self.judge_decline(state, data) {
            return verdict;
        }
        if self.inherited > 0 && state.table().is_some() {
            self.inherited -= 1;
            if !matches!(data, EventData::MovePlayed { signed: None, .. }) {
                return Err("a move inherited from the fork's parent should be here".to_owned());
            }
        } else {
            self.signatures.check(state, data)?;
        }
        match redecide(state, record, data) {
            Ok(decided) if decided.contains(data) => Ok(()),
            Ok(_) => Err("nothing could have caused this event here".to_owned()),
            Err(Rejection::Illegal(refusal)) => Err(format!("illegal move: {refusal}")),
            Err(Rejection::NotYourTurn(seat)) => Err(format!("seat {seat} was not to move")),
            Err(rejection) => Err(format!("the server should have refused it: {rejection}")),
        }
    }

    /// The verdict on an event that is, or should be, the abort after a kept seat was given up.
    fn judge_decline(&self, state: &Match, data: &EventData) -> Option<Result<(), String>> {
        let terms = state.creation();
        let is_old = terms.version == LogVersion::First;
        let is_private = terms.visibility == Visibility::Private;
        let reason =
            if let EventData::MatchAborted { reason } = *data { Some(reason) } else { None };
        match reason {
            Some(AbortReason::Declined | AbortReason::Withdrawn) if self.is_vacated => Some(Ok(())),
            // Version 1 aborted a private match at once, and opened any other to strangers.
            Some(AbortReason::Declined) if is_old && is_private && state.table().is_none() => {
                (!state.players().is_empty()).then_some(Ok(()))
            }
            _ if self.is_vacated && (is_private || !is_old) => Some(Err(
                "a seat that was kept has been given up, so an abort should be here".into(),
            )),
            _ => None,
        }
    }
}

/// What the match decides when given the command that `data` claims to answer.
fn redecide(state: &Match, record: &Record, data: &EventData) -> Result<Vec<EventData>, Rejection> {
    let by = |player, command| state.decide(Caller::Player(player), command);
    let by_holder = |seat, command| match state.occupant(seat).player() {
        Some(player) => by(player, command),
        None => Ok(Vec::new()),
    };
    match *data {
        EventData::PlayerJoined { seat, player, entropy, signing_key } => {
            by(player, Command::Join { seat: Some(seat), with: Joining { entropy, signing_key } })
        }
        EventData::PlayerLeft { seat, player } => by(player, Command::Leave { seat: Some(seat) }),
        // Its signature has been checked, with the rest of its request.
        EventData::MovePlayed { seat, play: Some(play), ref signed } => {
            let seen = signed.as_ref().filter(|it| it.index == 0).map(|it| it.seen);
            state.check_move(seat, play, seen).map(|()| vec![data.clone()])
        }
        EventData::SeatForfeited { seat, reason: ForfeitReason::Resigned, ref signed } => {
            let (expected_seq, signature) = signed.as_ref().map(|it| (it.seen, it.value)).unzip();
            by_holder(seat, Command::Resign { seat: Some(seat), expected_seq, signature })
        }
        EventData::SeatForfeited { seat, reason: ForfeitReason::Suspended, .. } => {
            by_holder(seat, Command::Withdraw(Removal::Suspended))
        }
        EventData::SeatForfeited { seat, reason: ForfeitReason::Erased, .. } => {
            by_holder(seat, Command::Withdraw(Removal::Erased))
        }
        EventData::MatchAborted { reason: AbortReason::Creator } => {
            by(state.creation().creator, Command::Abort)
        }
        EventData::MatchAborted { reason: AbortReason::Operator } => {
            state.decide(Caller::Operator, Command::Abort)
        }
        EventData::MatchAborted {
            reason: reason @ (AbortReason::NoShow | AbortReason::Tournament),
        } => Ok(Vec::from_iter(state.call_off(reason, record.at))),
        _ => Ok(state.overdue(record.at)),
    }
}
