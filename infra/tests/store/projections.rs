//! The finishing order, and what follows from the events.

use futures_util::future::try_join_all;
use kharman_domain::app::store::{Count, Place, Rated};
use kharman_domain::stats::Rating;

use crate::rig::{Rig, resignation, start};

pub(crate) async fn finished_matches_take_places_without_gaps(rig: Rig) {
    let (states, starts): (Vec<_>, Vec<_>) = (1..=200).map(start).unzip();
    try_join_all(starts.into_iter().map(|append| rig.store.append(append))).await.unwrap();
    let rivals = states.iter().flat_map(|state| [0, 1].map(|seat| resignation(state, seat)));
    try_join_all(rivals.map(|append| rig.store.append(append))).await.unwrap();

    let published = rig.store.published(None, Place(0), 1000).await.unwrap();
    assert!(published.iter().map(|(place, _)| place.0).eq(1..=200));
    let page = rig.store.published(None, Place(150), 1).await.unwrap();
    assert_eq!((page.len(), page[0].1.id), (1, published[150].1.id));
    let other_game = "keyflower".parse().ok();
    assert!(rig.store.published(other_game, Place(0), 1).await.unwrap().is_empty());
}

pub(crate) async fn a_count_from_an_old_bookmark_is_not_saved(rig: Rig) {
    let (game, from) = ("orchard".parse().unwrap(), rig.store.bookmark().await.unwrap());
    let rated =
        |number| vec![Rated { game, player: [number; 16].into(), rating: Rating::default() }];
    let count = |number| Count { from, to: Place(1), figures: Vec::new(), ratings: rated(number) };
    for number in [1, 2] {
        rig.store.save_count(count(number)).await.unwrap();
    }
    assert_eq!(rig.store.leaders(game, 10).await, Ok(rated(1)));

    rig.store.clear_figures().await.unwrap();
    rig.store.save_count(count(3)).await.unwrap();
    assert_eq!(rig.store.bookmark().await.unwrap().place, from.place);
    assert_eq!(rig.store.leaders(game, 10).await, Ok(Vec::new()));
}

pub(crate) async fn relisting_never_sets_a_match_back(rig: Rig) {
    let (state, first) = start(1);
    rig.store.append(first).await.unwrap();
    rig.store.clear_listings().await.unwrap();
    assert_eq!(rig.store.latest(&[state.id()]).await, Ok(Vec::new()));
    let later = resignation(&state, 0);
    rig.store.append(later.clone()).await.unwrap();
    rig.store.relist(vec![(state.outline(), state.progress())]).await.unwrap();
    assert_eq!(rig.store.latest(&[state.id()]).await, Ok(vec![(state.id(), later.progress.seq)]));
}
