//! The finishing order, and what follows from the events.

use futures_util::future::try_join_all;
use kharman_domain::app::{
    Advance, Error, ExportStore, FinishingOrder, IndexEntry, IndexKey, JobKind, JobStore,
    ListFilter, ListingStore, MatchStore, Period, Place, ProjectionId, Rated, RatingPage,
    RatingStore, Rebuild, RepairStore, StatsFilter,
};
use kharman_domain::bot::Level;
use kharman_domain::matches::{MatchId, SeatRequest, Seq, Status, Unreadable};
use kharman_domain::player::Caller;
use kharman_domain::stats::Rating;
use kharman_domain::time::Timestamp;

use crate::node::Node;
use crate::rig::{Rig, resignation, start, terms};

/// Three matches that bots have played to the end, and that nobody has counted yet.
async fn three_finished(rig: &Rig) -> Vec<MatchId> {
    let node = rig.node().await;
    let (ada, mut ids) = (node.player().await, Vec::new());
    for _ in 0..3 {
        ids.push(node.create(ada, terms([SeatRequest::Bot { level: Level::Easy }; 2])).await.id);
        assert_eq!(node.perform("uptime").await, []);
    }
    ids
}

async fn counted(node: &Node) -> u64 {
    counted_in(node, Period::default()).await
}

async fn counted_in(node: &Node, period: Period) -> u64 {
    let orchard = terms([crate::rig::ME; 2]);
    let rules_version = orchard.rules_version;
    let filter = StatsFilter { rules_version, players: None, bots: None, period };
    node.app.statistics.of(orchard.game, filter).await.unwrap().matches
}

pub(crate) async fn a_period_counts_the_matches_of_its_days_also_after_a_rebuild(rig: Rig) {
    let mut days = Vec::new();
    for rounds in [1, 2, 0, 4] {
        days.push(rig.now().to_string()[..10].parse().ok());
        for _ in 0..rounds {
            three_finished(&rig).await;
        }
        rig.skip(24 * 3_600_000);
    }
    let node = rig.node().await;
    for _ in 0..2 {
        for (since, until, matches) in [
            (None, None, 21),
            (days[0], days[0], 3),
            (None, days[1], 9),
            (days[1], None, 18),
            (days[1], days[2], 6),
            (days[2], days[2], 0),
        ] {
            assert_eq!(counted_in(&node, Period { since, until }).await, matches);
        }
        Rebuild::new(rig.store.clone(), rig.environment()).statistics(|_| ()).await.unwrap();
    }
}

pub(crate) async fn the_index_finds_a_match_that_ended_before_those_ahead_of_it(rig: Rig) {
    let game = "orchard".parse().unwrap();
    let key = IndexKey { player: None, game, rules_version: 1, rated: false };
    let entry = |(place, millis)| IndexEntry {
        key,
        place: Place(place),
        finished_at: Timestamp::from_millis(millis),
    };
    let entries: Vec<_> = (1..).zip([100, 300, 500, 200, 900, 1000]).map(entry).collect();
    for page in entries.chunks(3).chain(entries.chunks(2)) {
        rig.store.add_to_index(page, page.last().unwrap().place).await.unwrap();
    }
    for (after, until, next) in
        [(0, 99, None), (0, 100, Some(1)), (1, 200, Some(4)), (4, 899, None), (4, 900, Some(5))]
    {
        let until = Some(Timestamp::from_millis(until));
        let found = rig.store.next_place(&[key], Place(after), None, until).await;
        assert_eq!(found, Ok(next.map(Place)));
    }
}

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

pub(crate) async fn a_page_from_an_old_checkpoint_is_not_saved(rig: Rig) {
    let (game, projection) = ("orchard".parse().unwrap(), ProjectionId::Ratings);
    let advance =
        Advance { projection, from: rig.store.checkpoint(projection).await.unwrap(), to: Place(1) };
    let rated =
        |number| vec![Rated { game, player: [number; 16].into(), rating: Rating::default() }];
    for number in [1, 2] {
        let page = RatingPage { ratings: rated(number), ..RatingPage::default() };
        rig.store.save_ratings(page, advance).await.unwrap();
    }
    assert_eq!(rig.store.leaders(game, 0, 10).await, Ok(rated(1)));
}

pub(crate) async fn replacing_listings_mends_them_and_never_sets_a_match_back(rig: Rig) {
    let [(quiet, first), (moved_on, second)] = [1, 2].map(start);
    try_join_all([first, second].map(|append| rig.store.append(append))).await.unwrap();
    rig.store.append(resignation(&moved_on, 0)).await.unwrap();
    rig.store.unlist(quiet.id()).await.unwrap();
    let listed = async || {
        let all = rig
            .store
            .list(Caller::Stranger, &ListFilter { limit: 9, ..ListFilter::default() })
            .await;
        all.unwrap().iter().map(|it| (it.outline.id, it.outline.status)).collect::<Vec<_>>()
    };
    assert_eq!(listed().await, [(moved_on.id(), Status::Finished)]);
    assert_eq!(rig.store.first_due().await, Ok(Vec::new()));
    let listings = [&quiet, &moved_on].map(|state| (state.outline(), state.progress()));
    assert_eq!(
        rig.store.replace_listings(listings.into(), rig.now()).await,
        Ok(vec![moved_on.id()])
    );
    assert_eq!(listed().await, [(moved_on.id(), Status::Finished), (quiet.id(), Status::Playing)]);
    let due = quiet.progress().due_at.unwrap();
    assert_eq!(rig.store.first_due().await, Ok(vec![(JobKind::Clock, due)]));
}

pub(crate) async fn each_match_is_counted_once_by_whichever_node_comes_first_and_by_a_rebuild(
    rig: Rig,
) {
    three_finished(&rig).await;
    let (here, there) = (rig.node().await, rig.node().await);
    assert_eq!([counted(&here).await, counted(&there).await], [3, 3]);
    three_finished(&rig).await;
    assert_eq!([counted(&there).await, counted(&here).await], [6, 6]);
    rig.execute("DELETE FROM figures").await;
    assert_eq!(counted(&here).await, 0);
    Rebuild::new(rig.store.clone(), rig.environment()).statistics(|_| ()).await.unwrap();
    assert_eq!(counted(&here).await, 6);
}

pub(crate) async fn a_damaged_match_is_named_once_and_the_others_are_counted(rig: Rig) {
    let harms = [
        ("UPDATE events SET data = '' WHERE seq = 3 AND", 3),
        ("UPDATE events SET at = 0 WHERE seq = 5 AND", 5),
        ("UPDATE secrets SET secret = substr(secret, 2) WHERE", 1),
        ("DELETE FROM events WHERE seq > 6 AND", 7),
    ];
    for (round, (harm, seq)) in (1..).zip(harms) {
        let damaged = three_finished(&rig).await[1];
        rig.tamper(&format!("{harm} match_id = '{damaged}'")).await;
        let node = rig.node().await;
        assert_eq!(counted(&node).await, 2 * round);
        let why = Unreadable(Seq::try_from(seq).unwrap());
        assert_eq!(rig.run(1, &[&node]).await, [Error::Damaged(damaged, why)]);
    }
}
