//! The tail, and the feeds that follow it.

use futures_util::future::try_join_all;
use kharman_domain::app::{
    Author, ChangeCursor, ChangeFeed, CommitLog, Position, Rebuild, Session,
};
use kharman_domain::matches::{Command, MatchId, Seq, Sight, Snapshot, Status};
use kharman_infra::Opening;

use crate::node::Node;
use crate::rig::{ME, PERIOD, Rig, terms};

/// All that a feed has now, and the cursor after each item.
async fn drain(node: &Node, feed: &mut ChangeFeed) -> Vec<(Snapshot, ChangeCursor)> {
    node.app.tail.sync().await.unwrap();
    let page = match feed.take(200).await.unwrap() {
        Some(page) => page,
        None => feed.read(200).await.unwrap(),
    };
    page.items.into_iter().map(|(scene, cursor)| (scene.snapshot(), cursor)).collect()
}

/// A feed that has had all there is, and its cursor.
async fn follow(node: &Node, player: Session) -> (ChangeFeed, ChangeCursor) {
    let mut feed = node.app.change_feeds.follow(player, None, None).await.unwrap();
    let cursor = feed.read(200).await.unwrap().cursor;
    (feed, cursor)
}

async fn since(
    node: &Node,
    player: Session,
    cursor: ChangeCursor,
) -> Vec<(Snapshot, ChangeCursor)> {
    drain(node, &mut node.app.change_feeds.follow(player, Some(cursor), None).await.unwrap()).await
}

fn seqs(items: &[(Snapshot, ChangeCursor)]) -> Vec<(MatchId, Seq)> {
    let mut seqs: Vec<_> = items.iter().map(|(it, _)| (it.id, it.seq)).collect();
    seqs.sort_unstable();
    seqs
}

pub(crate) async fn a_reader_who_stops_after_any_item_misses_none_of_the_rest(rig: Rig) {
    let (here, there) = (rig.node().await, rig.node().await);
    let ada = here.player().await;
    // The larger crowd overflows the feed's mailbox.
    for count in [5, 50] {
        for writer in [&here, &there] {
            let (mut feed, _) = follow(&here, ada).await;
            let create =
                |_| writer.app.commands.create(Author::new(ada, None), terms([ME, ME]), None);
            try_join_all((0..count).map(create)).await.unwrap();
            let items = drain(&here, &mut feed).await;
            assert_eq!(items.len(), count);
            for (index, (_, cursor)) in items.iter().enumerate() {
                let again = seqs(&since(&there, ada, *cursor).await);
                assert!(seqs(&items[index + 1..]).iter().all(|it| again.contains(it)));
                assert!(index + 1 < count || again.is_empty());
            }
        }
    }
}

pub(crate) async fn a_later_deadline_is_among_the_changes_and_in_streams_and_answers(rig: Rig) {
    let node = rig.node().await;
    let ada = node.player().await;
    let (game, key) = (node.create(ada, terms([ME, ME])).await, crate::node::retry(1));
    let moved = node.play_as(Author::new(ada, Some(&key)), &game).await.unwrap();
    let (mut feed, cursor) = follow(&node, ada).await;
    let mut stream =
        node.app.match_feeds.follow(ada, game.id, Sight::default(), moved.seq).await.unwrap();
    rig.skip(3000);
    let restarted = rig.node().await;
    let later = Some(rig.now() + std::time::Duration::from_secs(PERIOD.into()));
    let deadline = |it: &Snapshot| it.seats.iter().find_map(|seat| seat.deadline);
    assert_eq!(deadline(&drain(&node, &mut feed).await[0].0), later);
    assert_eq!(deadline(&since(&restarted, ada, cursor).await[0].0), later);
    assert_eq!(deadline(&stream.take().await.unwrap()[0].snapshot()), later);
    assert_eq!(
        deadline(&restarted.play_as(Author::new(ada, Some(&key)), &game).await.unwrap()),
        later
    );
}

pub(crate) async fn a_rematch_is_a_change_to_the_match_before_it(rig: Rig) {
    let (here, there) = (rig.node().await, rig.node().await);
    let ada = here.player().await;
    let game = here.create(ada, terms([ME, ME])).await;
    here.send(ada, &game, Command::resign(game.seat)).await.unwrap();
    let (mut feed, cursor) = follow(&here, ada).await;
    let rematch = there
        .app
        .rematches
        .join(Author::new(ada, None), game.id, kharman_domain::matches::Joining::default())
        .await
        .unwrap();
    for items in [drain(&here, &mut feed).await, since(&there, ada, cursor).await] {
        let (old, _) = items.iter().find(|(it, _)| it.id == game.id).unwrap();
        assert_eq!(old.rematch, Some(rematch.id));
    }
}

pub(crate) async fn a_match_that_is_mended_and_listed_again_comes_with_time_to_move(rig: Rig) {
    let old = rig.node().await;
    let ada = old.player().await;
    let game = old.create(ada, terms([ME, ME])).await;
    rig.set_damaged(game.id, true).await;
    let repairs = Rebuild::new(rig.open(Opening::Change).await, rig.environment());
    repairs.set_aside(game.id).await.unwrap();
    let node = rig.node().await;
    let (mut feed, cursor) = follow(&node, ada).await;
    rig.run(2 * PERIOD, &[&node]).await;
    rig.set_damaged(game.id, false).await;
    repairs.listings(|_| ()).await.unwrap();
    assert_eq!(seqs(&drain(&node, &mut feed).await), [(game.id, game.seq)]);
    assert_eq!(seqs(&since(&node, ada, cursor).await), [(game.id, game.seq)]);
    rig.run(PERIOD - 1, &[&node]).await;
    assert_eq!(node.look(&game).await.status, Status::Playing);
    rig.run(1, &[&node]).await;
    assert_eq!(node.look(&game).await.status, Status::Finished);
}

pub(crate) async fn a_recent_cursor_needs_no_query_and_any_other_is_left_to_the_store(rig: Rig) {
    let node = rig.node().await;
    let (ada, bob) = (node.player().await, node.player().await);
    let game = node.create(ada, terms([ME, ME])).await;
    let (_, cursor) = follow(&node, ada).await;
    let moved = node.play(ada, &game).await.unwrap();
    node.create(bob, terms([ME, ME])).await;
    let take = async |node: &Node, cursor| {
        let mut feed = node.app.change_feeds.follow(ada, Some(cursor), None).await.unwrap();
        let page = feed.take(200).await.unwrap()?;
        Some((page.items.iter().map(|it| it.0.snapshot().seq).collect::<Vec<_>>(), page.cursor))
    };
    let (seqs, next) = take(&node, cursor).await.unwrap();
    assert_eq!(seqs, [moved.seq]);
    assert_eq!(take(&node, next).await, Some((Vec::new(), next)));
    let ChangeCursor::At(position) = next else { panic!("{next} is within a pass") };
    let of_another_history = ChangeCursor::At(Position { tag: position.tag + 1, ..position });
    assert_eq!(take(&node, of_another_history).await, None);
    assert_eq!(take(&rig.node().await, cursor).await, None);
}

pub(crate) async fn a_position_from_another_history_is_not_read_on_from(rig: Rig) {
    let (head, _) = rig.store.commits_after(Position::default()).await.unwrap();
    let after = async |position| rig.store.commits_after(position).await.unwrap().1;
    assert!(after(head.position).await.is_some());
    assert!(after(Position { tag: head.position.tag ^ 1, ..head.position }).await.is_none());
}
