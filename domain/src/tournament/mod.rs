//! The tournament aggregate.
//!
//! Its log holds who entered, and how each table ended or was ruled. The draw, the pairings, the ids
//! of the tables and the standings all follow from that, so a verifier redoes them with this code.

mod change;
mod command;
mod contestant;
mod crosstable;
mod event;
mod log;
mod points;
mod progress;
mod round_robin;
mod scoresheet;
mod standings;
mod state;
mod swiss;
mod terms;
#[cfg(test)]
mod tests;
mod version_1;
mod view;

pub(crate) use change::Change;
pub use command::{Command, Refusal};
pub(crate) use event::{AbortReason, EventData, FinishReason, Lot};
pub use event::{Authority, Bye, Ending, Event, Outcome, Ruling, Seating, Withdrawal};
pub(crate) use log::chain_key;
pub use points::Points;
pub(crate) use scoresheet::Scoresheet;
pub use standings::Standing;
pub use state::TournamentId;
pub(crate) use state::{Tournament, Version};
pub use terms::{AppealWithin, Format, Terms};
pub use view::{Round, Summary, Table, View};
