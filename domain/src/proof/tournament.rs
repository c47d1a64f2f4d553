//! A tournament's export, and checking it from nothing but itself.

use std::collections::{HashMap, VecDeque};

use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::document::{check_fields, check_signature, field, outside, read_record, recognise};
use super::referee::check_link;
use super::{EventHash, Export, Flaw, PublicKey, Signature, Verified, VerifyError};
use crate::json;
use crate::matches::{MatchId, Record, Seq};
use crate::player::Caller;
use crate::tournament::{
    AbortReason, Authority, Command, Event, EventData, Refusal, Scoresheet, Tournament,
    TournamentId, View, Withdrawal, chain_key,
};

pub(super) const FORMAT: &str = "kharman-tournament";
const FIELDS: [&str; 6] = ["format", "version", "id", "events", "signature", "matches"];

/// A tournament that is over, with its matches.
#[derive(Debug, Serialize, ToSchema)]
pub struct TournamentExport {
    /// Always `kharman-tournament`.
    #[schema(pattern = "^kharman-tournament$", examples("kharman-tournament"))]
    format: &'static str,
    /// The version of this format.
    #[schema(minimum = 1, examples(2))]
    version: u32,
    id: TournamentId,
    /// The whole log, in order.
    events: Vec<Event>,
    signature: Signature,
    /// The match of each table, unless it is still being played.
    matches: Vec<Export>,
}

impl TournamentExport {
    /// The export with an empty list of `matches`, as its last field. They may be too many to hold.
    pub(crate) fn new(
        state: &Tournament,
        events: Vec<Event>,
        sign: impl FnOnce(&[u8]) -> Signature,
    ) -> Self {
        let signature = sign(&message(state.head));
        let version = state.export_version();
        Self { format: FORMAT, version, id: state.id, events, signature, matches: Vec::new() }
    }

    /// Whether a document says that it is such an export.
    pub fn is_format_of(document: &Value) -> bool {
        document["format"] == FORMAT
    }
}

fn message(head: EventHash) -> Vec<u8> {
    [b"kharman-tournament-v1".as_slice(), head.as_bytes()].concat()
}

/// What is kept of verified matches, in case a tournament's log names them.
#[derive(Debug, Default)]
pub struct Scoresheets(HashMap<MatchId, (Scoresheet, PublicKey)>);

impl Scoresheets {
    /// Holds the match if it could be a table, and else nothing.
    pub fn of(verified: &Verified) -> Self {
        let entry = |sheet: &Scoresheet| (sheet.id, (sheet.clone(), verified.signer));
        Self(verified.scoresheet.iter().map(entry).collect())
    }

    /// Takes over what `other` holds.
    pub fn merge(&mut self, other: Self) {
        self.0.extend(other.0);
    }
}

/// A tournament's log in which everything holds, as far as it can without the matches.
#[derive(Debug)]
pub struct TournamentLog {
    state: Tournament,
    signer: PublicKey,
    hashes: Vec<EventHash>,
}

impl TournamentLog {
    /// Redoes the chain, each decision, the draw, the pairings, the standings and the signature.
    /// It does not look at `matches`: verify each, and then [check them](Self::check_tables).
    pub fn verify(document: &Value, expected_key: Option<PublicKey>) -> Result<Self, VerifyError> {
        let export = recognise(document, FORMAT, "a tournament export")?;
        check_fields(export, &FIELDS)?;
        if !export.get("matches").is_some_and(Value::is_array) {
            return Err(outside("`matches` is not a list").into());
        }
        let events = export.get("events").and_then(Value::as_array);
        let mut referee = Referee { id: field(export, "id")?, state: None, owed: VecDeque::new() };
        let mut hashes = Vec::new();
        for event in events.ok_or_else(|| outside("`events` is not a list"))? {
            let record = read_record(referee.last().0.next(), event)?;
            if record.seq == Seq::FIRST {
                super::verify::check_rules_are_known(&event["data"]["terms"])?;
            }
            referee.admit(&record, &event["data"])?;
            hashes.push(record.hash);
        }
        let end = referee.last().0.next();
        let state = referee.state.filter(|state| state.status().is_over());
        let state = state.ok_or_else(|| Flaw::at(end, "the tournament has no ending"))?;
        let version = state.export_version();
        if document["version"] != version {
            return Err(outside(format!("`version` should be {version}, as its log is")).into());
        }
        let signer = check_signature(export, &message(state.head), expected_key)?;
        Ok(Self { state, signer, hashes })
    }

    /// Checks that each table was the match that was paired, and ended as the log says.
    pub fn check_tables(&self, sheets: &Scoresheets) -> Result<(), Flaw> {
        for table in self.state.tables() {
            let (id, ending) = (table.seating.id, table.ending.as_ref());
            let fault = match sheets.0.get(&id) {
                None if ending.is_some() => "is missing, invalid or not an arranged match",
                Some((_, signer)) if *signer != self.signer => "is signed by another key",
                Some((sheet, _)) if !sheet.is_of(&self.state, table) => {
                    "does not have the players, seats and terms of its table"
                }
                Some((sheet, _)) if ending.is_some_and(|it| *it != sheet.ending) => {
                    "did not end as the tournament's log says"
                }
                _ => continue,
            };
            return Err(outside(format!("match {id} {fault}")));
        }
        Ok(())
    }

    /// The tournament as its log leaves it, without names.
    pub fn view(&self) -> View {
        self.state.view(Vec::new())
    }

    /// Whether one of the events has this hash.
    pub fn honours(&self, hash: EventHash) -> bool {
        self.hashes.contains(&hash)
    }
}

/// Checks a stored log, which need not be over.
pub(crate) fn audit_tournament(id: TournamentId, records: &[Record]) -> Result<Tournament, Flaw> {
    let mut referee = Referee { id, state: None, owed: VecDeque::new() };
    for record in records {
        referee.admit(record, &json::parse(record.data.as_bytes()).unwrap_or_default())?;
    }
    let end = referee.last().0.next();
    let whole = referee.state.filter(|_| referee.owed.is_empty());
    whole.ok_or_else(|| Flaw::at(end, "events are missing"))
}

/// Judges a log again, event by event, with the code that judged it the first time.
struct Referee {
    id: TournamentId,
    state: Option<Tournament>,
    /// The events that must come next.
    owed: VecDeque<EventData>,
}

impl Referee {
    fn last(&self) -> (Seq, EventHash) {
        self.state.as_ref().map_or((Seq::ZERO, EventHash::ORIGIN), |it| (it.seq, it.head))
    }

    fn admit(&mut self, record: &Record, data: &Value) -> Result<(), Flaw> {
        check_link(&chain_key(self.id), self.last(), record, "the event or the id")?;
        let flaw = |reason: &str| Flaw::at(record.seq, reason);
        let data: EventData = json::read(data).map_err(|error| flaw(&error.to_string()))?;
        let Some(state) = &mut self.state else {
            self.state = Some(open(self.id, record, &data).map_err(|reason| flaw(&reason))?);
            return Ok(());
        };
        if record.at < state.updated_at {
            return Err(flaw("its time is before that of the event before it"));
        }
        let allowed = match self.owed.pop_front() {
            Some(owed) if owed == data => Ok(true),
            Some(owed) => return Err(flaw(&format!("the rules give {} here", describe(&owed)))),
            None => redecide(state, record, &data).map(|decided| decided.contains(&data)),
        };
        match allowed {
            Ok(true) if state.evolve(record, &data).is_some() => {}
            Ok(_) => return Err(flaw("nothing could have caused this event here")),
            Err(why) => return Err(flaw(&format!("the server should have refused it: {why}"))),
        }
        if self.owed.is_empty() {
            self.owed = state.consequences().into();
        }
        Ok(())
    }
}

fn open(id: TournamentId, record: &Record, data: &EventData) -> Result<Tournament, String> {
    let state = Tournament::new(record, data).ok_or("the first event is not `created`")?;
    if state.id != id {
        return Err(format!("these are the events of tournament {}, not {id}", state.id));
    }
    let terms = (*state.terms).clone().validated(state.version);
    if terms.map_err(|invalid| invalid.to_string())? != *state.terms {
        return Err("its terms are not filled in as the server does it".to_owned());
    }
    Ok(state)
}

fn describe(owed: &EventData) -> String {
    let kind = match owed {
        EventData::RoundPaired { .. } => "this pairing: ",
        EventData::Finished { .. } => "these standings: ",
        _ => "",
    };
    format!("{kind}{}", json::canonical(owed))
}

/// What the tournament decides when given the command that `data` claims to answer.
fn redecide(
    state: &Tournament,
    record: &Record,
    data: &EventData,
) -> Result<Vec<EventData>, Refusal> {
    let caller = |by| match by {
        Authority::Creator => Caller::Player(state.creator),
        Authority::Operator => Caller::Operator,
    };
    let (caller, command) = match *data {
        EventData::EntrantJoined { player } => (Caller::Player(player), Command::Join),
        EventData::EntrantLeft {
            player,
            reason: reason @ (Withdrawal::Left | Withdrawal::Removed),
            ..
        } => {
            return state.leave(player, reason).map(Vec::from_iter);
        }
        EventData::EntrantLeft { player, reason: Withdrawal::Expelled, by: Some(by) } => {
            (caller(by), Command::Expel(player))
        }
        // Whoever runs the tournament may end the appeals at any time.
        EventData::Finished { .. } => (Caller::Operator, Command::Finish),
        EventData::Started { lot, .. } => {
            return state.decide(Caller::Operator, &Command::Start, lot);
        }
        EventData::TableEnded { id, ref ending } => {
            return Ok(Vec::from_iter(state.record(id, ending)));
        }
        EventData::TableRuled { id, ref ruling } => {
            let (points, reason) = (ruling.points, ruling.reason.clone());
            (caller(ruling.by), Command::Rule { table: id, points, reason })
        }
        EventData::Aborted { reason: AbortReason::Creator } => {
            (caller(Authority::Creator), Command::Abort)
        }
        EventData::Aborted { reason: AbortReason::Operator } => (Caller::Operator, Command::Abort),
        _ => return Ok(Vec::from_iter(state.overdue(record.at))),
    };
    state.decide(caller, &command, [0; 32].into())
}
