//! A relay in front of PostgreSQL, which delays what is sent there and counts the queries.
//!
//! It runs on threads, because an async timer is coarser than the delay.

use std::io::{self, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::postgres::Cluster;

/// It takes connections until it is dropped.
pub(crate) struct Relay {
    pub(crate) url: String,
    address: SocketAddr,
    route: Arc<Route>,
}

struct Route {
    database: SocketAddr,
    delay: Duration,
    queries: AtomicUsize,
    is_closed: AtomicBool,
}

impl Relay {
    /// Adds `delay` to each round trip.
    pub(crate) fn start(cluster: &Cluster, delay: Duration) -> Result<Self> {
        let host = cluster.url.split(['@', '/']).nth(3).context("the URL has no host")?;
        let (database, listener) = (host.parse()?, TcpListener::bind("127.0.0.1:0")?);
        let route = Arc::new(Route { database, delay, queries: 0.into(), is_closed: false.into() });
        let address = listener.local_addr()?;
        let url = cluster.url.replace(host, &address.to_string());
        let relay = Self { url, address, route: route.clone() };
        thread::spawn(move || {
            for node in listener.incoming().take_while(|_| !route.is_closed.load(Relaxed)) {
                if let Err(error) = node.and_then(|node| route.clone().connect(node)) {
                    eprintln!("the relay cannot connect: {error}");
                }
            }
        });
        Ok(relay)
    }

    /// How many statements have been run so far.
    pub(crate) fn queries(&self) -> usize {
        self.route.queries.load(Relaxed)
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.route.is_closed.store(true, Relaxed);
        // Wakes the thread that listens.
        TcpStream::connect(self.address).ok();
    }
}

impl Route {
    fn connect(self: Arc<Self>, mut from_node: TcpStream) -> io::Result<()> {
        let mut from_database = TcpStream::connect(self.database)?;
        from_node.set_nodelay(true).and(from_database.set_nodelay(true))?;
        let (mut to_node, mut to_database) = (from_node.try_clone()?, from_database.try_clone()?);
        // Reading goes on while earlier bytes wait, so that their delays do not add up.
        let (delayed, waiting) = mpsc::channel();
        thread::spawn(move || {
            let (mut buffer, mut messages) = (vec![0; 1 << 16], Messages::default());
            while let Ok(length @ 1..) = from_node.read(&mut buffer) {
                delayed.send((Instant::now() + self.delay, buffer[..length].to_vec())).ok();
                self.queries.fetch_add(messages.count_queries(&buffer[..length]), Relaxed);
            }
        });
        thread::spawn(move || {
            let pass_on = |(due, bytes): (Instant, Vec<u8>)| {
                thread::sleep(due.saturating_duration_since(Instant::now()));
                to_database.write_all(&bytes)
            };
            waiting.into_iter().try_for_each(pass_on).ok();
            to_database.shutdown(Shutdown::Both).ok();
        });
        thread::spawn(move || {
            io::copy(&mut from_database, &mut to_node).ok();
            to_node.shutdown(Shutdown::Both).ok();
        });
        Ok(())
    }
}

/// What a client has sent of PostgreSQL's messages, each a letter, a length and a body.
struct Messages(Vec<u8>);

impl Default for Messages {
    /// The first message has no letter, so it is given one.
    fn default() -> Self {
        Self(vec![0])
    }
}

impl Messages {
    /// Counts each `Query` and `Execute` that these bytes complete.
    fn count_queries(&mut self, bytes: &[u8]) -> usize {
        self.0.extend(bytes);
        let (mut rest, mut queries) = (&self.0[..], 0);
        while let Some(&[letter, length @ ..]) = rest.first_chunk::<5>()
            && let Some(after) = rest.get(1 + u32::from_be_bytes(length) as usize..)
        {
            queries += usize::from(matches!(letter, b'Q' | b'E'));
            rest = after;
        }
        self.0 = rest.to_vec();
        queries
    }
}
