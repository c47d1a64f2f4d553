//! What the passing of time makes due.

use std::time::Duration;

use kharman_domain::app::store::Freshness;
use kharman_domain::app::{Session, Tended};
use kharman_domain::bot::Level;
use kharman_domain::game::Seat;
use kharman_domain::matches::{AbortReason, Command, SeatRequest, Sight, Snapshot, Status};
use kharman_domain::player::Name;
use kharman_domain::time::Timestamp;

use crate::rig::{ME, Rig, START, terms};

async fn create(rig: &Rig, seats: [SeatRequest; 2]) -> (Session, Snapshot) {
    let (_, token) = rig.app.register(&Name::new("Ada").unwrap()).await.unwrap();
    let ada = rig.app.authenticate(&token.to_string(), Freshness::Current).await.unwrap();
    (ada, rig.app.create(ada, terms(seats), None).await.unwrap())
}

/// Tends all that is due as a node that `started` then, and shows the match afterwards.
async fn sweep(rig: &Rig, game: &Snapshot, started: Timestamp) -> Snapshot {
    for (_, id) in rig.app.due(None).await.unwrap() {
        rig.app.tend(id, started).await.unwrap();
    }
    rig.app.get(Session::STRANGER, game.id, Sight::default()).await.unwrap()
}

pub(crate) async fn an_open_match_expires_after_seven_days(rig: Rig) {
    let (_, game) = create(&rig, [ME, SeatRequest::Open {}]).await;
    rig.wait(7 * 24 * 60 * 60 - 1);
    assert_eq!(sweep(&rig, &game, START).await.status, Status::Open);
    rig.wait(1);
    assert_eq!(sweep(&rig, &game, START).await.abort_reason, Some(AbortReason::Expired));
    assert!(rig.app.due(None).await.unwrap().is_empty());
}

pub(crate) async fn a_seat_forfeits_at_its_deadline_but_a_move_counts_until_then(rig: Rig) {
    let (ada, game) = create(&rig, [ME, ME]).await;
    rig.wait(500);
    let play = game.legal_moves[0];
    let late = Command::Play { seat: Some(Seat::FIRST), play, expected_seq: None };
    rig.app.command(ada, game.id, late, None).await.unwrap();
    rig.wait(99);
    assert_eq!(sweep(&rig, &game, START).await.status, Status::Playing);
    rig.wait(1);
    assert_eq!(sweep(&rig, &game, START).await.result.unwrap().ranks, [2, 1]);
}

pub(crate) async fn a_node_that_has_just_started_forfeits_nobody_for_a_minute(rig: Rig) {
    let (_, game) = create(&rig, [ME, ME]).await;
    rig.wait(500);
    let started = rig.app.now();
    rig.wait(59);
    let spared = Tended::NotBefore(started + Duration::from_mins(1));
    assert_eq!(rig.app.tend(game.id, started).await.unwrap(), spared);
    rig.wait(1);
    assert_eq!(sweep(&rig, &game, started).await.status, Status::Finished);
}

pub(crate) async fn a_bots_turn_is_due_for_any_node(rig: Rig) {
    let (_, game) = create(&rig, [SeatRequest::Bot { level: Level::Easy }, ME]).await;
    rig.wait(1);
    let seat_to_move = sweep(&rig, &game, START).await.to_move.first();
    assert_eq!(seat_to_move.map(Seat::index), Some(1));
}

pub(crate) async fn a_failed_write_spares_players_as_a_restart_does(rig: Rig) {
    let (ada, game) = create(&rig, [ME, ME]).await;
    rig.wait(500);
    let play = game.legal_moves[0];
    let command = Command::Play { seat: Some(Seat::FIRST), play, expected_seq: None };
    rig.execute("ALTER TABLE progress RENAME TO out_of_reach").await;
    assert!(rig.app.command(ada, game.id, command, None).await.is_err());
    rig.execute("ALTER TABLE out_of_reach RENAME TO progress").await;
    rig.wait(59);
    assert_eq!(sweep(&rig, &game, START).await.status, Status::Playing);
    rig.wait(1);
    assert_eq!(sweep(&rig, &game, START).await.status, Status::Finished);
}
