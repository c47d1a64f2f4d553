//! Work on a whole store, in constant memory: counting, rebuilding and auditing.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::Error;
use super::store::{Count, Dossier, Rated, Store};
use crate::matches::{Log, Match, MatchId, Unreadable};
use crate::proof::{self, Flaw};
use crate::stats::{Cohort, Figures, Rating};

/// How many finished matches are counted in one transaction.
const PAGE: u32 = 32;

/// What a count does at a match that it cannot read.
#[derive(Clone, Copy)]
pub(super) enum OnUnreadable {
    /// Leave it for a newer node, or for the operator.
    Stop,
    /// Count on without it.
    Skip,
}

/// Counts the next finished matches into statistics and ratings, and returns how many there were.
/// If another node counts them at the same time, only one of the two counts is saved.
pub(super) async fn count_next(
    store: &dyn Store,
    unreadable: OnUnreadable,
) -> Result<usize, Error> {
    let from = store.bookmark().await?;
    let page = store.published(None, from.place, PAGE).await?;
    let Some(&(to, _)) = page.last() else { return Ok(0) };

    let mut cohorts = BTreeMap::<Cohort, Figures>::new();
    let mut rated = Vec::new();
    for (place, log) in &page {
        let (state, figures) = match (Figures::of(log), unreadable) {
            (Ok(counted), _) => counted,
            (Err(_), OnUnreadable::Skip) => continue,
            (Err(_), OnUnreadable::Stop) => return Err(Error::Unreadable(log.id, *place)),
        };
        if let Some(cohort) = Cohort::of(&state) {
            match cohorts.entry(cohort) {
                Entry::Occupied(total) => total.into_mut().add(figures),
                Entry::Vacant(place) => place.insert(stored(store, cohort).await?).add(figures),
            }
        }
        rated.extend(state.creation().rated.then_some(state));
    }
    let ratings = rate(store, &rated).await?;
    store.save_count(Count { from, to, figures: cohorts.into_iter().collect(), ratings }).await?;
    Ok(page.len())
}

async fn stored(store: &dyn Store, cohort: Cohort) -> Result<Figures, Error> {
    let mut all = store.figures(cohort.game, cohort.rules_version).await?.into_iter();
    Ok(all.find(|(other, _)| *other == cohort).map(|(_, figures)| figures).unwrap_or_default())
}

/// The ratings of the players of these matches, after them all in order.
async fn rate(store: &dyn Store, matches: &[Match]) -> Result<Vec<Rated>, Error> {
    let players: Vec<_> = matches.iter().flat_map(Match::players).collect();
    let known = store.ratings(&players).await?.into_iter();
    let mut ratings: BTreeMap<_, _> = known.map(|it| ((it.game, it.player), it.rating)).collect();
    for (state, result) in matches.iter().filter_map(|state| Some((state, state.result()?))) {
        let keys: Vec<_> = state.players().iter().map(|&id| (state.creation().game, id)).collect();
        let rating = |key| ratings.get(key).copied().unwrap_or_default();
        let before: Vec<_> = keys.iter().map(rating).collect();
        ratings.extend(keys.into_iter().zip(Rating::after(&before, &result.ranks)));
    }
    Ok(ratings.into_iter().map(|((game, player), rating)| Rated { game, player, rating }).collect())
}

/// Lists every match again from its log, telling `advance` of each page. Matches that cannot be
/// read stay unlisted and are given to `skip`.
pub async fn rebuild_listings(
    store: &dyn Store,
    mut advance: impl FnMut(usize),
    mut skip: impl FnMut(MatchId, Unreadable),
) -> Result<(), Error> {
    store.clear_listings().await?;
    let mut after = None;
    while let page @ [.., last] = &*store.dossiers(after).await? {
        let fold = |log: &Log| log.fold(None).map_err(|why| skip(log.id, why)).ok();
        let states = page.iter().map(|dossier| &dossier.log).filter_map(fold);
        store.relist(states.map(|state| (state.outline(), state.progress())).collect()).await?;
        advance(page.len());
        after = Some(last.log.id);
    }
    Ok(())
}

/// Counts all statistics and ratings again, telling `advance` of each page. Matches that cannot be
/// read stay uncounted.
pub async fn rebuild_figures(
    store: &dyn Store,
    mut advance: impl FnMut(usize),
) -> Result<(), Error> {
    store.clear_figures().await?;
    while let counted @ 1.. = count_next(store, OnUnreadable::Skip).await? {
        advance(counted);
    }
    Ok(())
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
