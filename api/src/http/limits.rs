//! How much one caller, and all callers together, may ask of a node.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use actix_web::HttpRequest;
use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use ipnet::IpNet;
use kharman_domain::player::{Caller, PlayerId};

use super::places::Places;
use super::problem::{Code, Problem};

/// Whose allowance a request is taken from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Account {
    Player(PlayerId),
    Address(IpAddr),
}

pub(crate) struct Limits {
    rates: Option<Rates>,
    trusted_proxies: Vec<IpNet>,
    pub(super) requests: Arc<Places>,
    pub(super) verifications: Arc<Places>,
    /// Streams, long polls and bulk exports.
    pub(super) streams: Arc<Places>,
}

struct Rates {
    requests: DefaultKeyedRateLimiter<Account>,
    registrations: DefaultKeyedRateLimiter<Account>,
}

impl Limits {
    /// Allows `rate` requests a second with a burst of twice that, and half as many new players a
    /// minute, though at least 5. A rate of 0 lifts every limit that is on one caller.
    pub(crate) fn new(rate: u32, trusted_proxies: Vec<IpNet>) -> Self {
        let rates = NonZeroU32::new(rate).map(|rate| {
            let burst = rate.saturating_add(rate.get());
            let registrations = NonZeroU32::new((rate.get() / 2).max(5)).unwrap_or(rate);
            Rates {
                requests: RateLimiter::keyed(Quota::per_second(rate).allow_burst(burst)),
                registrations: RateLimiter::keyed(Quota::per_minute(registrations)),
            }
        });
        let each = |most| (rate > 0).then_some(most);
        Self {
            rates,
            trusted_proxies,
            requests: Places::new("requests", 4096, each(256)),
            verifications: Places::new("verifications", 8, each(2)),
            streams: Places::new("streams and long polls", 10_000, each(256)),
        }
    }

    pub(super) fn account(&self, caller: Option<Caller>, request: &HttpRequest) -> Account {
        let player = caller.and_then(Caller::player);
        player.map_or_else(|| Account::Address(self.address(request)), Account::Player)
    }

    pub(super) fn charge(&self, account: Account) -> Result<(), Problem> {
        self.rates.as_ref().map_or(Ok(()), |it| charge(&it.requests, account, "requests"))
    }

    /// Charged to the address whoever asks, or else each new player could make more.
    pub(super) fn charge_registration(&self, request: &HttpRequest) -> Result<(), Problem> {
        let account = self.account(None, request);
        self.rates.as_ref().map_or(Ok(()), |it| charge(&it.registrations, account, "new players"))
    }

    /// Forgets callers whose allowance is full again, so that memory follows recent traffic.
    pub(super) async fn keep_forgetting(&self) {
        while let Some(Rates { requests, registrations }) = &self.rates {
            tokio::time::sleep(Duration::from_secs(10)).await;
            for limiter in [requests, registrations] {
                limiter.retain_recent();
                limiter.shrink_to_fit();
            }
        }
    }

    /// The nearest address that is not a trusted proxy's. Anyone can write the ones before it.
    fn address(&self, request: &HttpRequest) -> IpAddr {
        let peer = request.peer_addr().map_or(Ipv6Addr::UNSPECIFIED.into(), |peer| peer.ip());
        let headers = request.headers().get_all("x-forwarded-for").rev();
        let mut hops = headers.flat_map(|value| value.to_str().unwrap_or_default().rsplit(','));
        let mut address = peer.to_canonical();
        while self.trusted_proxies.iter().any(|proxy| proxy.contains(&address))
            && let Some(hop) = hops.next().map(str::trim)
            && let Ok(hop) = hop.parse().or_else(|_| hop.parse().map(|it: SocketAddr| it.ip()))
        {
            address = IpAddr::to_canonical(&hop);
        }
        match address {
            // One subscriber has a whole /64.
            IpAddr::V6(address) => Ipv6Addr::from(address.to_bits() >> 64 << 64).into(),
            IpAddr::V4(_) => address,
        }
    }
}

fn charge(
    limiter: &DefaultKeyedRateLimiter<Account>,
    account: Account,
    what: &str,
) -> Result<(), Problem> {
    limiter.check_key(&account).map_err(|refusal| {
        let wait = refusal.wait_time_from(limiter.clock().now()).as_secs() + 1;
        Problem::new(Code::RateLimited, format!("too many {what}; wait for Retry-After"))
            .retry_after(wait.try_into().unwrap_or(u32::MAX))
    })
}
