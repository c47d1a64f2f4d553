//! Checking an export from nothing but itself.

use serde_json::{Map, Value};

use super::document::{check_fields, check_signature, field, outside, read_record, recognise};
use super::export::{FORMAT, message};
use super::referee::Referee;
use super::{EventHash, Flaw, PublicKey, Secret, Signature};
use crate::game::{Deal, DealSeed, Seat};
use crate::matches::{Log, Match, Record, Seq, Signatory};
use crate::registry::GameId;
use crate::tournament::Scoresheet;

const FIELDS: [&str; 9] =
    ["format", "version", "id", "secret", "deal_seed", "deal", "events", "signature", "cursor"];

/// An export in which everything holds.
#[derive(Debug)]
pub struct Verified {
    pub log: Log,
    pub signer: PublicKey,
    /// Whether the deal was chosen, so that nothing is proved of its fairness.
    pub seeded: bool,
    pub signatories: Vec<Signatory>,
    pub(super) scoresheet: Option<Scoresheet>,
}

impl Verified {
    /// Whether one of the events has this hash, so that the log is the one a client saw.
    pub fn honours(&self, receipt: EventHash) -> bool {
        self.log.records.iter().any(|record| record.hash == receipt)
    }

    /// Fails unless `seat` signed with `key`. Anyone can give a seat a key that never signs.
    pub fn check_seat_key(&self, seat: Seat, key: PublicKey) -> Result<(), Flaw> {
        let signed = self.signatories.iter().filter(|it| it.signed_moves > 0 || it.has_resigned);
        match signed.filter(|it| it.seat == seat).map(|it| it.key).next() {
            Some(found) if found == key => Ok(()),
            Some(other) => Err(outside(format!("seat {seat} signed with {other}, not {key}"))),
            None => Err(outside(format!("seat {seat} signed nothing"))),
        }
    }
}

/// Why an export is not to be trusted.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum VerifyError {
    /// It is not an export that this build can judge.
    #[error("{0}")]
    Unreadable(String),
    /// It is an export, and something in it is wrong.
    #[error(transparent)]
    Invalid(#[from] Flaw),
}

/// Redoes everything: the commitment, the deal, each event by the rules, the result, the ending,
/// the chain and the signature.
pub fn verify(document: &Value, expected_key: Option<PublicKey>) -> Result<Verified, VerifyError> {
    let export = recognise(document, FORMAT, "a match export")?;
    check_fields(export, &FIELDS)?;
    let mut log =
        Log { id: field(export, "id")?, secret: field(export, "secret")?, records: vec![] };
    let events = export.get("events").and_then(Value::as_array);
    let mut referee = Referee::new(log.id, log.secret);
    let mut dealt = false;
    let blame = |flaw| attribute(flaw, export, expected_key);
    for event in events.ok_or_else(|| outside("`events` is not a list"))? {
        let record = read_record(referee.next_seq(), event)?;
        let (seq, data) = (record.seq, &event["data"]);
        referee.check_link(&record)?;
        if seq == Seq::FIRST {
            check_rules_are_known(data)?;
        }
        let state = referee.admit(&record, data).map_err(blame)?;
        if !dealt && state.table().is_some() {
            check_deal(export, state).map_err(|flaw| Flaw::at(seq, flaw.reason))?;
            dealt = true;
        }
        log.records.push(record);
    }

    let state = referee.finish().map_err(blame)?;
    if !state.status().is_over() {
        return Err(blame(Flaw::at(state.seq().next(), "the match has no ending")).into());
    }
    if !dealt && (export.contains_key("deal") || export.contains_key("deal_seed")) {
        return Err(outside("a match that never started has no deal").into());
    }
    let version = u32::from(state.log_version());
    if export["version"] != version {
        return Err(outside(format!("`version` should be {version} for these events")).into());
    }
    let signer = check_signature(export, &message(state.head()), expected_key)?;
    let (seeded, scoresheet) = (state.creation().seed.is_some(), Scoresheet::of(&state));
    Ok(Verified { log, signer, seeded, signatories: state.signatories(), scoresheet })
}

/// Says who answers for a log that breaks the rules, since anyone can chain such a log anew.
fn attribute(mut flaw: Flaw, export: &Map<String, Value>, expected_key: Option<PublicKey>) -> Flaw {
    let signer = match signer_of(export) {
        Some(key) if expected_key.is_none_or(|it| it == key) => format!("{key} signed this log"),
        Some(key) => format!("this log is signed by {key}, not by the expected key"),
        None => "this log is not signed, so anyone may have made it".to_owned(),
    };
    flaw.reason = format!("{}; {signer}", flaw.reason);
    flaw
}

/// The key that signed the events as they stand, and as those of the export's match.
fn signer_of(export: &Map<String, Value>) -> Option<PublicKey> {
    let (secret, events) = (field::<Secret>(export, "secret").ok()?, export.get("events")?);
    let head = events.as_array()?.iter().try_fold(EventHash::ORIGIN, |previous, event| {
        let Record { seq, at, data, .. } = read_record(Seq::ZERO, event).ok()?;
        Some(secret.link(previous, seq, at, &data))
    })?;
    let signature: Signature = field(export, "signature").ok()?;
    (export.get("id") == Some(&events[0]["data"]["id"]) && signature.is_of(&message(head)))
        .then_some(signature.key)
}

pub(super) fn check_rules_are_known(creation: &Value) -> Result<(), VerifyError> {
    let (Some(game), Some(version)) =
        (creation["game"].as_str(), creation["rules_version"].as_u64())
    else {
        return Ok(());
    };
    match game.parse::<GameId>() {
        Ok(known) if version <= known.about().rulebooks.len() as u64 => Ok(()),
        _ => Err(VerifyError::Unreadable(format!(
            "rules version {version} of {game:?} is newer than this build"
        ))),
    }
}

fn check_deal(export: &Map<String, Value>, state: &Match) -> Result<(), Flaw> {
    let seed = state.deal_seed();
    if field::<DealSeed>(export, "deal_seed")? != seed {
        Err(outside("`deal_seed` does not follow from the secret, the entropy and the seed"))
    } else if field::<Deal>(export, "deal")? != state.rules().decks(seed) {
        Err(outside("`deal` is not what the deal seed shuffles"))
    } else {
        Ok(())
    }
}
