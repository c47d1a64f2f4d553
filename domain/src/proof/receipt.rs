//! The server's word on a match that may still be going on.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::document::{check_signature, outside, recognise};
use super::{EventHash, Flaw, PublicKey, Signature, VerifyError};
use crate::json;
use crate::matches::{Log, MatchId, Seq};

pub(super) const FORMAT: &str = "kharman-receipt";

/// The server's signed word that an event of a match has this hash, and so of all before it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Receipt {
    /// Always `kharman-receipt`.
    #[schema(pattern = "^kharman-receipt$", examples("kharman-receipt"))]
    format: String,
    /// The version of this format.
    #[schema(minimum = 1, examples(1))]
    version: u32,
    id: MatchId,
    seq: Seq,
    head: EventHash,
    signature: Signature,
}

impl Receipt {
    pub(crate) fn new(
        id: MatchId,
        seq: Seq,
        head: EventHash,
        sign: impl FnOnce(&[u8]) -> Signature,
    ) -> Self {
        let signature = sign(message(id, seq, head).as_bytes());
        Self { format: FORMAT.to_owned(), version: 1, id, seq, head, signature }
    }

    /// Reads a receipt, and checks its signature.
    pub fn verify(document: &Value, expected_key: Option<PublicKey>) -> Result<Self, VerifyError> {
        let fields = recognise(document, FORMAT, "a receipt")?;
        let receipt: Self = json::read(document).map_err(outside)?;
        let signed = message(receipt.id, receipt.seq, receipt.head);
        check_signature(fields, signed.as_bytes(), expected_key)?;
        Ok(receipt)
    }

    /// The match that it is for.
    pub const fn id(&self) -> MatchId {
        self.id
    }

    /// Fails if `log`, which is the whole log of its match, contradicts it.
    pub fn check(&self, log: &Log) -> Result<(), Flaw> {
        let culprit = match log.records.iter().find(|record| record.seq == self.seq) {
            Some(record) if record.hash == self.head => return Ok(()),
            Some(_) => "this event",
            None => "a log that ends before this event",
        };
        let signer = self.signature.key;
        Err(Flaw::at(self.seq, format!("{culprit} contradicts the receipt that {signer} signed")))
    }
}

/// Hex and a small number need no escaping, so the object is canonical JSON as it stands.
fn message(id: MatchId, seq: Seq, head: EventHash) -> String {
    format!(r#"kharman-receipt-v1{{"head":"{head}","id":"{id}","seq":{seq}}}"#)
}
