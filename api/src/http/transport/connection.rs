//! A client's connection, which holds one of the node's file descriptors.

use std::cell::RefCell;
use std::io;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, ready};

use actix_web::HttpRequest;
use tokio::io::{AsyncRead, ReadBuf};
use tokio::net::tcp::OwnedReadHalf;
use tokio_util::sync::CancellationToken;

use crate::http::admission::client::Client;
use crate::http::admission::limits::Limits;
use crate::http::admission::slots::Slot;

/// What a request can know of its connection, and do to it.
#[derive(Clone)]
pub(crate) struct Connection {
    slot: Rc<RefCell<Slot>>,
    /// Cancelling this closes the connection.
    pub(crate) closer: CancellationToken,
    /// Cancelled when the client has closed its end.
    pub(super) hung_up: CancellationToken,
}

impl Connection {
    /// Makes room for a connection, if need be by closing one of the heaviest holder's.
    pub(crate) fn open(limits: &Limits, client: Client) -> Self {
        let (closer, hung_up) = (CancellationToken::new(), CancellationToken::new());
        let slot = Rc::new(limits.connections.force(client, closer.clone()).into());
        Self { slot, closer, hung_up }
    }

    pub(crate) fn of(request: &HttpRequest) -> Option<&Self> {
        request.conn_data()
    }

    /// Counts the connection against its latest user, which behind a proxy is not its peer.
    pub(crate) fn used_by(&self, client: Client) {
        self.slot.borrow_mut().pass_to(client);
    }
}

/// The reading half of a socket, which notes when its client hangs up.
///
/// actix finds out only when it next writes, which a quiet stream does seldom. Its other choice is
/// to drop every half-closed connection, and with it the answers that such clients wait for.
pub(crate) struct Reader {
    pub(crate) stream: OwnedReadHalf,
    pub(crate) connection: Connection,
}

impl AsyncRead for Reader {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let room = buffer.remaining();
        let read = ready!(Pin::new(&mut self.stream).poll_read(context, buffer));
        if room > 0 && buffer.remaining() == room {
            self.connection.hung_up.cancel();
        }
        Poll::Ready(read)
    }
}
