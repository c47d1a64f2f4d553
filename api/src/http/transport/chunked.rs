//! Closing a connection whose chunked request body is left unfinished.
//!
//! actix waits for ever for the rest of such a body once it is dropped, but closes the connection
//! if it is still held when the answer has gone out. So the answer holds it.

use std::cell::RefCell;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll};

use actix_web::HttpMessage;
use actix_web::body::{BodySize, BoxBody, MessageBody};
use actix_web::dev::{Payload, ServiceRequest, ServiceResponse};
use actix_web::http::header;
use actix_web::web::Bytes;
use futures_util::{StreamExt, stream};

/// A second handle on a request's body.
pub(crate) struct Held(Rc<RefCell<Payload>>);

impl Held {
    pub(crate) fn if_chunked(request: &mut ServiceRequest) -> Option<Self> {
        request.headers().get(header::TRANSFER_ENCODING)?;
        let held = Rc::new(RefCell::new(request.take_payload()));
        let body = Rc::clone(&held);
        let chunks = stream::poll_fn(move |context| body.borrow_mut().poll_next_unpin(context));
        request.set_payload(chunks.boxed_local().into());
        Some(Self(held))
    }

    pub(crate) fn until_sent(self, response: ServiceResponse) -> ServiceResponse {
        response.map_body(|_, body| Holding { body, _request: self.0 }.boxed())
    }
}

struct Holding {
    body: BoxBody,
    _request: Rc<RefCell<Payload>>,
}

impl MessageBody for Holding {
    type Error = <BoxBody as MessageBody>::Error;

    fn size(&self) -> BodySize {
        self.body.size()
    }

    fn poll_next(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Bytes, Self::Error>>> {
        Pin::new(&mut self.body).poll_next(context)
    }
}
