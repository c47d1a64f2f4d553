//! The load client. It shares the machine with the server, so it does as little as it can.

mod feed;
mod fields;
mod http;
mod laps;
mod race;
mod sitting;
mod table;

use std::net::SocketAddr;

use anyhow::Result;
use futures_util::TryStreamExt;
use futures_util::stream::FuturesUnordered;

pub(crate) use feed::{Following, STREAM};
pub(crate) use fields::text_field;
pub(crate) use http::{Connection, dial};
pub(crate) use race::{Heat, Pace, race};
pub(crate) use sitting::{Member, Party, Sitting};
pub(crate) use table::{Play, Seating, Way};

/// Does `count` numbered jobs over `lanes` connections, and returns their results in any order.
pub(crate) async fn spread<T>(
    (address, lanes): (SocketAddr, usize),
    count: usize,
    job: impl AsyncFn(&mut Connection, usize) -> Result<T>,
) -> Result<Vec<T>> {
    let lane = async |first| {
        let (mut connection, mut results) = (Connection::open(address).await?, Vec::new());
        for number in (first..count).step_by(lanes) {
            results.push(job(&mut connection, number).await?);
        }
        Ok(results)
    };
    (0..lanes).map(lane).collect::<FuturesUnordered<_>>().try_concat().await
}
