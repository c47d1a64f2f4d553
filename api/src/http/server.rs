//! The socket and the server's life.

use std::io;
use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use actix_web::dev::Server;
use actix_web::middleware::from_fn;
use actix_web::{App, HttpServer, web};
use socket2::SockRef;
use tokio::sync::watch;

use super::metrics::Metrics;
use super::{Limits, Shared, State, gate, routes};
use crate::node::Node;

/// How long a client may take to send a request's head.
const HEAD_TIMEOUT: Duration = Duration::from_secs(10);
/// Longer than proxies commonly keep an idle connection, so that they close it first.
const KEEP_ALIVE: Duration = Duration::from_secs(75);
/// How long requests under way may take to finish once the server is asked to stop.
const STOP_TIMEOUT_SECONDS: u64 = 5;

pub(crate) fn bind(address: &str) -> io::Result<TcpListener> {
    let listener = TcpListener::bind(address)?;
    let socket = SockRef::from(&listener);
    socket.listen(4096)?;
    // Connections inherit this. It drops a peer that has vanished or has stopped reading.
    #[cfg(target_os = "linux")]
    socket.set_tcp_user_timeout(Some(Duration::from_secs(30)))?;
    Ok(listener)
}

/// Serves until `stop` resolves, and then lets the requests under way finish.
pub(crate) fn serve(
    listener: TcpListener,
    node: &Node,
    limits: Limits,
    stop: impl Future<Output = ()> + Send + 'static,
) -> anyhow::Result<Server> {
    let (announce_stop, stopping) = watch::channel(false);
    let metrics = Metrics::new(&node.meters, limits.streams.gauge());
    let app = Arc::clone(&node.app);
    let state = State::new(Shared { app, limits, metrics, stopping });
    let janitor = state.clone();
    tokio::spawn(async move { janitor.limits.keep_forgetting().await });

    let server = HttpServer::new(move || {
        App::new()
            .app_data(state.clone())
            .configure(routes::register)
            .service(routes::swagger_ui())
            .default_service(web::to(routes::unknown))
            .wrap(from_fn(gate::guard))
    });
    let server = server
        .client_request_timeout(HEAD_TIMEOUT)
        .keep_alive(KEEP_ALIVE)
        .tcp_nodelay(true)
        .worker_max_blocking_threads(1)
        .shutdown_timeout(STOP_TIMEOUT_SECONDS)
        .shutdown_signal(async move {
            stop.await;
            announce_stop.send_replace(true);
        });
    Ok(server.listen(listener)?.run())
}
