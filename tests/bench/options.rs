//! What to measure, and at which sizes.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Parser, ValueEnum};

use crate::command::binary;
use crate::database::Engine;
use crate::parts::{Contender, Crowd, Part};

/// Measures Kharman against its peers and its targets, on servers of its own.
///
/// The environment reaches the server (try `KHARMAN_LOG=warn`).
#[derive(Parser)]
#[command(bin_name = "cargo bench -p kharman --bench peers --")]
pub(crate) struct Options {
    /// The parts to run; by default all
    #[arg(value_name = "PART")]
    parts: Vec<Part>,
    /// How often each figure is taken, in turn with those that it is compared with
    #[arg(long, default_value = "3", value_name = "N", value_parser = count)]
    pub(crate) rounds: usize,
    /// The most seconds that one part may take
    #[arg(long, default_value = "3600", value_name = "SECONDS", value_parser = seconds)]
    pub(crate) patience: Duration,
    /// The `kharman` to measure; by default the one that was built with this benchmark
    #[arg(long, env = "KHARMAN_BIN", value_name = "PATH", value_parser = program)]
    pub(crate) server: Option<PathBuf>,
    /// Another `kharman` to measure beside it, in `moves` and `nodes`
    #[arg(long, value_name = "PATH", value_parser = program)]
    against: Option<PathBuf>,

    /// Whom to measure, split by commas; by default all
    #[arg(long, value_delimiter = ',', value_name = "NAMES", help_heading = "moves")]
    only: Vec<Contender>,
    /// Matches in flight, also in `stored`, `nodes`, `scale` and `memory`
    #[arg(long, default_value = "64", value_name = "N", value_parser = count)]
    #[arg(help_heading = "moves")]
    pub(crate) in_flight: usize,
    /// How long to play before measuring, also in `stored`, `nodes` and `scale`; a peer gets 4 at least
    #[arg(long, default_value = "1", value_name = "SECONDS", value_parser = seconds)]
    #[arg(help_heading = "moves")]
    pub(crate) warm_up: Duration,
    /// How long to measure, also in `stored`, `nodes` and `scale`
    #[arg(long, default_value = "3", value_name = "SECONDS", value_parser = seconds)]
    #[arg(help_heading = "moves")]
    pub(crate) seconds: Duration,

    /// Moves in the full database
    #[arg(long, default_value = "5000000", value_name = "N", value_parser = count)]
    #[arg(help_heading = "stored")]
    pub(crate) stored_moves: usize,
    /// Keep the full SQLite database in this folder, and start from what is there
    #[arg(long, value_name = "DIR", help_heading = "stored")]
    pub(crate) keep: Option<PathBuf>,

    /// How many nodes share the database, split by commas
    #[arg(long, default_value = "1,2,4", value_delimiter = ',', value_name = "COUNTS")]
    #[arg(value_parser = count, help_heading = "nodes")]
    pub(crate) nodes: Vec<usize>,

    /// How many times larger the large input is; the server's limits allow no more than 100
    #[arg(long, default_value_t = 100, value_name = "N", help_heading = "wide")]
    #[arg(value_parser = clap::value_parser!(u8).range(2..=100))]
    pub(crate) growth: u8,

    /// About how long one run of playouts takes
    #[arg(long, default_value = "1", value_name = "SECONDS", value_parser = seconds)]
    #[arg(help_heading = "simulate")]
    pub(crate) playout_seconds: Duration,
    /// Seats at each table, or as near as a game allows; also in `verify`
    #[arg(long, default_value_t = 2, value_name = "N", help_heading = "simulate")]
    pub(crate) seats: u8,

    /// Matches in the export of each game
    #[arg(long, default_value = "2000", value_name = "N", value_parser = count)]
    #[arg(help_heading = "verify")]
    pub(crate) exported: usize,

    /// Timed requests of each kind in a round, also in `scale`
    #[arg(long, default_value = "200", value_name = "N", value_parser = count)]
    #[arg(help_heading = "load")]
    pub(crate) requests: usize,

    /// Matches in the small database, also in `audit`
    #[arg(long, default_value = "10000", value_name = "N", value_parser = count)]
    #[arg(help_heading = "scale")]
    pub(crate) small: usize,
    /// Matches in the large database, also in `audit`
    #[arg(long, default_value = "100000", value_name = "N", value_parser = count)]
    #[arg(help_heading = "scale")]
    pub(crate) large: usize,
    /// Rounds of export, audit and rebuild, which take minutes
    #[arg(long, default_value_t = 1, value_name = "N", help_heading = "scale")]
    pub(crate) passes: usize,
    /// Which databases to fill, split by commas, also in `stored`; by default both
    #[arg(long, value_delimiter = ',', value_name = "NAMES", help_heading = "scale")]
    databases: Vec<Engine>,

    /// Live matches, each with two players of its own
    #[arg(long, default_value = "10000", value_name = "N", value_parser = count)]
    #[arg(help_heading = "memory")]
    pub(crate) live: usize,
    /// Open streams, at most one for each live match
    #[arg(long, default_value = "5000", value_name = "N", value_parser = count)]
    #[arg(help_heading = "memory")]
    pub(crate) streams: usize,
    /// Rounds of finished and abandoned matches; the first half may fill the caches
    #[arg(long, default_value = "8", value_name = "N", value_parser = count)]
    #[arg(help_heading = "memory")]
    pub(crate) waves: usize,
    /// Matches played to their end in each of those rounds
    #[arg(long, default_value = "300", value_name = "N", value_parser = count)]
    #[arg(help_heading = "memory")]
    pub(crate) finished: usize,
    /// Matches abandoned in each of those rounds
    #[arg(long, default_value = "5000", value_name = "N", value_parser = count)]
    #[arg(help_heading = "memory")]
    pub(crate) abandoned: usize,

    /// Which heavy callers to try, split by commas; by default all
    #[arg(long, value_delimiter = ',', value_name = "NAMES", help_heading = "crowd")]
    crowds: Vec<Crowd>,
    /// The size of each crowd and of what it reads, in percent
    #[arg(long, default_value = "100", value_name = "N", value_parser = count)]
    #[arg(help_heading = "crowd")]
    pub(crate) crowd_size: usize,
    /// How long to measure beside each crowd, which has half as long to gather
    #[arg(long, default_value = "6", value_name = "SECONDS", value_parser = seconds)]
    #[arg(help_heading = "crowd")]
    pub(crate) crowd_seconds: Duration,

    /// Matches of each game to play and review
    #[arg(long, default_value = "400", value_name = "N", value_parser = count)]
    #[arg(help_heading = "review")]
    pub(crate) reviewed: usize,
    /// Planted moves of each game to judge by many playouts, and as many flagged ones
    #[arg(long, default_value = "200", value_name = "N", value_parser = count)]
    #[arg(help_heading = "review")]
    pub(crate) judged: usize,
    /// Seats in the matches with planted moves, as far as a game has them
    #[arg(long, default_value = "2", value_name = "N", value_parser = count)]
    #[arg(help_heading = "review")]
    pub(crate) judged_seats: usize,

    /// Be the floor's server, with its database in this folder
    #[arg(long, hide = true)]
    pub(crate) serve_floor: Option<PathBuf>,
    /// Cargo passes this to every benchmark
    #[arg(long = "bench", hide = true)]
    _bench: bool,
}

/// One of the two `kharman` programs that a run can compare.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Build<'a> {
    pub(crate) path: &'a Path,
    pub(crate) is_other: bool,
}

impl Build<'_> {
    /// What a measure is called when it is taken of this build.
    pub(crate) fn name(self, measure: &str) -> String {
        format!("{}{measure}", if self.is_other { "the other build, " } else { "" })
    }
}

impl Options {
    pub(crate) fn builds(&self) -> impl Iterator<Item = Build<'_>> {
        let other = self.against.as_deref().map(|path| Build { path, is_other: true });
        [Build { path: binary(), is_other: false }].into_iter().chain(other)
    }

    pub(crate) fn parts(&self) -> Vec<Part> {
        chosen_or_all(&self.parts)
    }

    pub(crate) fn contenders(&self) -> Vec<Contender> {
        chosen_or_all(&self.only)
    }

    pub(crate) fn engines(&self) -> Vec<Engine> {
        chosen_or_all(&self.databases)
    }

    pub(crate) fn crowds(&self) -> Vec<Crowd> {
        chosen_or_all(&self.crowds)
    }
}

fn chosen_or_all<T: ValueEnum + PartialEq>(chosen: &[T]) -> Vec<T> {
    let all = T::value_variants().iter();
    all.filter(|it| chosen.is_empty() || chosen.contains(it)).cloned().collect()
}

fn program(text: &str) -> std::io::Result<PathBuf> {
    std::fs::canonicalize(text)
}

fn count(text: &str) -> Result<usize, &'static str> {
    text.parse().map(NonZeroUsize::get).map_err(|_| "expected a whole number from 1")
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|it| (0.01..=86_400.0).contains(it));
    seconds.map(Duration::from_secs_f64).ok_or("expected from 0.01 to 86400 seconds")
}
