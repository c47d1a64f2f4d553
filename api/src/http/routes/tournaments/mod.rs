//! Tournaments.

pub(crate) mod commands;
pub(crate) mod export;
pub(crate) mod reads;

use kharman_domain::tournament::TournamentId;

use crate::http::State;
use crate::http::problem::Problem;

/// Waits until every table that an answer names can be read and joined.
async fn create_tables(state: &State, id: TournamentId) -> Result<(), Problem> {
    let create =
        state.uninterrupted(None, async move |app, _| app.tournaments.create_tables(id).await);
    state.idle(create).await?
}
