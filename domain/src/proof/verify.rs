//! Checking an export from nothing but itself.

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Map, Value};

use super::document::{check_signer, outside, recognise};
use super::export::FORMAT;
use super::referee::Referee;
use super::{EventHash, Flaw, PublicKey, Secret, Signature};
use crate::game::{Deal, DealSeed};
use crate::json;
use crate::matches::{Log, Match, Record, Seq};
use crate::registry::GameId;
use crate::time::{NotAnInstant, Timestamp};

const FIELDS: [&str; 9] =
    ["format", "version", "id", "secret", "deal_seed", "deal", "events", "signature", "cursor"];

/// An export in which everything holds.
#[derive(Debug)]
#[non_exhaustive]
pub struct Verified {
    pub log: Log,
    pub signer: PublicKey,
    /// Whether the deal was chosen, so that nothing is proved of its fairness.
    pub seeded: bool,
}

impl Verified {
    /// Whether one of the events has this hash, so that the log is the one a client saw.
    pub fn honours(&self, receipt: EventHash) -> bool {
        self.log.records.iter().any(|record| record.hash == receipt)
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

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Envelope {
    seq: Seq,
    at: String,
    #[serde(rename = "data")]
    _data: IgnoredAny,
    hash: EventHash,
}

/// Redoes everything: the commitment, the deal, each event by the rules, the result, the ending,
/// the chain and the signature.
pub fn verify(document: &Value, expected_key: Option<PublicKey>) -> Result<Verified, VerifyError> {
    let export = recognise(document, FORMAT, "a match export")?;
    if let Some(extra) = export.keys().find(|key| !FIELDS.contains(&key.as_str())) {
        return Err(outside(format!("an export has no field {extra:?}")).into());
    }
    let mut log =
        Log { id: field(export, "id")?, secret: field(export, "secret")?, records: vec![] };
    let events = export.get("events").and_then(Value::as_array);
    let mut referee = Referee::new(log.id, log.secret);
    let mut dealt = false;
    let blame = |flaw| attribute(flaw, export, expected_key);
    for event in events.ok_or_else(|| outside("`events` is not a list"))? {
        let Envelope { seq, at, hash, .. } =
            json::read(event).map_err(|invalid| Flaw::at(referee.next_seq(), invalid))?;
        let (at, data) = (read_time(referee.next_seq(), &at)?, &event["data"]);
        let text = json::try_canonical(data).map_err(|invalid| Flaw::at(seq, invalid))?;
        let record = Record { seq, at, data: text, hash };
        referee.check_link(&record)?;
        if seq == Seq::FIRST {
            check_rules_are_known(data).map_err(VerifyError::Unreadable)?;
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
    let signature: Signature = field(export, "signature")?;
    if !export["signature"].is_object() || !signature.covers(state.head()) {
        return Err(outside("the signature is not of this log by this key").into());
    }
    check_signer(signature.key, expected_key)?;
    Ok(Verified { log, signer: signature.key, seeded: state.creation().seed.is_some() })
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
        let Envelope { seq, at, .. } = json::read(event).ok()?;
        let at = Timestamp::from_any_spelling(&at).ok()?;
        Some(secret.link(previous, seq, at, &json::try_canonical(&event["data"]).ok()?))
    })?;
    let signature: Signature = field(export, "signature").ok()?;
    (export.get("id") == Some(&events[0]["data"]["id"]) && signature.covers(head))
        .then_some(signature.key)
}

/// A time that lost its zone on the way is no fault of the server's, but cannot be judged.
fn read_time(seq: Seq, text: &str) -> Result<Timestamp, VerifyError> {
    Timestamp::from_any_spelling(text).map_err(|why| match why {
        NotAnInstant::NoZone => VerifyError::Unreadable(format!("seq {seq}: `at`: {why}")),
        NotAnInstant::TooFine | NotAnInstant::Malformed => {
            Flaw::at(seq, format!("`at`: {why}")).into()
        }
    })
}

fn check_rules_are_known(creation: &Value) -> Result<(), String> {
    let (Some(game), Some(version)) =
        (creation["game"].as_str(), creation["rules_version"].as_u64())
    else {
        return Ok(());
    };
    match game.parse::<GameId>() {
        Ok(known) if version <= known.about().rulebooks.len() as u64 => Ok(()),
        _ => Err(format!("rules version {version} of {game:?} is newer than this build")),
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

fn field<T: DeserializeOwned>(export: &Map<String, Value>, name: &str) -> Result<T, Flaw> {
    let value = export.get(name).ok_or_else(|| outside(format!("`{name}` is missing")))?;
    T::deserialize(value).map_err(|error| outside(format!("`{name}`: {error}")))
}
