//! Work on a whole store: rebuilding and auditing.

use super::archive;
use super::rebuild::{Relisting, relist};
use super::store::{Dossier, Store, Stored};
use super::{Error, Finish, statistics};
use crate::matches::{MatchId, Outline, Progress, Unreadable};
use crate::proof::{self, Flaw};

/// Empties the listings and lists every match again, telling `advance` of each page. Matches that
/// cannot be read stay unlisted and are given to `skip`. A store that is being served is better
/// given to [`Rebuild`](super::Rebuild), which empties nothing.
pub async fn rebuild_listings(
    store: &dyn Store,
    advance: impl FnMut(usize),
    skip: impl FnMut(MatchId, Unreadable),
) -> Result<(), Error> {
    store.clear_listings().await?;
    relist(store, &ClearedListings(store), advance, skip).await
}

struct ClearedListings<'a>(&'a dyn Store);

impl Relisting for ClearedListings<'_> {
    async fn replace(&self, listings: Vec<(Outline, Progress)>) -> Stored<Vec<MatchId>> {
        self.0.relist(listings).await.map(|()| Vec::new())
    }

    async fn remove(&self, _: MatchId) -> Stored<()> {
        Ok(())
    }
}

/// Empties the statistics and their ratings and counts them again, telling `advance` of each page.
/// Matches that cannot be read stay uncounted.
pub async fn rebuild_figures(
    store: &dyn Store,
    mut advance: impl FnMut(usize),
) -> Result<(), Error> {
    store.clear_figures().await?;
    loop {
        let from = store.bookmark().await?;
        let page = store.published(None, from.place, super::follower::PAGE).await?;
        let Some(&(to, _)) = page.last() else { return Ok(()) };
        let replay = |(place, log): &(_, _)| {
            Some((Finish::of(*place, log), archive::replay(log).ok()?.into()))
        };
        let readable: Vec<_> = page.iter().filter_map(replay).collect();
        statistics::count(store, &readable, from, to).await?;
        advance(page.len());
    }
}

/// Checks one match's log, and that the rest of the store agrees with it.
pub fn audit(dossier: &Dossier) -> Result<(), Flaw> {
    let state = proof::audit(&dossier.log)?;
    if let Some(listed) = dossier.listed_seq.filter(|&listed| listed > state.seq()) {
        let reason = format!("events are missing: the listing has reached seq {listed}");
        return Err(Flaw::at(state.seq().next(), reason));
    }
    let game = state.is_published().then(|| state.creation().game.as_str());
    let reason = match (game, dossier.published_as.as_deref()) {
        (None, Some(_)) => "it is in the finishing order, and must not be",
        (Some(_), None) => "it is not in the finishing order",
        (own, listed) if own != listed => "it is in the finishing order under another game",
        _ if dossier.listed_seq != Some(state.seq()) => {
            "its listing is missing or behind; run `kharman rebuild`"
        }
        _ => return Ok(()),
    };
    Err(Flaw::at(state.seq(), reason))
}
