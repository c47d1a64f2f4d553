//! Whom a request is counted against.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::sync::Once;

use actix_web::HttpRequest;
use actix_web::http::header::HeaderName;
use ipnet::IpNet;
use kharman_domain::app::Holder;
use kharman_domain::player::{AppId, PlayerId};
use strum::Display;

/// What a node is first shared out by. Players cost nothing to make, but addresses do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Display)]
pub(crate) enum Origin {
    /// The operator, who shares with nobody, whatever their address.
    #[strum(to_string = "operator")]
    Operator,
    /// An app, from however many addresses. Only the operator can make one.
    #[strum(transparent)]
    App(AppId),
    #[strum(transparent)]
    Address(IpAddr),
}

/// One player at an origin, or all who come from there without a token.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Client {
    pub(crate) origin: Origin,
    pub(crate) player: Option<PlayerId>,
}

/// A player has one allowance of requests, from however many addresses.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Display)]
pub(crate) enum Payer {
    #[strum(transparent)]
    Player(PlayerId),
    #[strum(transparent)]
    Origin(Origin),
}

impl Client {
    pub(crate) fn stranger(address: IpAddr) -> Self {
        let address = match address.to_canonical() {
            // One subscriber has a whole /64.
            IpAddr::V6(address) => Ipv6Addr::from(address.to_bits() >> 64 << 64).into(),
            address @ IpAddr::V4(_) => address,
        };
        Self { origin: Origin::Address(address), player: None }
    }

    /// Whoever made `request`, before their token is looked at.
    pub(crate) fn behind(request: &HttpRequest, trusted_proxies: &[IpNet]) -> Self {
        let peer = request.peer_addr().map_or(Ipv6Addr::UNSPECIFIED.into(), |peer| peer.ip());
        let headers = request.headers().get_all("x-forwarded-for").rev();
        // Read as bytes, nearest hop first: the client writes the far ones, and may write anything.
        let mut hops = headers.flat_map(|value| value.as_bytes().rsplit(|&byte| byte == b','));
        let mut address = peer.to_canonical();
        let is_trusted = |address| trusted_proxies.iter().any(|proxy| proxy.contains(&address));
        if !is_trusted(address) {
            warn_of_proxy(request, address);
        }
        while is_trusted(address)
            && let Some(hop) = hops.next().and_then(parse_hop)
        {
            address = hop.to_canonical();
        }
        Self::stranger(address)
    }

    /// The `holder` of a token that came from the same address.
    pub(crate) const fn of(self, holder: Holder) -> Self {
        match holder {
            Holder::Operator => Self { origin: Origin::Operator, player: None },
            Holder::App(app) => Self { origin: Origin::App(app), player: None },
            Holder::Player(player) => Self { origin: self.origin, player: Some(player) },
        }
    }

    pub(crate) fn payer(self) -> Payer {
        self.player.map_or(Payer::Origin(self.origin), Payer::Player)
    }
}

/// Says once if a request has come through a proxy that is not trusted.
fn warn_of_proxy(request: &HttpRequest, peer: IpAddr) {
    static WARNING: Once = Once::new();
    let is_a_proxys = |name: &HeaderName| {
        matches!(name.as_str(), "x-forwarded-for" | "forwarded" | "x-real-ip" | "x-forwarded-proto")
    };
    if !WARNING.is_completed() && request.headers().keys().any(is_a_proxys) {
        WARNING.call_once(|| {
            tracing::warn!(
                %peer,
                "a request came through a proxy, whose callers all share the limits of one \
                address; if the proxy is yours, name it in --trusted-proxy",
            );
        });
    }
}

fn parse_hop(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim();
    hop.parse().or_else(|_| hop.parse().map(|it: SocketAddr| it.ip())).ok()
}
