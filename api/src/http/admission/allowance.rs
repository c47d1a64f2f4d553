//! Rate limits, by the generic cell rate algorithm.
//!
//! Work whose size is known only afterwards is charged afterwards, and may leave its caller in
//! debt. The rate-limiting crates cannot do that: they only take what a caller has left.

use std::collections::HashMap;
use std::fmt::Display;
use std::hash::Hash;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::client::Origin;
use super::shedding::Shedder;
use crate::http::problem::Problem;

#[derive(Clone, Copy)]
pub(crate) struct Rate {
    /// How long one unit takes to earn.
    interval: Duration,
    /// How far ahead of its earnings a caller may be and still start on something.
    credit: Duration,
}

impl Rate {
    /// `units` in each `period`, and up to `burst` at once. No units means no limit.
    pub(crate) fn new(units: u32, period: Duration, burst: u32) -> Option<Self> {
        let interval = period.checked_div(units)?;
        Some(Self { interval, credit: interval * burst.saturating_sub(1) })
    }
}

pub(crate) struct Allowance<Key = Origin> {
    rate: Option<Rate>,
    /// When each caller will have earned all that they have spent.
    paid_up_at: Mutex<HashMap<Key, Instant>>,
    shedder: Shedder,
}

impl<Key: Copy + Eq + Hash + Display> Allowance<Key> {
    pub(crate) fn new(rate: Option<Rate>, shedder: Shedder) -> Self {
        Self { rate, paid_up_at: Mutex::default(), shedder }
    }

    /// Spends one unit, or refuses.
    pub(crate) fn spend(&self, key: Key) -> Result<(), Problem> {
        self.check(key).map(|()| self.charge(key, 1))
    }

    /// Refuses a caller who has nothing left.
    pub(crate) fn check(&self, key: Key) -> Result<(), Problem> {
        let Some(wait) = self.wait(key, Instant::now()) else { return Ok(()) };
        let detail = format!("too many {}; wait for Retry-After", self.shedder.limit);
        let seconds = (wait.as_secs() + 1).try_into().unwrap_or(u32::MAX);
        Err(self.shedder.over_limit(key, detail).retry_after(seconds))
    }

    /// Holds back a caller who has nothing left, until they have.
    pub(crate) async fn pace(&self, key: Key) {
        if let Some(wait) = self.wait(key, Instant::now()) {
            self.shedder.count.inc();
            tokio::time::sleep(wait).await;
        }
    }

    pub(crate) fn charge(&self, key: Key, units: u32) {
        self.charge_at(key, units, Instant::now());
    }

    fn wait(&self, key: Key, now: Instant) -> Option<Duration> {
        let credit = self.rate?.credit;
        let debt = self.paid_up_at.lock().get(&key)?.saturating_duration_since(now);
        debt.checked_sub(credit).filter(|wait| !wait.is_zero())
    }

    fn charge_at(&self, key: Key, units: u32, now: Instant) {
        let Some(rate) = self.rate else { return };
        let mut paid_up_at = self.paid_up_at.lock();
        // Before the map grows it forgets those who owe nothing, so memory follows recent traffic.
        if paid_up_at.len() == paid_up_at.capacity() {
            paid_up_at.retain(|_, time| *time > now);
            let in_debt = paid_up_at.len();
            paid_up_at.reserve(in_debt);
        }
        let time = paid_up_at.entry(key).or_insert(now);
        *time = now.max(*time) + rate.interval * units;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::http::admission::shedding::Counts;

    const SECOND: Duration = Duration::from_secs(1);

    /// How many jobs of `size` one caller starts in a minute of trying every millisecond.
    fn jobs_in_a_minute(rate: Rate, size: u32) -> usize {
        let allowance = Allowance::new(Some(rate), Shedder::new("jobs", true, &Counts::default()));
        let start = Instant::now();
        let times = (0..60_000).map(|millis| start + Duration::from_millis(millis));
        let allowed = times.filter(|&now| allowance.wait('a', now).is_none());
        let count = allowed.map(|now| allowance.charge_at('a', size, now)).count();
        assert_eq!(allowance.wait('b', start), None);
        count
    }

    #[test]
    fn a_caller_gets_the_burst_and_then_the_rate() {
        assert_eq!(jobs_in_a_minute(Rate::new(200, SECOND, 400).unwrap(), 1), 400 + 60 * 200 - 1);
    }

    #[test]
    fn work_is_paid_for_by_its_size_even_if_that_is_above_the_burst() {
        let rate = Rate::new(4000, SECOND, 4000).unwrap();
        assert_eq!(jobs_in_a_minute(rate, 500), 61 * 8);
        assert_eq!(jobs_in_a_minute(rate, 40_000), 7);
    }

    #[test]
    fn a_long_rest_earns_no_more_than_the_burst() {
        let rate = Rate::new(1, SECOND, 3).unwrap();
        let allowance = Allowance::new(Some(rate), Shedder::new("jobs", true, &Counts::default()));
        let start = Instant::now();
        let later = start + 3600 * SECOND;
        allowance.charge_at('a', 1, start);
        allowance.charge_at('a', 3, later);
        assert_eq!(allowance.wait('a', later), Some(SECOND));
    }

    #[test]
    fn only_callers_who_owe_nothing_are_forgotten() {
        let rate = Rate::new(1, 3600 * SECOND, 1);
        let allowance = Allowance::new(rate, Shedder::new("jobs", true, &Counts::default()));
        allowance.charge(0, 1);
        (1..10_000).for_each(|caller| allowance.charge(caller, 0));
        assert!(allowance.check(0).is_err());
        assert!(allowance.paid_up_at.lock().len() < 100);
    }
}
