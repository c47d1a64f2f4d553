//! The slot of a request that lasts: a stream, a long poll or a bulk export.

use std::time::Duration;

use futures_util::future::OptionFuture;
use kharman_domain::app::Error;
use tokio::time::timeout;

use super::slots::Slot;
use crate::http::State;
use crate::http::problem::Problem;
use crate::http::transport::hangup::Hangup;

/// One of the node's slots for streams, which is free again when this is dropped.
pub(crate) struct StreamSlot {
    state: State,
    slot: Slot,
    hangup: Hangup,
}

impl StreamSlot {
    /// Moves a request from the limit on requests to the limit on streams.
    pub(crate) fn take(state: &State) -> Result<Self, Problem> {
        let slot = state.limits.streams.take(state.client)?;
        state.leave();
        Ok(Self { state: state.clone(), slot, hangup: Hangup::of(&state.request) })
    }

    /// Waits for work that the client is owed, unless the slot goes to a lighter caller first.
    pub(crate) async fn hold<T>(&self, work: impl Future<Output = T>) -> Result<T, Problem> {
        self.slot.hold(work).await
    }

    /// Waits for `news` for at most this long. There is none if the time passes, the client hangs
    /// up or the server stops.
    pub(crate) async fn long_poll<T>(
        &self,
        wait: Duration,
        news: impl Future<Output = Result<T, Error>>,
    ) -> Result<Option<T>, Problem> {
        tokio::select! {
            biased;
            news = timeout(wait, news) => Ok(news.ok().transpose()?),
            ended = self.ended() => ended.map(|()| None),
        }
    }

    /// Resolves when the request must end, with a refusal if the slot has gone to a lighter caller.
    pub(crate) async fn ended(&self) -> Result<(), Problem> {
        let expiry = self.state.app.directory.time_left(self.state.session).map(tokio::time::sleep);
        tokio::select! {
            biased;
            () = self.state.stopped() => Ok(()),
            problem = self.slot.evicted() => Err(problem),
            () = self.hangup.happened() => Ok(()),
            Some(()) = OptionFuture::from(expiry) => Err(Error::Unauthorized.into()),
        }
    }
}
