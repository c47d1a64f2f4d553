//! What the checks of all signed documents have in common.

use std::fmt::Display;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Map, Value};

use super::{EventHash, Flaw, PublicKey, Signature, VerifyError};
use crate::json;
use crate::matches::{Record, Seq};
use crate::time::{NotAnInstant, Timestamp};

const HAVE_VERSION_2: [&str; 2] = [super::export::FORMAT, super::tournament::FORMAT];

/// The fields of a document that says it is of `format`, which people call `noun`.
pub(super) fn recognise<'a>(
    document: &'a Value,
    format: &str,
    noun: &str,
) -> Result<&'a Map<String, Value>, VerifyError> {
    let fields = document.as_object().filter(|_| document["format"] == format);
    let cause = match (fields, document["version"].as_u64()) {
        (Some(fields), Some(1)) => return Ok(fields),
        (Some(fields), Some(2)) if HAVE_VERSION_2.contains(&format) => return Ok(fields),
        (Some(_), Some(version @ 2..)) => {
            format!("format version {version} is newer than this build; upgrade Kharman")
        }
        (Some(_), _) => format!("not {noun}: `version` is not a whole number from 1"),
        (None, _) if document["format"] == super::receipt::FORMAT => {
            format!("not {noun}, but a receipt; `kharman verify` takes that with --receipt")
        }
        (None, _) if document["format"] == super::tournament::FORMAT => {
            format!("not {noun}, but a tournament's; check it with `kharman verify`")
        }
        (None, _) => format!("not {noun}: no `format` of \"{format}\""),
    };
    Err(VerifyError::Unreadable(cause))
}

/// Checks that the document's `signature` is of `message`, and returns its signer.
pub(super) fn check_signature(
    document: &Map<String, Value>,
    message: &[u8],
    expected: Option<PublicKey>,
) -> Result<PublicKey, Flaw> {
    let signature: Signature = field(document, "signature")?;
    // Serde also reads a struct from a list, which no format allows.
    if !document["signature"].is_object() || !signature.is_of(message) {
        return Err(outside("the signature is not of this content by this key"));
    }
    check_signer(signature.key, expected).map(|()| signature.key)
}

pub(super) fn check_signer(signer: PublicKey, expected: Option<PublicKey>) -> Result<(), Flaw> {
    if expected.is_some_and(|key| key != signer) {
        return Err(outside(format!("it is signed by {signer}, not by the expected key")));
    }
    Ok(())
}

/// A flaw that belongs to no one event.
pub(super) fn outside(reason: impl Display) -> Flaw {
    Flaw { seq: None, reason: reason.to_string() }
}

pub(super) fn check_fields(export: &Map<String, Value>, known: &[&str]) -> Result<(), Flaw> {
    let extra = export.keys().find(|key| !known.contains(&key.as_str()));
    extra.map_or(Ok(()), |extra| Err(outside(format!("an export has no field {extra:?}"))))
}

pub(super) fn field<T: DeserializeOwned>(
    export: &Map<String, Value>,
    name: &str,
) -> Result<T, Flaw> {
    let value = export.get(name).ok_or_else(|| outside(format!("`{name}` is missing")))?;
    T::deserialize(value).map_err(|error| outside(format!("`{name}`: {error}")))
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

/// Reads the exported event that stands at `place`, as it was hashed however the file spells it.
pub(super) fn read_record(place: Seq, event: &Value) -> Result<Record, VerifyError> {
    let Envelope { seq, at, hash, .. } = json::read(event).map_err(|it| Flaw::at(place, it))?;
    let at = read_time(place, &at)?;
    let data = json::try_canonical(&event["data"]).map_err(|invalid| Flaw::at(seq, invalid))?;
    Ok(Record { seq, at, data, hash, token: None })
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
