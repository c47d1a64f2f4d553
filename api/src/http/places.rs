//! Room for only so many of something at once, in all and for each caller.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use prometheus_client::metrics::gauge::Gauge;

use super::limits::Account;
use super::problem::{Code, Problem};

pub(super) struct Places {
    what: &'static str,
    most: i64,
    most_each: Option<u32>,
    taken: Gauge,
    taken_by: Mutex<HashMap<Account, u32>>,
}

/// A place, which is free again when this is dropped.
pub(super) struct Place(Arc<Places>, Option<Account>);

impl Places {
    pub(super) fn new(what: &'static str, most: i64, most_each: Option<u32>) -> Arc<Self> {
        Arc::new(Self {
            what,
            most,
            most_each,
            taken: Gauge::default(),
            taken_by: Mutex::default(),
        })
    }

    /// Takes a place for a caller who may not be known yet.
    pub(super) fn take(self: &Arc<Self>) -> Result<Place, Problem> {
        let (taken, place) = (self.taken.inc(), Place(Arc::clone(self), None));
        if taken >= self.most {
            let detail = format!("this node has all the {} it can take; retry soon", self.what);
            return Err(Problem::new(Code::Unavailable, detail));
        }
        Ok(place)
    }

    pub(super) fn gauge(&self) -> Gauge {
        self.taken.clone()
    }
}

impl Place {
    /// Counts the place as `account`'s.
    pub(super) fn held_by(mut self, account: Account) -> Result<Self, Problem> {
        let Some(most) = self.0.most_each else { return Ok(self) };
        let own = *self.0.taken_by.lock().entry(account).and_modify(|it| *it += 1).or_insert(1);
        self.1 = Some(account);
        if own > most {
            let detail = format!("you have {most} {} open; let one end first", self.0.what);
            return Err(Problem::new(Code::RateLimited, detail));
        }
        Ok(self)
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        self.0.taken.dec();
        if let Some(account) = self.1 {
            let mut taken_by = self.0.taken_by.lock();
            if let Some(own @ 2..) = taken_by.remove(&account) {
                taken_by.insert(account, own - 1);
            }
        }
    }
}
