//! Listings that are sent a page at a time.

/// How many items a page may hold.
#[derive(Clone, Copy)]
pub(crate) struct PageSize(u32);

impl PageSize {
    pub(crate) fn new(asked: Option<u32>) -> Self {
        Self(asked.unwrap_or(50))
    }

    /// How many items to read. One more than the page holds shows whether there is another page.
    pub(crate) const fn to_read(self) -> u32 {
        self.0 + 1
    }

    /// Cuts what was read down to the page. If more follow, returns the `cursor` of its last item.
    pub(crate) fn cut<T, C: ToString>(
        self,
        items: &mut Vec<T>,
        cursor: impl Fn(&T) -> C,
    ) -> Option<String> {
        let has_more = items.len() > self.0 as usize;
        items.truncate(self.0 as usize);
        items.last().filter(|_| has_more).map(|last| cursor(last).to_string())
    }
}
