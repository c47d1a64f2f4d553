//! Posting webhooks over HTTP, with no proxy and no redirect.

mod reach;

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use async_trait::async_trait;
use futures_util::future::BoxFuture;
use http_body_util::{BodyExt, Full, Limited};
use hyper::body::Bytes;
use hyper::header::{CONTENT_TYPE, RETRY_AFTER, USER_AGENT};
use hyper::{Request, Uri};
use hyper_rustls::{HttpsConnector, HttpsConnectorBuilder};
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::client::legacy::connect::dns::Name;
use hyper_util::rt::{TokioExecutor, TokioTimer};
use kharman_domain::app::{Acknowledgement, Courier, Letter};
use tokio::time::{Instant, timeout_at};
use url::{Host, Url};

pub use self::reach::Reach;

/// How long a receiver has, from the lookup of its name to the end of its answer.
const PATIENCE: Duration = Duration::from_secs(10);
/// Reading a short answer to its end lets its connection be used again. A longer one is cut off.
const MAX_ANSWER_BYTES: usize = 16 << 10;
const MAX_URL_BYTES: usize = 2000;

/// Posts only to the addresses within its [`Reach`].
#[derive(Debug)]
pub struct HttpCourier {
    client: Client<HttpsConnector<HttpConnector<Resolver>>, Full<Bytes>>,
    reach: Arc<Reach>,
}

impl HttpCourier {
    pub fn new(reach: Reach) -> io::Result<Self> {
        let reach = Arc::new(reach);
        let mut tcp = HttpConnector::new_with_resolver(Resolver(Arc::clone(&reach)));
        tcp.enforce_http(false);
        tcp.set_nodelay(true);
        #[expect(
            deprecated,
            reason = "sqlx brings ring, and a second provider would slow the build"
        )]
        let tls = HttpsConnectorBuilder::new()
            .with_provider_and_webpki_roots(rustls::crypto::ring::default_provider())
            .map_err(io::Error::other)?;
        let client = Client::builder(TokioExecutor::new())
            .pool_timer(TokioTimer::new())
            .pool_idle_timeout(Duration::from_secs(30))
            .http1_max_buf_size(MAX_ANSWER_BYTES)
            .build(tls.https_or_http().enable_http1().wrap_connector(tcp));
        Ok(Self { client, reach })
    }

    /// Checks a URL. An IP address in it never reaches the resolver, so it is checked here. Parsing
    /// first turns spellings such as `0x7f.1` into the usual one.
    fn target(&self, url: &str) -> Result<Uri, &'static str> {
        let malformed =
            "expected an http or https URL of at most 2000 bytes, with no user or password";
        let url = Url::parse(url).ok().filter(|it| {
            matches!(it.scheme(), "http" | "https")
                && url.len() <= MAX_URL_BYTES
                && !url.contains(char::is_control)
                && it.username().is_empty()
                && it.password().is_none()
        });
        let url = url.ok_or(malformed)?;
        let is_allowed = match url.host().ok_or(malformed)? {
            Host::Ipv4(address) => self.reach.has(address.into()),
            Host::Ipv6(address) => self.reach.has(address.into()),
            Host::Domain(_) => true,
        };
        if !is_allowed {
            return Err("this address is not public, and the operator has not allowed its network");
        }
        url.as_str().parse().map_err(|_| malformed)
    }
}

#[async_trait]
impl Courier for HttpCourier {
    fn check(&self, url: &str) -> Result<(), &'static str> {
        self.target(url).map(drop)
    }

    async fn post(&self, Letter { url, headers, body }: Letter<'_>) -> Option<Acknowledgement> {
        let request = Request::post(self.target(url).ok()?)
            .header(CONTENT_TYPE, "application/json")
            .header(USER_AGENT, concat!("kharman/", env!("CARGO_PKG_VERSION")));
        let request = headers.into_iter().fold(request, |it, (name, value)| it.header(name, value));
        let (request, deadline) = (request.body(Full::new(body)).ok()?, Instant::now() + PATIENCE);
        let (head, body) =
            timeout_at(deadline, self.client.request(request)).await.ok()?.ok()?.into_parts();
        timeout_at(deadline, Limited::new(body, MAX_ANSWER_BYTES).collect()).await.ok();
        let retry_after = head.headers.get(RETRY_AFTER).and_then(|it| delay(it.to_str().ok()?));
        Some(Acknowledgement { status: head.status.as_u16(), retry_after })
    }
}

/// Reads `Retry-After`, which is seconds or a date.
fn delay(text: &str) -> Option<Duration> {
    let until = || httpdate::parse_http_date(text).ok()?.duration_since(SystemTime::now()).ok();
    text.trim().parse().map(Duration::from_secs).ok().or_else(until)
}

/// Gives the connector only the addresses that it may dial. No second lookup follows the check, so
/// DNS rebinding cannot get around it.
#[derive(Debug, Clone)]
struct Resolver(Arc<Reach>);

impl tower_service::Service<Name> for Resolver {
    type Response = std::vec::IntoIter<SocketAddr>;
    type Error = io::Error;
    type Future = BoxFuture<'static, io::Result<Self::Response>>;

    fn poll_ready(&mut self, _: &mut std::task::Context<'_>) -> std::task::Poll<io::Result<()>> {
        Ok(()).into()
    }

    fn call(&mut self, name: Name) -> Self::Future {
        let reach = Arc::clone(&self.0);
        Box::pin(async move {
            let found = tokio::net::lookup_host((name.as_str(), 0)).await?;
            Ok(found.filter(|it| reach.has(it.ip())).collect::<Vec<_>>().into_iter())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_spelling_of_an_inner_address_and_no_other_scheme_passes() {
        let courier = HttpCourier::new(Reach::default()).unwrap();
        let inner =
            "127.0.0.1 127.1 0x7f.1 2130706433 0177.0.0.1 %31%32%37.0.0.1 [::1] [::ffff:7f00:1] 0";
        for host in inner.split(' ') {
            assert!(courier.check(&format!("http://{host}/")).unwrap_err().contains("not public"));
        }
        for url in ["", "/hook", "ftp://example.com", "https://a:b@example.com", "https://a.com/\0"]
        {
            assert!(courier.check(url).unwrap_err().starts_with("expected"), "{url}");
        }
        assert_eq!(courier.check("https://example.com/hook?key=a b#c"), Ok(()));
    }

    #[test]
    fn a_delay_is_seconds_or_a_date() {
        assert_eq!([delay("120"), delay("soon")], [Some(Duration::from_mins(2)), None]);
        assert!(delay("Fri, 31 Dec 9999 23:59:59 GMT").unwrap() > Duration::from_hours(24));
    }
}
