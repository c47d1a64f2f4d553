//! The one file from which a match can be audited.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::ToSchema;

use super::{EventHash, PublicKey, Secret, SignatureValue};
use crate::game::{Deal, DealSeed};
use crate::matches::{EventData, Log, Match, MatchId, Seq, Unreadable};
use crate::time::Timestamp;

pub(super) const FORMAT: &str = "kharman-match";

/// The server's word, by Ed25519. In an export it is over `kharman-match-v1` and the last hash.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Signature {
    pub key: PublicKey,
    pub value: SignatureValue,
}

impl Signature {
    pub(super) fn is_of(&self, message: &[u8]) -> bool {
        self.key.has_signed(message, self.value)
    }
}

/// What is signed for a log that ends with `head`.
pub(super) fn message(head: EventHash) -> Vec<u8> {
    [b"kharman-match-v1".as_slice(), head.as_bytes()].concat()
}

/// A match that is over, with nothing hidden.
#[derive(Debug, Serialize, ToSchema)]
pub struct Export {
    /// Always `kharman-match`.
    #[schema(pattern = "^kharman-match$", examples("kharman-match"))]
    format: &'static str,
    /// 2, or 1 for an older log that holds nothing which version 1 lacks.
    #[schema(minimum = 1, examples(2))]
    version: u32,
    id: MatchId,
    secret: Secret,
    /// Absent if the match never started.
    #[serde(skip_serializing_if = "Option::is_none")]
    deal_seed: Option<DealSeed>,
    /// Each deck's label with its card ids, top first; absent if the match never started.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<std::collections::BTreeMap<String, Vec<String>>>)]
    deal: Option<Deal>,
    /// The whole log, in order.
    events: Vec<ExportedEvent>,
    signature: Signature,
    /// In a bulk export only: pass it as `cursor` to read on after this match.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cursor: Option<String>,
}

/// An event exactly as it was stored and hashed.
#[derive(Debug, Serialize, ToSchema)]
struct ExportedEvent {
    seq: Seq,
    /// The time as it was hashed. It is plain text, since a client would respell a date-time.
    #[schema(value_type = String, examples("2030-01-31T12:00:00.000Z"))]
    at: Timestamp,
    #[schema(value_type = EventData)]
    data: Box<RawValue>,
    hash: EventHash,
}

impl Export {
    /// Exports `log`, of which `state` is the fold.
    pub(crate) fn new(
        log: Log,
        state: &Match,
        sign: impl FnOnce(&[u8]) -> Signature,
    ) -> Result<Self, Unreadable> {
        let deal_seed = state.table().map(|_| state.deal_seed());
        let events = log.records.into_iter().map(|record| {
            let data = RawValue::from_string(record.data).map_err(|_| Unreadable(record.seq))?;
            Ok(ExportedEvent { seq: record.seq, at: record.at, data, hash: record.hash })
        });
        Ok(Self {
            format: FORMAT,
            version: state.log_version().into(),
            id: log.id,
            secret: log.secret,
            deal_seed,
            deal: deal_seed.map(|seed| state.rules().decks(seed)),
            events: events.collect::<Result<_, _>>()?,
            signature: sign(&message(state.head())),
            cursor: None,
        })
    }
}
