//! Enforcing deadlines: forfeits, and the expiry of matches that never start.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::Semaphore;

use crate::app::{Author, Environment, Error, Matches, Outcome, Result, Uptime};
use crate::matches::{Match, MatchId};
use crate::time::Timestamp;

/// The longest that a match which is due only for its bots is passed over.
const LONGEST_REST: Duration = Duration::from_mins(1);

pub(crate) struct Clocks {
    pub(crate) matches: Arc<Matches>,
    pub(crate) uptime: Arc<Uptime>,
    pub(crate) environment: Environment,
    /// Any number of matches can fall due together, and reads for play must not wait behind them.
    pub(crate) swept_reads: Semaphore,
    /// When each due match was last found unreadable, and so could not be played.
    pub(crate) damaged: Mutex<HashMap<MatchId, Timestamp>>,
}

impl Clocks {
    /// Enforces what is overdue. Nodes may race, since the append decides.
    pub(crate) async fn enforce(&self, id: MatchId) -> Result<Outcome> {
        let permit = self.swept_reads.acquire().await;
        let asked = self.environment.now();
        let mut state = self.matches.current(id).await.inspect_err(|error| {
            self.damaged.lock().extend(matches!(error, Error::Damaged(..)).then_some((id, asked)));
        })?;
        drop(permit);
        if self.damaged.lock().remove(&id).is_some_and(|at| state.progress().updated_at <= at) {
            self.uptime.note_outage();
        }
        if state.overdue(asked).is_empty() {
            // Any deadline that a later move sets is at least a whole period from now.
            let unset = asked + state.creation().clock.period().min(LONGEST_REST);
            return Ok(Outcome::NotBefore(state.next_deadline().map_or(unset, |it| it.min(unset))));
        }
        let grace_ends = |state: &Match, now| state.grace_ends(self.uptime.last_outage(now));
        let enforceable = |state: &Match, now| {
            if now < grace_ends(state, now) { Vec::new() } else { state.overdue(now) }
        };
        if !enforceable(&state, self.environment.now()).is_empty() {
            self.uptime.probe().await?;
            let decide = |state: &Match, now| Ok::<_, Error>(enforceable(state, now));
            (state, _) = self.matches.change(Author::SERVER, id, decide).await?;
        }
        let now = self.environment.now();
        let is_spared = !state.overdue(now).is_empty();
        Ok(if is_spared { Outcome::NotBefore(grace_ends(&state, now)) } else { Outcome::Done })
    }
}
