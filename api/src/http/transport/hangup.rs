//! Learning that a client no longer waits for its answer.
//!
//! In HTTP/1 the client closes its connection. In HTTP/2 it resets one stream, and actix neither
//! ends that request nor wakes it. A read of the request's body does fail from then on, even if the
//! body was empty, so a request that lasts keeps its body and tries it now and then.

use std::cell::RefCell;
use std::future::poll_fn;
use std::time::Duration;

use actix_web::dev::{Payload, ServiceRequest};
use actix_web::http::{Method, Version};
use actix_web::{HttpMessage, HttpRequest};
use futures_util::StreamExt;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::connection::Connection;

const CHECK_EVERY: Duration = Duration::from_secs(1);

/// What shows that the client of one request has gone.
pub(crate) enum Hangup {
    Connection(CancellationToken),
    Stream(Box<RefCell<Payload>>),
}

impl Hangup {
    /// Keeps the body of a `GET` in HTTP/2, which no route reads.
    pub(super) fn prepare(request: &mut ServiceRequest) {
        if request.version() == Version::HTTP_2 && request.method() == Method::GET {
            let body = Self::Stream(Box::new(request.take_payload().into()));
            request.extensions_mut().insert(body);
        }
    }

    pub(crate) fn of(request: &HttpRequest) -> Self {
        let kept = request.extensions_mut().remove();
        let hung_up = || Connection::of(request).map(|it| it.hung_up.clone()).unwrap_or_default();
        kept.unwrap_or_else(|| Self::Connection(hung_up()))
    }

    /// Resolves when the client has gone.
    pub(crate) async fn happened(&self) {
        match self {
            Self::Connection(hung_up) => hung_up.cancelled().await,
            // Boxed, so that a stream in HTTP/1 carries no timer.
            Self::Stream(body) => Box::pin(reset(body)).await,
        }
    }
}

async fn reset(body: &RefCell<Payload>) {
    let read = || poll_fn(|context| body.borrow_mut().poll_next_unpin(context));
    while !matches!(read().await, Some(Err(_))) {
        sleep(CHECK_EVERY).await;
    }
}
