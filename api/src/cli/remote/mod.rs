//! Requests to a server that is not trusted: every answer is bounded in size and in time.

mod bulk;
mod proxy;

use std::io::{self, Read, Write};
use std::net::IpAddr;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};
use std::{fmt, fs, thread};

use actix_web::http::header::HttpDate;
use anyhow::{Context, anyhow, bail, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use ureq::http::{Response, StatusCode, Uri, header};
use ureq::tls::{PemItem, RootCerts, TlsConfig, parse_pem};
use ureq::{Agent, Body};

use crate::cli::printable;
use crate::text::unpacked;
pub(super) use bulk::{BulkExport, Served, read_line};

/// The most bytes of an answer that is not an export. A full leaderboard takes less than half.
pub(super) const SMALL: usize = 1 << 20;
/// How long the server may stay silent.
const SILENCE: Duration = Duration::from_mins(1);
/// How long one answer may take, and how long `Retry-After` may put one request off in all.
const PATIENCE: Duration = Duration::from_mins(10);
/// The pauses after which a request that broke is tried again.
pub(super) const PAUSES: [Duration; 3] =
    [Duration::from_millis(100), Duration::from_secs(1), Duration::from_secs(3)];

pub(super) struct Remote {
    base: String,
    /// The same without any user and password, for messages.
    shown: String,
    agent: Agent,
    /// Compression only costs time when the server is on this machine.
    encoding: &'static str,
}

/// An answer other than 200, with what its problem document says.
#[derive(Debug, Default, Deserialize)]
pub(super) struct Refusal {
    #[serde(skip)]
    pub(super) status: StatusCode,
    #[serde(default)]
    detail: String,
    pub(super) field: Option<String>,
    cause: Option<String>,
    /// What skips a damaged match in the bulk export.
    pub(super) cursor: Option<String>,
}

impl Remote {
    pub(super) fn new(url: &str, ca_file: Option<&Path>) -> anyhow::Result<Self> {
        let base = url.trim().trim_end_matches('/').trim_end_matches("/v1").to_owned();
        let is_web = |uri: &Uri| matches!(uri.scheme_str(), Some("http" | "https"));
        // A password with a `/` or a `#` in it would put its `@` past the host.
        let is_whole = |uri: &Uri| !uri.path().contains('@') && !base.contains(['?', '#']);
        let uri = base.parse().ok().filter(|uri| is_web(uri) && is_whole(uri));
        let uri: Uri = uri.context("--server: expected an address such as https://example.org")?;
        let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
        let is_local = host == "localhost" || host.parse().is_ok_and(|it: IpAddr| it.is_loopback());

        #[expect(deprecated, reason = "sqlx brings ring; these requests have no secret to keep")]
        let provider = rustls::crypto::ring::default_provider();
        let tls = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(Arc::new(provider))
            .root_certs(ca_file.map_or(Ok(RootCerts::WebPki), read_roots)?);
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .user_agent(concat!("kharman/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_connect(Some(SILENCE))
            .timeout_per_read(Some(SILENCE))
            .timeout_global(Some(PATIENCE));
        let scheme = uri.scheme_str().unwrap_or_default();
        let (proxy, encoding) = if is_local {
            (None, "identity")
        } else {
            (proxy::from_environment(scheme == "https")?, "gzip")
        };
        let shown =
            base.rsplit_once('@').map_or(base.clone(), |(_, it)| format!("{scheme}://{it}"));
        Ok(Self { base, shown, agent: config.proxy(proxy).build().into(), encoding })
    }

    pub(super) fn json<T: DeserializeOwned>(&self, path: &str) -> anyhow::Result<T> {
        let answer = serde_json::from_slice(&self.bytes(path, SMALL)?);
        answer.map_err(|error| anyhow!("GET {path}: a strange answer: {}", printable(error)))
    }

    pub(super) fn bytes(&self, path: &str, limit: usize) -> anyhow::Result<Vec<u8>> {
        let mut pauses = PAUSES.into_iter();
        loop {
            let read = read_whole(self.open(path)?, limit);
            match (read, pauses.next()) {
                (Ok(bytes), _) if bytes.len() <= limit => return Ok(bytes),
                (Ok(_), _) => bail!("GET {path}: the answer is over {} MiB", limit >> 20),
                (Err(_), Some(pause)) => thread::sleep(pause),
                (Err(error), None) => bail!("GET {path}: the answer broke off: {error}"),
            }
        }
    }

    /// The body of a 200. Any other final answer is a [`Refusal`].
    pub(super) fn open(&self, path: &str) -> anyhow::Result<Body> {
        let url = format!("{}{path}", self.base);
        let (mut pauses, mut patience) = (PAUSES.into_iter(), PATIENCE);
        loop {
            let request = self.agent.get(&url).header(header::ACCEPT_ENCODING, self.encoding);
            let (error, pause) = match request.call() {
                Ok(response) if response.status() == StatusCode::OK => {
                    return Ok(response.into_body());
                }
                Ok(response) => {
                    let asked = retry_after(&response);
                    let refusal = Refusal::of(response);
                    let pause = match asked {
                        _ if !refusal.may_pass() => None,
                        Some(wait) => spend(&mut patience, wait),
                        None => pauses.next(),
                    };
                    (anyhow!(refusal), pause)
                }
                Err(error) => (anyhow!(printable(error)), pauses.next()),
            };
            thread::sleep(pause.ok_or_else(|| error.context(format!("GET {}{path}", self.shown)))?);
        }
    }
}

/// Takes `wait` out of `patience`, if that much is left.
fn spend(patience: &mut Duration, wait: Duration) -> Option<Duration> {
    *patience = patience.checked_sub(wait)?;
    if wait > Duration::from_secs(5) {
        writeln!(io::stderr(), "waiting {} s, as the server asks", wait.as_secs()).ok();
    }
    Some(wait)
}

fn retry_after(response: &Response<Body>) -> Option<Duration> {
    let text = response.headers().get(header::RETRY_AFTER)?.to_str().ok()?.trim();
    let until = |date| SystemTime::from(date).duration_since(SystemTime::now()).unwrap_or_default();
    let wait =
        text.parse().map(Duration::from_secs).or_else(|_| text.parse::<HttpDate>().map(until));
    wait.ok().map(|wait| wait.max(Duration::from_secs(1)))
}

/// Reads a body, but no more than a byte past the limit.
fn read_whole(body: Body, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    unpacked(body.into_reader())?.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn read_roots(file: &Path) -> anyhow::Result<RootCerts> {
    let pem =
        fs::read(file).with_context(|| format!("--ca-file: cannot read {}", file.display()))?;
    let certificate = |item| if let Ok(PemItem::Certificate(it)) = item { Some(it) } else { None };
    let roots: Vec<_> = parse_pem(&pem).filter_map(certificate).collect();
    ensure!(!roots.is_empty(), "--ca-file: {} holds no certificate in PEM", file.display());
    Ok(RootCerts::new_with_certs(&roots))
}

impl Refusal {
    fn of(response: Response<Body>) -> Self {
        let (head, body) = response.into_parts();
        let problem = read_whole(body, SMALL).ok().and_then(|it| serde_json::from_slice(&it).ok());
        let mut refusal = Self { status: head.status, ..problem.unwrap_or_default() };
        if let Some(target) = head.headers.get(header::LOCATION) {
            refusal.detail =
                format!("it points to {target:?}, and this command follows no redirect");
        }
        refusal
    }

    /// The refusal that `error` is, if it has this status.
    pub(super) fn within(error: &anyhow::Error, status: StatusCode) -> Option<&Self> {
        error.downcast_ref().filter(|refusal: &&Self| refusal.status == status)
    }

    /// Whether the server says that it cannot read what was asked for.
    pub(super) fn is_damage(&self) -> bool {
        self.cause.as_deref() == Some("damaged_match")
    }

    fn may_pass(&self) -> bool {
        matches!(self.status.as_u16(), 429 | 502..=504)
            && self.cursor.is_none()
            && !self.is_damage()
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.detail.as_str() {
            "" => write!(f, "{}", self.status),
            detail => write!(f, "{}: {}", self.status, printable(detail)),
        }
    }
}

impl std::error::Error for Refusal {}
