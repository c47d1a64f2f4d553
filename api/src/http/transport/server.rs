//! The socket and the server's life.
//!
//! This puts together what actix's `HttpServer` would, because that cannot close a connection to
//! make room for another.

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::num::NonZero;
use std::rc::Rc;
use std::sync::Arc;
use std::thread::available_parallelism;
use std::time::Duration;

use actix_http::error::DispatchError;
use actix_http::{HttpService, Protocol};
use actix_server::{GracefulShutdownSignal, Server};
use actix_service::{Service, ServiceFactory, fn_factory, fn_service, map_config};
use actix_web::dev::AppConfig;
use actix_web::middleware::from_fn;
use actix_web::web::Data;
use actix_web::{App, web};
use ipnet::IpNet;
use socket2::SockRef;
use tokio::io::{Join, join};
use tokio::net::TcpStream;
use tokio::net::tcp::OwnedWriteHalf;
use tokio::sync::watch;
use tokio::time::timeout;

use super::connection::{Connection, Reader};
use super::hangup::Hangup;
use crate::http::admission::client::Client;
use crate::http::admission::gate;
use crate::http::admission::limits::Limits;
use crate::http::metrics::Metrics;
use crate::http::{Shared, routes};
use crate::node::Node;

/// How long a client may take to send a request's head.
const HEAD_TIMEOUT: Duration = Duration::from_secs(10);
/// Longer than proxies commonly keep an idle connection, so that they close it first.
const KEEP_ALIVE: Duration = Duration::from_secs(75);
/// How long an unread body is drained, so that closing does not wipe out the answer to it.
const LINGER: Duration = Duration::from_secs(1);
/// How long requests under way may take to finish once the server is asked to stop.
const STOP_TIMEOUT_SECONDS: u64 = 5;

/// Each connection has buffers, so memory sets a limit where file descriptors do not.
const MAX_CONNECTIONS: usize = 50_000;
/// How many connections may have been accepted before others are closed to make room for them.
const NEWCOMERS: usize = 32;

type Socket = Join<Reader, OwnedWriteHalf>;
type Accepted = (Socket, Protocol, Option<SocketAddr>);

/// What the operator has chosen.
pub(crate) struct Settings {
    /// Requests a second for each caller.
    pub(crate) rate: u32,
    pub(crate) trusted_proxies: Vec<IpNet>,
}

pub(crate) fn bind(address: &str) -> io::Result<TcpListener> {
    let listener = TcpListener::bind(address)?;
    let socket = SockRef::from(&listener);
    socket.listen(4096)?;
    // Connections inherit this. It drops a peer that has vanished or has stopped reading.
    #[cfg(target_os = "linux")]
    socket.set_tcp_user_timeout(Some(Duration::from_secs(30)))?;
    Ok(listener)
}

/// How many connections leave this process enough file descriptors for its database and threads.
fn room_for_connections() -> usize {
    #[cfg(unix)]
    let files = rustix::process::getrlimit(rustix::process::Resource::Nofile).current;
    #[cfg(not(unix))]
    let files = None::<u64>;
    let files = files.and_then(|it| usize::try_from(it).ok()).unwrap_or(usize::MAX);
    files.saturating_sub(64 + 8 * workers() + NEWCOMERS).clamp(NEWCOMERS, MAX_CONNECTIONS)
}

fn workers() -> usize {
    available_parallelism().map_or(1, NonZero::get).min(512)
}

/// Serves until `stop` resolves, and then lets the requests under way finish.
pub(crate) fn serve(
    listener: TcpListener,
    node: &Node,
    settings: Settings,
    stop: impl Future<Output = ()> + Send + 'static,
) -> anyhow::Result<Server> {
    let (announce_stop, stopping) = watch::channel(false);
    let app = Arc::clone(&node.app);
    let limits =
        Limits::new(settings.rate, settings.trusted_proxies, room_for_connections(), &app)?;
    let metrics = Metrics::new(&node.meters, &limits);
    let shared = Data::new(Shared { app, limits, metrics, stopping });

    let server = Server::build()
        .workers(workers())
        .max_concurrent_connections((room_for_connections() + NEWCOMERS).div_ceil(workers()))
        .worker_max_blocking_threads(1)
        .shutdown_timeout(STOP_TIMEOUT_SECONDS)
        .shutdown_signal(async move {
            stop.await;
            announce_stop.send_replace(true);
        });
    let draining = server.graceful_shutdown_signal();
    let worker = move || {
        let (shared, draining) = (shared.clone(), draining.clone());
        fn_factory(move || {
            let (http, shared) = (http(shared.clone(), draining.clone()), shared.clone());
            async move {
                let http = Rc::new(http.new_service(()).await?);
                Ok::<_, ()>(fn_service(move |it| attend(shared.clone(), Rc::clone(&http), it)))
            }
        })
    };
    Ok(server.listen("kharman", listener, worker)?.run())
}

/// One worker's routes, behind the gate and the HTTP protocol.
fn http(
    shared: Data<Shared>,
    draining: GracefulShutdownSignal,
) -> impl ServiceFactory<Accepted, Config = (), Response = (), Error = DispatchError, InitError = ()>
{
    let app = App::new()
        .app_data(shared)
        .configure(routes::register)
        .service(routes::swagger_ui())
        .default_service(web::to(routes::unknown))
        .wrap(from_fn(gate::guard))
        .wrap_fn(|mut request, routes| {
            Hangup::prepare(&mut request);
            routes.call(request)
        });
    HttpService::build()
        .client_request_timeout(HEAD_TIMEOUT)
        .client_disconnect_timeout(LINGER)
        .keep_alive(KEEP_ALIVE)
        .graceful_shutdown_signal(move || {
            let draining = draining.clone();
            async move { draining.notified().await }
        })
        .on_connect_ext(|it: &Socket, data| drop(data.insert(it.reader().connection.clone())))
        .finish(map_config(app, |()| AppConfig::default()))
}

/// Serves one connection until it ends or is evicted.
async fn attend(
    shared: Data<Shared>,
    http: Rc<impl Service<Accepted, Response = (), Error = DispatchError>>,
    stream: TcpStream,
) -> Result<(), DispatchError> {
    let peer = stream.peer_addr()?;
    stream.set_nodelay(true)?;
    let connection = Connection::open(&shared.limits, Client::stranger(peer.ip()));
    let closer = connection.closer.clone();
    let conversation = async {
        let protocol = protocol(&stream).await?;
        let (stream, writer) = stream.into_split();
        http.call((join(Reader { stream, connection }, writer), protocol, Some(peer))).await
    };
    closer.run_until_cancelled(conversation).await.unwrap_or(Ok(()))
}

/// A client that knows it may speak HTTP/2 says so first (RFC 9113, section 3.4).
async fn protocol(stream: &TcpStream) -> Result<Protocol, DispatchError> {
    let mut opening = [0; 12];
    let peeked = timeout(HEAD_TIMEOUT, stream.peek(&mut opening)).await;
    peeked.map_err(|_| DispatchError::SlowRequestTimeout)??;
    Ok(if opening == *b"PRI * HTTP/2" { Protocol::Http2 } else { Protocol::Http1 })
}
