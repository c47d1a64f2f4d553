//! What the checks of all signed documents have in common.

use std::fmt::Display;

use serde_json::{Map, Value};

use super::{Flaw, PublicKey, VerifyError};

/// The fields of a document that says it is version 1 of `format`, which people call `noun`.
pub(super) fn recognise<'a>(
    document: &'a Value,
    format: &str,
    noun: &str,
) -> Result<&'a Map<String, Value>, VerifyError> {
    let fields = document.as_object().filter(|_| document["format"] == format);
    let cause = match (fields, document["version"].as_u64()) {
        (Some(fields), Some(1)) => return Ok(fields),
        (Some(_), Some(version @ 2..)) => {
            format!("format version {version} is newer than this build; upgrade Kharman")
        }
        (Some(_), _) => format!("not {noun}: `version` is not a whole number from 1"),
        (None, _) if document["format"] == super::receipt::FORMAT => {
            format!("not {noun}, but a receipt; `kharman verify` takes that with --receipt")
        }
        (None, _) => format!("not {noun}: no `format` of \"{format}\""),
    };
    Err(VerifyError::Unreadable(cause))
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
