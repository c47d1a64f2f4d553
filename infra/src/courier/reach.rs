//! The addresses that a webhook may reach.

use std::net::{IpAddr, Ipv4Addr};
use std::sync::LazyLock;

use ipnet::IpNet;

/// The blocks that IANA's registries of special addresses do not call globally reachable, with
/// multicast, the tunnels that embed another address, and Azure's host address.
const SPECIAL: &str =
    "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 168.63.129.16/32 169.254.0.0/16
    172.16.0.0/12 192.0.0.0/24 192.0.2.0/24 192.88.99.0/24 192.168.0.0/16 198.18.0.0/15
    198.51.100.0/24 203.0.113.0/24 224.0.0.0/3 2001::/23 2001:db8::/32 2002::/16 3fff::/20";

static SPECIAL_NETWORKS: LazyLock<Vec<IpNet>> =
    LazyLock::new(|| SPECIAL.split_whitespace().filter_map(|it| it.parse().ok()).collect());

/// Every public address, and these networks of the operator's choice.
#[derive(Debug, Default)]
pub struct Reach(pub Vec<IpNet>);

impl Reach {
    pub(super) fn has(&self, address: IpAddr) -> bool {
        let address = address.to_canonical();
        is_public(address) || self.0.iter().any(|network| network.contains(&address))
    }
}

fn is_public(address: IpAddr) -> bool {
    match address {
        IpAddr::V6(address) => match address.segments() {
            // NAT64 leads on to the IPv4 address in the last 32 bits.
            [0x64, 0xff9b, 0, 0, 0, 0, high, low] => {
                is_public(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)).into())
            }
            // Only 2000::/3 is given out for global unicast.
            [0x2000..=0x3fff, ..] => !is_special(address.into()),
            _ => false,
        },
        IpAddr::V4(_) => !is_special(address),
    }
}

fn is_special(address: IpAddr) -> bool {
    SPECIAL_NETWORKS.iter().any(|network| network.contains(&address))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reached(reach: &Reach, addresses: &str) -> Vec<bool> {
        addresses.split_whitespace().map(|it| reach.has(it.parse().unwrap())).collect()
    }

    #[test]
    fn only_public_addresses_are_reached_by_default() {
        assert_eq!(SPECIAL_NETWORKS.len(), SPECIAL.split_whitespace().count());
        let inner = "0.0.0.0 10.1.2.3 100.100.100.200 127.0.0.1 169.254.169.254 172.31.255.255
            192.0.0.192 192.168.0.1 198.19.0.1 224.0.0.1 255.255.255.255 :: ::1 ::7f00:1
            ::ffff:10.0.0.1 64:ff9b::a9fe:a9fe 64:ff9b:1::1 2001::1 2002:7f00:1::1 fd00:ec2::254
            fe80::1 fec0::1 ff02::1";
        assert_eq!(reached(&Reach::default(), inner), [false; 23]);
        let public = "1.1.1.1 100.128.0.1 172.32.0.1 223.255.255.255 ::ffff:8.8.8.8
            64:ff9b::808:808 2606:4700::1111";
        assert_eq!(reached(&Reach::default(), public), [true; 7]);
    }

    #[test]
    fn an_allowed_network_opens_no_other() {
        let reach = Reach(vec!["10.1.0.0/16".parse().unwrap()]);
        let addresses = "10.1.2.3 ::ffff:10.1.2.3 10.2.0.1 127.0.0.1";
        assert_eq!(reached(&reach, addresses), [true, true, false, false]);
    }
}
