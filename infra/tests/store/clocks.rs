//! Due work. Nobody is forfeited unless the node knows that it could have taken their move.

use std::time::Duration;

use kharman_domain::app::{CommitLog, Error, ErrorKind, Job, JobStore, Position, Session};
use kharman_domain::bot::Level;
use kharman_domain::game::Seat;
use kharman_domain::matches::{AbortReason, Clock, SeatRequest, Snapshot, Status};

use crate::node::Node;
use crate::rig::{ME, OPEN, PERIOD, Rig, terms};

/// A node that has long been serving, and a match on it with one second left on the clock.
async fn nearly_late(rig: &Rig) -> (Node, Session, Snapshot) {
    let node = rig.node().await;
    rig.run(PERIOD, &[&node]).await;
    let ada = node.player().await;
    let game = node.create(ada, terms([ME, ME])).await;
    assert_eq!(rig.run(PERIOD - 1, &[&node]).await, []);
    (node, ada, game)
}

/// Requires the match to be spared for about a period from now, and then forfeited.
async fn is_given_a_grace(rig: &Rig, nodes: &[&Node], game: &Snapshot) {
    rig.run(PERIOD - 1, nodes).await;
    let shown = nodes[0].look(game).await.seats[0].deadline.expect("it was not spared");
    assert!(shown > rig.now());
    rig.run(2, nodes).await;
    let ended = nodes[0].look(game).await;
    assert_eq!((ended.status, ended.updated_at), (Status::Finished, shown));
}

pub(crate) async fn a_node_that_has_been_well_all_along_forfeits_at_the_deadline(rig: Rig) {
    let (node, _, game) = nearly_late(&rig).await;
    rig.run(1, &[&node]).await;
    let ended = node.look(&game).await;
    assert_eq!((ended.status, Some(ended.updated_at)), (Status::Finished, game.seats[0].deadline));
}

pub(crate) async fn a_late_move_counts_until_the_seat_has_forfeited(rig: Rig) {
    let (node, ada, game) = nearly_late(&rig).await;
    rig.skip(1100);
    assert_eq!(node.play(ada, &game).await.unwrap().seq, game.seq.next());
}

pub(crate) async fn an_open_match_expires_after_seven_days(rig: Rig) {
    let node = rig.node().await;
    let game = node.create(node.player().await, terms([ME, OPEN])).await;
    rig.skip(7 * 86_400_000 - 1250);
    rig.run(1, &[&node]).await;
    assert_eq!(node.look(&game).await.status, Status::Open);
    rig.run(1, &[&node]).await;
    assert_eq!(node.look(&game).await.abort_reason, Some(AbortReason::Expired));
    assert_eq!(rig.store.first_due().await, Ok(Vec::new()));
}

pub(crate) async fn a_node_that_has_just_started_forfeits_nobody_for_a_minute(rig: Rig) {
    let old = rig.node().await;
    let mut terms = terms([ME, ME]);
    terms.clock = Clock { seconds_per_move: 100 };
    let game = old.create(old.player().await, terms).await;
    rig.skip(500_000);
    let node = rig.node().await;
    assert_eq!(rig.run(59, &[&node]).await, []);
    assert_eq!(node.look(&game).await.status, Status::Playing);
    rig.run(1, &[&node]).await;
    assert_eq!(node.look(&game).await.status, Status::Finished);
}

pub(crate) async fn a_wave_of_deadlines_shares_its_trials_of_the_store(rig: Rig) {
    let node = rig.node().await;
    let (ada, mut games) = (node.player().await, Vec::new());
    for _ in 0..60 {
        games.push(node.create(ada, terms([ME, ME])).await);
    }
    let (before, _) = rig.store.commits_after(Position::default()).await.unwrap();
    rig.run(PERIOD, &[&node]).await;
    assert_eq!(node.look(&games[59]).await.status, Status::Finished);
    let (_, commits) = rig.store.commits_after(before.position).await.unwrap();
    let trials = commits.unwrap().iter().filter(|it| it.touches.is_empty()).count();
    assert!((1..45).contains(&trials), "{trials}");
}

pub(crate) async fn a_pause_is_an_outage_also_before_the_node_has_noticed_it(rig: Rig) {
    let (node, _, game) = nearly_late(&rig).await;
    rig.skip(7000);
    node.perform("scheduler").await;
    assert_eq!(node.perform("uptime").await, [Error::Stalled(Duration::from_secs(7))]);
    is_given_a_grace(&rig, &[&node], &game).await;
}

pub(crate) async fn a_move_that_hangs_is_an_outage(rig: Rig) {
    let (node, ada, game) = nearly_late(&rig).await;
    let other = node.create(ada, terms([ME, ME])).await;
    let mut holder = rig.outsider().await;
    holder.execute(rig.dialect("BEGIN IMMEDIATE", "BEGIN; LOCK events IN EXCLUSIVE MODE")).await;
    let freeze = async {
        for _ in 0..5 {
            rig.skip(250);
            assert_eq!(node.perform("uptime").await, []);
        }
        rig.skip(250);
        tokio::join!(biased; node.perform("uptime"), holder.execute("COMMIT")).0
    };
    let (moved, failures) = tokio::join!(biased; node.play(ada, &other), freeze);
    assert_eq!((moved.err(), failures), (None, vec![Error::Stalled(Duration::from_millis(1250))]));
    is_given_a_grace(&rig, &[&node], &game).await;
}

pub(crate) async fn a_move_that_fails_is_an_outage(rig: Rig) {
    let (node, ada, game) = nearly_late(&rig).await;
    rig.execute("ALTER TABLE progress RENAME TO out_of_reach").await;
    assert_eq!(node.play(ada, &game).await.unwrap_err().kind(), ErrorKind::Database);
    rig.execute("ALTER TABLE out_of_reach RENAME TO progress").await;
    is_given_a_grace(&rig, &[&node], &game).await;
}

pub(crate) async fn a_small_write_that_fails_is_no_outage(rig: Rig) {
    let (node, ada, game) = nearly_late(&rig).await;
    rig.execute("ALTER TABLE blocks RENAME TO out_of_reach").await;
    let open = node.create(ada, terms([ME, OPEN])).await;
    let join = kharman_domain::matches::Command::JOIN;
    let refusal = node.send(node.player().await, &open, join).await.unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::Database);
    rig.run(1, &[&node]).await;
    assert_eq!(node.look(&game).await.status, Status::Finished);
}

pub(crate) async fn every_node_grants_the_grace_of_one_that_turned_a_player_away(rig: Rig) {
    let (shedding, well) = (rig.node().await, rig.node().await);
    let game = well.create(well.player().await, terms([ME, ME])).await;
    rig.run(PERIOD - 1, &[&shedding, &well]).await;
    shedding.app.note_outage();
    is_given_a_grace(&rig, &[&shedding, &well], &game).await;
}

pub(crate) async fn an_outage_from_a_clock_that_was_a_day_fast_spares_nobody_afterwards(rig: Rig) {
    let (node, _, game) = nearly_late(&rig).await;
    rig.skip(86_400_000);
    rig.node().await;
    rig.skip(-86_400_000);
    rig.run(1, &[&node]).await;
    assert_eq!(node.look(&game).await.status, Status::Finished);
}

pub(crate) async fn a_costly_turn_is_left_to_a_node_that_holds_its_lease_and_a_cheap_one_is_not(
    rig: Rig,
) {
    let (dead, node) = (rig.node().await, rig.node().await);
    let ada = dead.player().await;
    let easy = dead.create(ada, terms([SeatRequest::Bot { level: Level::Easy }, ME])).await;
    let hard = dead.create(ada, terms([SeatRequest::Bot { level: Level::Hard }, ME])).await;
    let has_moved = async |game| !node.look(game).await.to_move.contains(Seat::FIRST);
    let until = rig.now() + Duration::from_millis(2500);
    assert_eq!(rig.store.lease(Job::Bot(hard.id), rig.now(), until).await, Ok(true));
    rig.run(2, &[&node]).await;
    // A SQLite file has one node, and so no leases.
    let is_alone = rig.url.starts_with("sqlite:");
    assert_eq!([has_moved(&easy).await, has_moved(&hard).await], [true, is_alone]);
    rig.run(2, &[&node]).await;
    assert!(has_moved(&hard).await);
}

pub(crate) async fn an_outage_that_goes_on_is_committed_twice_a_second_and_when_it_ends(rig: Rig) {
    let (node, ..) = nearly_late(&rig).await;
    let head = async || rig.store.commits_after(Position::default()).await.unwrap().0;
    let before = head().await.position.number;
    for _ in 0..14 {
        rig.skip(250);
        node.app.note_outage();
        node.perform("uptime").await;
    }
    let ended = rig.now();
    rig.run(1, &[&node]).await;
    let after = head().await;
    assert_eq!((after.position.number - before, after.outage), (8, ended));
}

pub(crate) async fn a_seat_that_fell_due_while_its_match_was_damaged_gets_a_grace(rig: Rig) {
    let old = rig.node().await;
    let game = old.create(old.player().await, terms([ME, ME])).await;
    rig.set_damaged(game.id, true).await;
    let node = rig.node().await;
    let failures = rig.run(PERIOD + 1, &[&node]).await;
    assert!(matches!(failures[..], [Error::Damaged(..), ..]));
    rig.set_damaged(game.id, false).await;
    let mended = rig.now();
    rig.run(61 + PERIOD, &[&node]).await;
    let (ended, outage) = (node.look(&game).await, rig.store.commits_after(Position::default()));
    let outage = outage.await.unwrap().0.outage;
    assert!(outage > mended);
    let grace_ends = outage + Duration::from_secs(PERIOD.into());
    assert_eq!((ended.status, ended.updated_at), (Status::Finished, grace_ends));
}

pub(crate) async fn a_due_row_without_a_readable_id_holds_up_no_other(rig: Rig) {
    let (node, _, game) = nearly_late(&rig).await;
    rig.execute("INSERT INTO progress VALUES ('broken', 1, 0, 0, 0, 0)").await;
    rig.run(1, &[&node]).await;
    assert_eq!(node.look(&game).await.status, Status::Finished);
}
