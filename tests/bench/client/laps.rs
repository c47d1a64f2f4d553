//! When a race is measured, and how long each move took.

use std::cell::OnceCell;
use std::ops::Range;
use std::time::{Duration, Instant};

use tokio::sync::Barrier;

use crate::options::Options;

/// The warm-up begins when every table, and whoever reads the CPU time, waits here.
pub(super) struct StartingLine {
    barrier: Barrier,
    warm_up: Duration,
    length: Duration,
    window: OnceCell<Range<Instant>>,
}

impl StartingLine {
    pub(super) fn new(options: &Options) -> Self {
        Self {
            barrier: Barrier::new(options.in_flight + 1),
            warm_up: options.warm_up,
            length: options.seconds,
            window: OnceCell::new(),
        }
    }

    /// Waits for all the others, and returns the time that is measured.
    pub(super) async fn wait(&self) -> &Range<Instant> {
        self.barrier.wait().await;
        self.window.get_or_init(|| {
            let start = Instant::now() + self.warm_up;
            start..start + self.length
        })
    }
}

/// The moves of one table.
pub(super) struct Laps<'a> {
    line: &'a StartingLine,
    /// How many it makes before it waits at the line.
    head_start: usize,
    window: Option<&'a Range<Instant>>,
    /// The time taken by each that ended within the window.
    pub(super) millis: Vec<f64>,
    /// How many there were, also outside it.
    pub(super) moves: usize,
}

impl<'a> Laps<'a> {
    pub(super) fn new(line: &'a StartingLine, head_start: usize) -> Self {
        Self { line, head_start, window: None, millis: Vec::new(), moves: 0 }
    }

    pub(super) async fn note(&mut self, start: Instant, moves: usize) {
        let now = Instant::now();
        self.moves += moves;
        match self.window {
            Some(window) if window.contains(&now) => {
                self.millis.extend(std::iter::repeat_n(1e3 * (now - start).as_secs_f64(), moves));
            }
            None if self.moves > self.head_start => self.window = Some(self.line.wait().await),
            _ => {}
        }
    }

    pub(super) fn is_time_up(&self) -> bool {
        self.window.is_some_and(|window| Instant::now() >= window.end)
    }
}
