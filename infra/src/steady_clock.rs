//! The wall clock, checked against the monotonic one.
//!
//! Events are stamped for good, and deadlines follow from their stamps, so a wall clock that is
//! wrong for a moment must not be believed. Time here is the monotonic clock plus an offset. That
//! follows a small drift at once, and a jump only when it has lasted.

use std::sync::Arc;
use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use chrono::{DateTime, TimeDelta, Utc};
use kharman_domain::app::{Error, Result, Task, WallClock};
use parking_lot::Mutex;

const CHECK_EVERY: Duration = Duration::from_millis(250);
/// Less than this is the noise of reading two clocks in turn.
const NOISE: TimeDelta = TimeDelta::milliseconds(5);
/// More than this is a jump.
const DRIFT: TimeDelta = TimeDelta::milliseconds(500);
/// How long a jump must last to be believed.
const PROBATION: Duration = Duration::from_mins(5);
/// Going back would stop every clock, so time runs a tenth slower instead.
const SLEW: TimeDelta = TimeDelta::milliseconds(25);

/// The system's wall clock without its jumps. It keeps in step only while it is
/// [supervised](crate::Supervisor::supervise) as a task.
#[derive(Debug)]
pub struct SteadyClock {
    origin: Instant,
    /// The time at `origin`, in microseconds since 1970.
    offset: AtomicI64,
    jump: Mutex<Jump>,
}

/// Since when the two clocks have been far apart, if they are.
#[derive(Debug, Default)]
struct Jump(Option<Duration>);

impl Jump {
    /// By how much to correct the time, given how far the wall clock is `ahead` at `uptime`.
    fn correction(&mut self, ahead: TimeDelta, uptime: Duration) -> TimeDelta {
        let since = (ahead.abs() > DRIFT).then(|| self.0.unwrap_or(uptime));
        self.0 = since;
        if ahead.abs() < NOISE || since.is_some_and(|since| uptime < since + PROBATION) {
            return TimeDelta::zero();
        }
        ahead.max(-SLEW)
    }
}

impl Default for SteadyClock {
    fn default() -> Self {
        let offset = Utc::now().timestamp_micros().into();
        Self { origin: Instant::now(), offset, jump: Mutex::default() }
    }
}

impl WallClock for SteadyClock {
    fn now(&self) -> DateTime<Utc> {
        let origin = DateTime::from_timestamp_micros(self.offset.load(Relaxed));
        origin.unwrap_or_default() + self.origin.elapsed()
    }
}

#[async_trait]
impl Task for SteadyClock {
    fn name(&self) -> &'static str {
        "wall_clock"
    }

    async fn round(self: Arc<Self>) -> Result<Duration> {
        let (before, wall, after) = (self.now(), Utc::now(), self.now());
        // A pause between the readings would look like a jump.
        if after - before < NOISE {
            let (mut jump, ahead) = (self.jump.lock(), wall - after);
            let was_apart = jump.0.is_some();
            let correction = jump.correction(ahead, self.origin.elapsed());
            self.offset.fetch_add(correction.num_microseconds().unwrap_or_default(), Relaxed);
            if jump.0.is_some() && !was_apart {
                return Err(Error::ClockJumped(ahead.num_milliseconds()));
            }
        }
        Ok(CHECK_EVERY)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The sum of the corrections while the wall clock is `ahead` for so many `seconds`.
    fn follow(jump: &mut Jump, ahead: TimeDelta, seconds: std::ops::Range<u32>) -> TimeDelta {
        let checks = (4 * seconds.start..4 * seconds.end).map(|check| CHECK_EVERY * check);
        checks.fold(TimeDelta::zero(), |so_far, at| so_far + jump.correction(ahead - so_far, at))
    }

    #[test]
    fn a_wall_clock_that_is_a_day_fast_for_a_while_changes_nothing() {
        let mut jump = Jump::default();
        for start in [0, 300, 600] {
            assert!(follow(&mut jump, TimeDelta::days(1), start..start + 290).is_zero());
            assert!(follow(&mut jump, TimeDelta::zero(), start + 290..start + 300).is_zero());
        }
    }

    #[test]
    fn a_jump_ahead_that_lasts_is_followed() {
        assert_eq!(follow(&mut Jump::default(), TimeDelta::days(1), 0..301), TimeDelta::days(1));
    }

    #[test]
    fn after_a_step_back_time_goes_on_and_falls_behind_by_a_tenth_until_they_meet() {
        let back = TimeDelta::hours(-1);
        assert!(follow(&mut Jump::default(), back, 0..300).is_zero());
        assert_eq!(follow(&mut Jump::default(), back, 0..400), TimeDelta::seconds(-10));
        assert_eq!(follow(&mut Jump::default(), back, 0..37_000), back);
    }

    #[test]
    fn a_small_drift_is_followed_at_once() {
        let drift = TimeDelta::milliseconds(100);
        assert_eq!(follow(&mut Jump::default(), drift, 0..1), drift);
    }
}
