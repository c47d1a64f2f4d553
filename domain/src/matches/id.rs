//! How matches and their events are named.

use std::fmt;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::openapi::{ObjectBuilder, RefOr, Schema, Type};
use utoipa::{PartialSchema, ToSchema};

use crate::bytes::hex_bytes;

hex_bytes! {
    /// A match's id, which is opaque and cannot be guessed.
    MatchId, 16
}

impl MatchId {
    const RANDOM_BITS: u32 = 76;

    /// Ids rise with time, which keeps live matches together on disk and pages listings by id.
    pub fn new(now: DateTime<Utc>, random: u128) -> Self {
        Self::at(now.timestamp_micros(), random)
    }

    pub(crate) fn at(micros: i64, random: u128) -> Self {
        let time = u128::from(micros.unsigned_abs()) << Self::RANDOM_BITS;
        Self((time | (random & ((1 << Self::RANDOM_BITS) - 1))).to_be_bytes())
    }
}

/// An event's place in its match's log, from 1. Zero stands before the first event.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(try_from = "i64")]
pub struct Seq(u32);

impl Seq {
    /// Before the first event.
    pub const ZERO: Self = Self(0);
    /// The place of `match_created`.
    pub const FIRST: Self = Self(1);

    /// The place after this one.
    pub const fn next(self) -> Self {
        Self(self.0.saturating_add(1))
    }

    /// The place before this one.
    pub const fn previous(self) -> Self {
        Self(self.0.saturating_sub(1))
    }
}

/// A number that no event can have.
#[derive(Debug, Clone, Copy, thiserror::Error)]
#[error("a seq is a whole number from 0 to {}", i32::MAX)]
pub struct NotASeq;

impl TryFrom<i64> for Seq {
    type Error = NotASeq;

    fn try_from(number: i64) -> Result<Self, NotASeq> {
        i32::try_from(number).and_then(u32::try_from).map(Self).map_err(|_| NotASeq)
    }
}

impl std::str::FromStr for Seq {
    type Err = NotASeq;

    fn from_str(text: &str) -> Result<Self, NotASeq> {
        text.parse::<i64>().map_err(|_| NotASeq)?.try_into()
    }
}

impl From<Seq> for i64 {
    fn from(seq: Seq) -> Self {
        seq.0.into()
    }
}

impl fmt::Display for Seq {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl PartialSchema for Seq {
    fn schema() -> RefOr<Schema> {
        ObjectBuilder::new()
            .schema_type(Type::Integer)
            .description(Some("An event's place in its match's log, from 1 and with no gaps."))
            .minimum(Some(0))
            .maximum(Some(i32::MAX))
            .into()
    }
}

impl ToSchema for Seq {}
