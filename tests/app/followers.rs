//! Following the finishing order.

use hmac::{Hmac, KeyInit, Mac};
use kharman_domain::app::store::Place;
use kharman_domain::app::{Error, StatsFilter, maintenance};
use kharman_domain::bot::Level;
use kharman_domain::matches::{Log, MatchId, SeatRequest, Seq, Unreadable};
use kharman_domain::time::Timestamp;
use sha2::Sha256;

use crate::world::{Node, World, orchard};

/// Three matches that bots have played to the end, and that nobody has counted yet.
async fn three_finished(world: &World) -> Vec<MatchId> {
    let node = world.node();
    let (ada, mut ids) = (node.player().await, Vec::new());
    for _ in 0..3 {
        let game = node.create(ada, orchard([SeatRequest::Bot { level: Level::Easy }; 2])).await;
        node.app.tend(game.id, Timestamp::default()).await.unwrap();
        ids.push(game.id);
    }
    ids
}

async fn counted(node: &Node) -> u64 {
    let game = "orchard".parse().unwrap();
    let filter = StatsFilter { rules_version: 1, players: None, bots: None };
    node.app.statistics.of(game, filter).await.unwrap().matches
}

#[tokio::test]
async fn each_match_is_counted_once_by_whichever_node_comes_first() {
    let world = World::default();
    three_finished(&world).await;
    let (here, there) = (world.node(), world.node());
    assert_eq!([counted(&here).await, counted(&there).await], [3, 3]);
    three_finished(&world).await;
    assert_eq!([counted(&there).await, counted(&here).await], [6, 6]);
    maintenance::rebuild_figures(&*world.store, |_| ()).await.unwrap();
    assert_eq!(counted(&here).await, 6);
}

#[tokio::test]
async fn a_damaged_match_is_named_once_and_the_others_are_counted() {
    type Harm = fn(&mut Log);
    let harms: [(Harm, i64); 4] = [
        (|log| log.records[2].data.clear(), 3),
        (|log| log.records[4].at = Timestamp::default(), 5),
        (|log| log.secret = [0; 32].into(), 1),
        (|log| log.records.truncate(6), 7),
    ];
    for (harm, seq) in harms {
        let world = World::default();
        let damaged = three_finished(&world).await[1];
        harm(world.store.tables().logs.get_mut(&damaged).unwrap());
        let node = world.node();
        assert_eq!(counted(&node).await, 2);
        let why = Unreadable(Seq::try_from(seq).unwrap());
        assert_eq!(world.run(1, &[&node]).await, [Error::Damaged(damaged, why)]);
    }
}

#[tokio::test]
async fn a_match_from_a_newer_build_is_left_for_a_node_that_can_read_it() {
    let world = World::default();
    let newer = three_finished(&world).await[1];
    let readable = world.store.tables().logs[&newer].clone();
    let mut log = readable.clone();
    let [.., previous, last] = &mut log.records[..] else { panic!() };
    last.data = r#"{"type":"from_the_future"}"#.to_owned();
    let event = format!(r#"{{"at":"{}","data":{},"seq":{}}}"#, last.at, last.data, last.seq);
    let link = Hmac::<Sha256>::new_from_slice(log.secret.as_bytes()).unwrap();
    let link = link.chain_update(previous.hash.as_bytes()).chain_update(event);
    last.hash = <[u8; 32]>::from(link.finalize().into_bytes()).into();
    world.store.tables().logs.insert(newer, log);

    let node = world.node();
    assert_eq!(node.perform("statistics").await, [Error::Unreadable(newer, Place(2))]);
    world.store.tables().logs.insert(newer, readable);
    assert_eq!(counted(&node).await, 0, "a read does not try again");
    assert_eq!(node.perform("statistics").await, []);
    assert_eq!(counted(&node).await, 3);
}
