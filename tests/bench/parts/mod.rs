//! The parts of the benchmark, each with its own targets.

mod audit;
mod crowd;
mod download;
mod feeds;
mod load;
mod memory;
mod moves;
mod nodes;
mod pairing;
mod review;
mod scale;
mod signed;
mod simulate;
mod stored;
mod verify;
mod webhooks;
mod wide;

use std::fmt;

use anyhow::Result;
use clap::ValueEnum;

use crate::options::Options;
use crate::report::Report;
pub(crate) use crowd::Crowd;
pub(crate) use moves::Contender;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Part {
    /// Durable moves over HTTP, against Colyseus, boardgame.io and the floor
    Moves,
    /// Moves on a database that holds millions, against an empty one
    Stored,
    /// Several nodes on one PostgreSQL, near and far, and what an idle node asks of it
    Nodes,
    /// What a signature adds to a move, on the server and in `verify`
    Signed,
    /// How soon a webhook tells of a turn, and what that costs the moves
    Webhooks,
    /// Every route, command and kit, on a small input and a large one
    Wide,
    /// Random playouts, against OpenSpiel's Hearts
    Simulate,
    /// Checking a bulk export
    Verify,
    /// Auditing a small server and a large one from outside
    Audit,
    /// Downloading a small server's matches and a large one's, and listing their decisions
    Download,
    /// Reading a long match that is not cached
    Load,
    /// How soon a change reaches a player, and what idle feeds cost
    Feeds,
    /// A small database against a large one
    Scale,
    /// Memory when idle, when busy and over time
    Memory,
    /// One player's requests beside each kind of heavy caller
    Crowd,
    /// Pairing a Swiss of 1,024, beside a player who is making moves
    Pairing,
    /// How true and how costly reviews are
    Review,
}

impl Part {
    pub(crate) async fn run(self, options: &Options, report: &mut Report) -> Result<()> {
        match self {
            Self::Moves => Box::pin(moves::run(options, report)).await,
            Self::Stored => Box::pin(stored::run(options, report)).await,
            Self::Nodes => Box::pin(nodes::run(options, report)).await,
            Self::Signed => Box::pin(signed::run(options, report)).await,
            Self::Webhooks => Box::pin(webhooks::run(options, report)).await,
            Self::Wide => Box::pin(wide::run(options, report)).await,
            Self::Simulate => Box::pin(simulate::run(options, report)).await,
            Self::Verify => Box::pin(verify::run(options, report)).await,
            Self::Audit => Box::pin(audit::run(options, report)).await,
            Self::Download => Box::pin(download::run(options, report)).await,
            Self::Load => Box::pin(load::run(options, report)).await,
            Self::Feeds => Box::pin(feeds::run(options, report)).await,
            Self::Scale => Box::pin(scale::run(options, report)).await,
            Self::Review => Box::pin(review::run(options, report)).await,
            Self::Pairing => Box::pin(pairing::run(report)).await,
            Self::Memory => Box::pin(memory::run(options, report)).await,
            Self::Crowd => Box::pin(crowd::run(options, report)).await,
        }
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}
