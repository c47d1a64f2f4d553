//! Listings, which are sent whole or a page at a time.

/// Declares the answer of a listing. Each has a type of its own, since SDKs are generated from the
/// names.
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
