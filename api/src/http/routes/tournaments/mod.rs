//! Tournaments.

pub(crate) mod commands;
pub(crate) mod export;
pub(crate) mod reads;

use kharman_domain::tournament::TournamentId;

use super::matches::commands::uninterrupted;
use crate::http::State;
use crate::http::problem::Problem;

/// Waits until every table that an answer names can be read and joined.
async fn create_tables(state: &State, id: TournamentId) -> Result<(), Problem> {
    let node = state.clone();
    let creation = uninterrupted(async move { node.app.tournaments.create_tables(id).await });
    Ok(state.idle(creation).await??)
}
