//! A reader's place among a player's changes.
//!
//! Every write carries a stamp. Stamps rise as writes begin, and a write may commit after later
//! ones, so a place is not one stamp but a [`Horizon`], which also names those still under way.

use std::fmt;
use std::str::FromStr;

use crate::matches::MatchId;

/// The most stamps under way that a cursor names. Past that it stands before the rest.
const MOST_PENDING: usize = 64;

/// The writes that had been committed at one moment: those below `next` and not `pending`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Horizon {
    pub next: i64,
    /// In ascending order.
    pub pending: Vec<i64>,
}

impl Horizon {
    pub fn new(next: i64, mut pending: Vec<i64>) -> Self {
        pending.sort_unstable();
        let next = pending.get(MOST_PENDING).map_or(next, |&unnamed| next.min(unnamed));
        pending.retain(|&stamp| stamp < next);
        Self { next, pending }
    }

    /// The lowest stamp of a write that had not been committed.
    pub fn oldest(&self) -> i64 {
        self.pending.first().copied().unwrap_or(self.next)
    }
}

/// Where a reader has come to. Its text is opaque.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ChangeCursor {
    /// The history in which the stamps mean something.
    pub(super) epoch: i64,
    /// Absent until the reader has been sent all their matches once.
    pub(super) since: Option<Horizon>,
    /// Present between the pages of one pass over what has changed.
    pub(super) pass: Option<Pass>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Pass {
    pub(super) began: Horizon,
    /// The highest stamp that the pass has met.
    pub(super) highest: i64,
    pub(super) after: MatchId,
}

impl ChangeCursor {
    /// The cursor after a pass that `began` then and met no stamp above `highest`.
    ///
    /// It stands no further than just after that stamp, which is on disk. A database that crashes
    /// may hand out higher ones a second time.
    pub(super) fn after_pass(&self, began: &Horizon, highest: i64) -> Self {
        let met = self.since.as_ref().map_or(0, |since| since.next).max(highest.saturating_add(1));
        let since = Horizon::new(began.next.min(met), began.pending.clone());
        Self { epoch: self.epoch, since: Some(since), pass: None }
    }
}

impl fmt::Display for Horizon {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:x}", self.next)?;
        self.pending.iter().try_for_each(|stamp| write!(f, "-{stamp:x}"))
    }
}

impl fmt::Display for ChangeCursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:x}_", self.epoch)?;
        self.since.iter().try_for_each(|since| since.fmt(f))?;
        self.pass.iter().try_for_each(|it| write!(f, "_{}_{:x}_{}", it.began, it.highest, it.after))
    }
}

/// Text that no answer gave as its cursor.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error(
    "this is no cursor of a player's changes; pass one as it was given, or none to start again"
)]
pub struct NotACursor;

impl FromStr for ChangeCursor {
    type Err = NotACursor;

    fn from_str(text: &str) -> Result<Self, NotACursor> {
        let parse = || match text.splitn(6, '_').collect::<Vec<_>>()[..] {
            [epoch, since] => {
                Some(Self { epoch: number(epoch)?, since: Some(horizon(since)?), pass: None })
            }
            [epoch, since, began, highest, after] => Some(Self {
                epoch: number(epoch)?,
                since: if since.is_empty() { None } else { Some(horizon(since)?) },
                pass: Some(Pass {
                    began: horizon(began)?,
                    highest: number(highest)?,
                    after: after.parse().ok()?,
                }),
            }),
            _ => None,
        };
        parse().filter(|cursor| cursor.to_string() == text).ok_or(NotACursor)
    }
}

fn number(text: &str) -> Option<i64> {
    u64::from_str_radix(text, 16).ok()?.try_into().ok()
}

fn horizon(text: &str) -> Option<Horizon> {
    let mut stamps = text.split('-').take(1 + MOST_PENDING).map(number);
    Some(Horizon::new(stamps.next()??, stamps.collect::<Option<_>>()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cursor_reads_back_from_its_text_and_from_no_other() {
        let id = "0123456789abcdef0123456789abcdef";
        for text in ["7_1f", "7_1f-a-1e", &format!("7__20-b_1c_{id}"), &format!("7_9_20_0_{id}")] {
            assert_eq!(text.parse::<ChangeCursor>().unwrap().to_string(), text);
        }
        for text in ["", "7", "7_", "7_1F", "7_+1", "7_5-9", "7_9-2-1", "7_8000000000000000", "۷_۱"]
        {
            assert_eq!(text.parse::<ChangeCursor>(), Err(NotACursor), "{text}");
        }
    }

    #[test]
    fn a_horizon_with_too_many_writes_under_way_stands_before_those_that_it_cannot_name() {
        let horizon = Horizon::new(500, (100..300).rev().collect());
        assert_eq!(horizon, Horizon { next: 164, pending: (100..164).collect() });
    }

    #[test]
    fn a_pass_ends_just_after_the_last_stamp_that_it_met_and_never_past_its_beginning() {
        let cursor: ChangeCursor = "7_10".parse().unwrap();
        let began = Horizon::new(0x30, vec![0x11, 0x2f]);
        let ends = [0, 0x20, 0x40].map(|highest| cursor.after_pass(&began, highest).to_string());
        assert_eq!(ends, ["7_10", "7_21-11", "7_30-11-2f"]);
    }
}
