//! The proxy that the environment names.
//!
//! ureq's own choice prefers `ALL_PROXY`, and connects directly if it cannot read a variable. That
//! would give away an auditor who meant to hide.

use std::env;

use anyhow::Context;
use ureq::{Proxy, ProxyProtocol};

/// The scheme's own variable wins. The other scheme's comes last, as better than no proxy.
pub(super) fn from_environment(is_https: bool) -> anyhow::Result<Option<Proxy>> {
    let [own, other] = if is_https { ["https", "http"] } else { ["http", "https"] };
    let Some((name, url)) = [own, "all", other].into_iter().find_map(variable) else {
        return Ok(None);
    };
    // The value is not quoted, since it may hold a password.
    let proxy = build(&url).ok().with_context(|| {
        format!("{name}: expected a proxy such as http://HOST:PORT or socks5://HOST:PORT")
    });
    proxy.map(Some)
}

fn build(url: &str) -> Result<Proxy, ureq::Error> {
    let given = Proxy::new(url.trim())?;
    // A local DNS lookup would reveal the server's name, so the proxy resolves it. SOCKS 4 cannot.
    let mut proxy = Proxy::builder(given.protocol())
        .host(given.host())
        .port(given.port())
        .resolve_target(given.protocol() == ProxyProtocol::Socks4);
    if let Some(name) = given.username() {
        proxy = proxy.username(name);
    }
    if let Some(password) = given.password() {
        proxy = proxy.password(password);
    }
    let (_, exceptions) = variable("no").unwrap_or_default();
    exceptions.split(',').fold(proxy, |proxy, host| proxy.no_proxy(host.trim())).build()
}

/// The name and the value of `…_proxy`, in either case, unless it is empty.
fn variable(prefix: &str) -> Option<(String, String)> {
    let name = format!("{prefix}_proxy");
    [name.clone(), name.to_uppercase()].into_iter().find_map(|name| {
        let value = env::var_os(&name).filter(|it| !it.is_empty())?;
        Some((name, value.to_string_lossy().into_owned()))
    })
}
