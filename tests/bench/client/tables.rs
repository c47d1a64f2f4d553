//! The ways in which one match of a race is played.

use std::net::SocketAddr;
use std::time::Instant;

use anyhow::Result;
use kharman_domain::app::WallClock;
use kharman_domain::matches::MatchId;
use kharman_infra::SystemClock;

use super::race::{Laps, Table};
use super::{Connection, Pair, Sitting};
use crate::script::Script;

/// How a move is sent, and when it counts as done.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Delivery {
    /// The mover has the answer.
    Answered,
    /// The mover has the answer, and sent an `Idempotency-Key`.
    Keyed,
    /// Both seats have it from their streams as well.
    Streamed,
}

pub(crate) struct KharmanTable {
    address: SocketAddr,
    delivery: Delivery,
    connection: Connection,
    pair: Pair,
}

impl KharmanTable {
    pub(crate) async fn lay(address: SocketAddr, delivery: Delivery) -> Result<Self> {
        let mut connection = Connection::open(address).await?;
        let pair = Pair::register(&mut connection).await?;
        Ok(Self { address, delivery, connection, pair })
    }
}

impl Table for KharmanTable {
    async fn play(&mut self, script: &Script, laps: &mut Laps) -> Result<()> {
        let connection = &mut self.connection;
        let mut sitting = Sitting::start(connection, self.pair.clone(), script, None).await?;
        let mut streams = Vec::new();
        if self.delivery == Delivery::Streamed {
            for seat in 0..2 {
                streams.push(sitting.watch(self.address, seat).await?);
            }
        }
        while sitting.has_moves_left() {
            let start = Instant::now();
            if self.delivery == Delivery::Keyed {
                connection.key_next_request();
            }
            sitting.play_next(connection).await?;
            for stream in &mut streams {
                sitting.catch_up(stream).await?;
            }
            laps.note(start);
        }
        for stream in &mut streams {
            while stream.chunk().await?.is_some() {}
        }
        Ok(())
    }
}

/// Sends the same bodies, under ids of the same kind, to the bare route.
pub(crate) struct BareTable(pub(crate) Connection);

impl Table for BareTable {
    async fn play(&mut self, script: &Script, laps: &mut Laps) -> Result<()> {
        let unique = u128::from_be_bytes(script.seed.as_bytes().as_chunks().0[0]);
        let id = MatchId::new(SystemClock.now(), unique).to_string();
        for (seq, (_, request)) in script.moves.iter().enumerate() {
            let start = Instant::now();
            self.0.post(format_args!("/{id}/{seq}"), None, request).await?;
            laps.note(start);
        }
        Ok(())
    }
}
