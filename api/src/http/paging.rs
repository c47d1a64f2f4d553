//! Listings, which are sent whole or a page at a time.

use kharman_domain::matches::Seq;
use serde::Deserialize;
use utoipa::IntoParams;
use validator::Validate;

#[derive(Deserialize, Validate, IntoParams)]
pub(crate) struct EventRange {
    /// Start after this event; by default from the first.
    after: Option<Seq>,
    /// The most events to send.
    #[validate(range(min = 1, max = 1000, message = "a limit is from 1 to 1000"))]
    #[param(minimum = 1, maximum = 1000, default = 1000)]
    limit: Option<u32>,
    /// The `next_cursor` of the page before. It overrides `after`.
    #[param(value_type = Option<String>, pattern = "^[0-9]{1,9}$")]
    cursor: Option<Seq>,
}

impl EventRange {
    /// The event to start after, and the most to send.
    pub(crate) fn settled(&self) -> (Seq, u32) {
        (self.cursor.or(self.after).unwrap_or_default(), self.limit.unwrap_or(1000))
    }
}

/// Declares the answer of a listing. Each has a type of its own, whose name SDKs take.
macro_rules! listing {
    ($name:ident: all of $item:ident, $doc:tt) => {
        #[doc = $doc]
        #[derive(serde::Serialize, utoipa::ToSchema)]
        struct $name {
            items: Vec<$item>,
        }
    };
    ($name:ident: a page of $item:ident, $doc:tt) => {
        #[doc = $doc]
        #[derive(serde::Serialize, utoipa::ToSchema)]
        struct $name {
            items: Vec<$item>,
            /// Absent on the last page.
            #[serde(skip_serializing_if = "Option::is_none")]
            next_cursor: Option<String>,
        }
    };
}

pub(crate) use listing;

/// Cuts `items` down to a page of `limit`, and returns the `cursor` of its last if more follow.
/// Reading one more than `limit` is what shows that.
pub(crate) fn cut<T, C: ToString>(
    items: &mut Vec<T>,
    limit: u32,
    cursor: impl Fn(&T) -> C,
) -> Option<String> {
    let has_more = items.len() > limit as usize;
    items.truncate(limit as usize);
    items.last().filter(|_| has_more).map(|last| cursor(last).to_string())
}
