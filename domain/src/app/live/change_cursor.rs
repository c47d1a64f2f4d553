//! A reader's place among a player's changes.

use std::fmt;
use std::str::FromStr;

use crate::app::{Position, Result};
use crate::matches::MatchId;

/// Where a reader has come to. Its text is opaque.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ChangeCursor {
    /// The reader has every change up to this commit.
    At(Position),
    /// The reader is between two pages of a pass over what has changed, in the order of match ids.
    Within {
        /// Absent in a first pass, which gives every match that is not over.
        since: Option<Position>,
        /// The last commit when the pass began, and so the cursor after its last page.
        began: Position,
        after: MatchId,
    },
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:x}.{:x}", self.number, self.tag)
    }
}

impl fmt::Display for ChangeCursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::At(position) => position.fmt(f),
            Self::Within { since: None, began, after } => write!(f, "_{began}_{after}"),
            Self::Within { since: Some(since), began, after } => {
                write!(f, "{since}_{began}_{after}")
            }
        }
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
        let parse = || match text.splitn(4, '_').collect::<Vec<_>>()[..] {
            [at] => position(at).map(Self::At),
            [since, began, after] => Some(Self::Within {
                since: position(since),
                began: position(began)?,
                after: after.parse().ok()?,
            }),
            _ => None,
        };
        parse().filter(|cursor| cursor.to_string() == text).ok_or(NotACursor)
    }
}

fn position(text: &str) -> Option<Position> {
    let number = |text| u64::from_str_radix(text, 16).ok()?.try_into().ok();
    let (before, after) = text.split_once('.')?;
    Some(Position { number: number(before)?, tag: number(after)? })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cursor_reads_back_from_its_text_and_from_no_other() {
        let id = "0123456789abcdef0123456789abcdef";
        for text in ["7.1f", &format!("_9.20_{id}"), &format!("7.1f_9.20_{id}")] {
            assert_eq!(text.parse::<ChangeCursor>().unwrap().to_string(), text);
        }
        for text in ["", "7", "7_1f", "7.1F", "7.+1", "7.8000000000000000", &format!("x_9.20_{id}")]
        {
            assert_eq!(text.parse::<ChangeCursor>(), Err(NotACursor), "{text}");
        }
    }
}
