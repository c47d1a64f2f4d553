//! The place of a request that lasts: a stream, a long poll or a bulk export.

use actix_web::HttpRequest;
use kharman_domain::app::{Error, Revocation};
use tokio_util::sync::CancellationToken;

use super::State;
use super::connection::Connection;
use super::places::Place;
use super::problem::Problem;

/// One of the node's places for streams, which is free again when this is dropped.
pub(super) struct StreamPlace {
    state: State,
    place: Place,
    hung_up: CancellationToken,
    revocation: Revocation,
}

impl StreamPlace {
    /// Moves a request from the limit on requests to the limit on streams.
    pub(super) fn take(state: &State, request: &HttpRequest) -> Result<Self, Problem> {
        let place = state.limits.streams.take(state.account())?;
        state.leave();
        let hung_up = Connection::of(request).map(|it| it.hung_up.clone()).unwrap_or_default();
        let revocation = state.app.revocations.watch(state.session());
        Ok(Self { state: state.clone(), place, hung_up, revocation })
    }

    /// Waits for work that the client is owed, unless the place goes to a lighter caller first.
    pub(super) async fn hold<T>(&self, work: impl Future<Output = T>) -> Result<T, Problem> {
        self.place.hold(work).await
    }

    /// Waits for `news`. There is none if the client hangs up or the server stops first, and a
    /// refusal if the token is revoked or the place goes to a lighter caller.
    pub(super) async fn wait<T>(
        &self,
        news: impl Future<Output = T>,
    ) -> Result<Option<T>, Problem> {
        tokio::select! {
            biased;
            () = self.state.stopped() => Ok(None),
            problem = self.place.evicted() => Err(problem),
            () = self.revocation.wait() => Err(Error::Unauthorized.into()),
            news = news => Ok(Some(news)),
            () = self.hung_up.cancelled() => Ok(None),
        }
    }
}
