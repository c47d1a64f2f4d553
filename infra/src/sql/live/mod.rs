//! Reading the log of commits: for a node's tail, and for a player's changes.

mod changes;
mod tail;
mod wakeups;

use std::time::Duration;

/// No outage moves a deadline that lies further ahead than this.
const LONGEST_GRACE: Duration = kharman_domain::matches::Clock::LONGEST_GRACE;
