//! `kharman serve`.

use std::io::{self, Write};
use std::net::IpAddr;

use anyhow::{Context, ensure};
use clap::Args;
use ipnet::IpNet;
use kharman_infra::Reach;
use tracing_subscriber::filter::Targets;

use super::maintain::DatabaseUrl;
use crate::http::{self, Settings};
use crate::logging;
use crate::node::Node;

const MIN_OPERATOR_TOKEN_CHARS: usize = 32;

#[derive(Args)]
pub(super) struct Serve {
    /// The address to listen on; port 0 takes any free port
    #[arg(long, env = "KHARMAN_LISTEN", default_value = "127.0.0.1:8080", value_name = "ADDRESS")]
    listen: String,

    #[command(flatten)]
    database: DatabaseUrl,

    /// A bearer token of 32 characters or more that reads or aborts any match, renames or suspends players, and manages apps; without it there is no operator
    #[arg(long, env = "KHARMAN_OPERATOR_TOKEN", hide_env_values = true, value_name = "TOKEN")]
    operator_token: Option<String>,

    /// Requests a second for each player, or else each address; 0 turns off every limit on one caller
    #[arg(long, env = "KHARMAN_RATE_LIMIT", default_value_t = 200, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    rate_limit: u32,

    /// Addresses or networks, split by commas, whose X-Forwarded-For is believed
    #[arg(long, env = "KHARMAN_TRUSTED_PROXY", value_name = "ADDRESS")]
    #[arg(value_delimiter = ',', value_parser = network)]
    trusted_proxy: Vec<Network>,

    /// Networks, split by commas, that webhooks may reach although they are not public
    #[arg(long, env = "KHARMAN_WEBHOOK_ALLOW", value_name = "CIDR")]
    #[arg(value_delimiter = ',', value_parser = network)]
    webhook_allow: Vec<Network>,

    /// How much to log: error, warn, info or debug; warn leaves out the line for each request
    #[arg(long, env = "KHARMAN_LOG", default_value = "info", value_name = "LEVEL")]
    #[arg(value_parser = log_filter)]
    log: Targets,
}

/// An empty text names none, as when a template leaves the variable blank.
type Network = Option<IpNet>;

fn network(text: &str) -> Result<Network, &'static str> {
    let text = text.trim();
    if text.is_empty() {
        return Ok(None);
    }
    let network = text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from)).map(Some);
    network.map_err(|_| "expected an address such as 10.0.0.7, or a network such as 10.0.0.0/8")
}

/// Libraries log only what is wrong.
fn log_filter(text: &str) -> Result<Targets, &'static str> {
    let level: tracing::Level = text.parse().map_err(|_| "expected error, warn, info or debug")?;
    Ok(Targets::new().with_default(level.min(tracing::Level::WARN)).with_target("kharman", level))
}

impl Serve {
    pub(super) async fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let operator_token = self.operator_token.as_deref().map(str::trim);
        let operator_token = operator_token.filter(|it| !it.is_empty());
        // Checked here and not by clap, which would print the token.
        ensure!(
            operator_token.is_none_or(|it| it.chars().count() >= MIN_OPERATOR_TOKEN_CHARS),
            "--operator-token: one under {MIN_OPERATOR_TOKEN_CHARS} characters could be guessed; \
            make one with `openssl rand -hex 32`"
        );
        logging::start(self.log)?;
        let mut stop = Box::pin(prepare_process()?);
        let socket = http::bind(&self.listen);
        let socket = socket.with_context(|| format!("cannot listen on {}", self.listen))?;
        let address = socket.local_addr()?;
        let reach = Reach(self.webhook_allow.into_iter().flatten().collect());
        let start = Node::start(&self.database.url, operator_token, reach);
        // A start can wait for as long as another node migrates the database.
        let node = tokio::select! {
            node = start => node.inspect_err(|_| logging::flush())?,
            () = &mut stop => {
                tracing::info!("stopped");
                logging::flush();
                return Ok(());
            }
        };

        let trusted_proxies = self.trusted_proxy.into_iter().flatten().collect();
        let settings = Settings { rate: self.rate_limit, trusted_proxies };
        let server = http::serve(socket, &node, settings, stop)?;
        writeln!(out, "Kharman is serving on http://{address}")?;
        tracing::info!(%address, "serving");
        let outcome = server.await;
        node.stop().await;
        tracing::info!("stopped");
        logging::flush();
        Ok(outcome?)
    }
}

/// Readies the process for many sockets and a full disk, and returns the request to stop.
#[cfg(unix)]
fn prepare_process() -> io::Result<impl Future<Output = ()> + Send + 'static> {
    use rustix::process::{Resource, Rlimit, Signal, getrlimit, setrlimit};
    use tokio::signal::unix::{SignalKind, signal};

    let files = getrlimit(Resource::Nofile);
    setrlimit(Resource::Nofile, Rlimit { current: files.maximum, ..files }).ok();
    // With a handler, a file that cannot grow fails the write instead of killing the process.
    drop(signal(SignalKind::from_raw(Signal::XFSZ.as_raw()))?);
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn prepare_process() -> io::Result<impl Future<Output = ()> + Send + 'static> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
