//! How long the store waits for its database.

use std::time::Duration;

/// For a free connection or a new one, before a request is told to come back later.
pub(crate) const CONNECTION_WAIT: Duration = Duration::from_secs(3);

/// For work that shares a few connections with others of its kind, and waits for its turn.
pub(crate) const TURN: Duration = Duration::from_secs(30);

/// For an idle connection to show that it is alive.
pub(crate) const PING: Duration = Duration::from_secs(2);

/// Far above any statement's time, so that only a database that has gone silent reaches it.
pub(crate) const STATEMENT: Duration = Duration::from_secs(10);
