//! The use cases, with a folder for each feature. A service is given only what it uses.
//!
//! `core` holds the mechanisms that they share, and [`App`] puts one node's services together.

#![expect(missing_debug_implementations, reason = "services hold ports and secrets")]

mod accounts;
mod analytics;
mod apps;
mod audit;
mod core;
mod jobs;
mod live;
mod matches;
mod matchmaking;
mod tournaments;
mod wiring;

pub use self::accounts::*;
pub use self::analytics::*;
pub use self::apps::*;
pub use self::audit::*;
pub use self::core::*;
use self::jobs::Jobs;
pub use self::live::*;
pub use self::matches::*;
pub use self::matchmaking::*;
pub use self::tournaments::*;
pub use self::wiring::*;
