//! An answer that holds many matches, and is made a few at a time as the client reads it.

use super::slots::Slot;
use super::streams::StreamSlot;
use super::visit::Work;
use crate::http::State;
use crate::http::problem::Problem;
use crate::http::transport::connection::Connection;

/// Few enough matches that making them never keeps a move waiting for long.
pub(crate) const PAGE: u32 = 8;

/// The slots that such an answer holds until it is dropped.
pub(crate) struct Download {
    state: State,
    stream: StreamSlot,
    _export: Slot,
}

impl Download {
    pub(crate) fn begin(state: &State) -> Result<Self, Problem> {
        // Only closing its connection frees the memory of an export that is not being read.
        let closer = Connection::of(&state.request).map(|it| it.closer.clone()).unwrap_or_default();
        let stream = StreamSlot::take(state)?;
        let export = state.limits.exports.take_with(state.client, closer)?;
        Ok(Self { state: state.clone(), stream, _export: export })
    }

    /// Makes a page and counts its matches. A caller who has had theirs for this second is slowed,
    /// not refused.
    pub(crate) async fn page<T: Send + 'static>(
        &self,
        make: impl Work<(T, u32)>,
    ) -> Result<(T, u32), Problem> {
        let origin = self.state.client.origin;
        self.stream.hold(self.state.limits.exported_lines.pace(origin)).await?;
        // The answer has begun and cannot become a refusal, so it waits as long as it takes.
        let (bulk, node) = (&self.state.limits.bulk, self.state.shared.clone());
        let permit = self.stream.hold(bulk.queue.acquire_patiently(self.state.client)).await?;
        let page = bulk.run(permit, async move || {
            make(&node).await.inspect(|page| node.limits.exported_lines.charge(origin, page.1))
        });
        self.stream.hold(page).await?
    }
}
