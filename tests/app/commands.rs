//! The aggregate runner, and how its failures are told apart.

use kharman_domain::app::store::{Appended, Unavailable};
use kharman_domain::app::{Error, ErrorKind, Retry};
use kharman_domain::matches::{Command, Rejection, Seq, Status, Unreadable};

use crate::world::{ME, OPEN, World, a_move, orchard};

#[tokio::test]
async fn a_command_that_meets_a_stale_copy_is_decided_again() {
    let world = World::default();
    let (here, there) = (world.node(), world.node());
    let ada = here.player().await;
    let first = here.create(ada, orchard([ME, ME])).await;
    let second = there.send(ada, &first, a_move(&first)).await.unwrap();

    assert_eq!(
        here.send(ada, &first, a_move(&first)).await.unwrap_err(),
        Rejection::Stale(second.seq).into()
    );
    let third = here.send(ada, &second, a_move(&second)).await.unwrap();
    let resigned = there.send(ada, &third, Command::Resign { seat: first.seat }).await.unwrap();
    assert_eq!((resigned.status, resigned.seq), (Status::Finished, third.seq.next().next()));
}

#[tokio::test]
async fn a_retry_gets_the_first_answer_on_any_node_and_another_request_gets_a_refusal() {
    let world = World::default();
    let (here, there) = (world.node(), world.node());
    let ada = here.player().await;
    let game = here.create(ada, orchard([ME, ME])).await;
    let [retry, other] = [1, 2].map(|it| Retry { key: "k".into(), fingerprint: [it; 32].into() });
    let first = here.app.commands.command(ada, game.id, a_move(&game), Some(&retry)).await.unwrap();
    here.send(ada, &first, a_move(&first)).await.unwrap();

    let again = there.app.commands.command(ada, game.id, a_move(&game), Some(&retry)).await;
    assert_eq!(again.unwrap().head, first.head);
    let reused = there.app.commands.command(ada, game.id, a_move(&game), Some(&other)).await;
    assert_eq!(reused.unwrap_err(), Error::KeyReused);
}

#[tokio::test]
async fn the_services_tell_failures_apart_and_the_front_gives_them_all_as_unavailable() {
    let world = World::default();
    let node = world.node();
    let ada = node.player().await;
    let game = node.create(ada, orchard([ME, ME])).await;
    for (fault, kind) in [
        (Ok(Appended::Conflict), ErrorKind::Contention),
        (Err(Unavailable::queue_full()), ErrorKind::QueueFull),
        (Err(Unavailable("gone".into())), ErrorKind::Database),
    ] {
        world.store.tables().fault = Some(fault);
        assert_eq!(node.send(ada, &game, a_move(&game)).await.unwrap_err().kind(), kind);
        let plain = node.app.command(ada, game.id, a_move(&game), None).await.unwrap_err();
        assert!(matches!(plain, Error::Unavailable(_)), "{plain:?}");
    }

    world.store.tables().logs.get_mut(&game.id).unwrap().records[1].data.clear();
    let (fresh, why) = (world.node(), Unreadable(Seq::FIRST.next()));
    assert_eq!(
        fresh.send(ada, &game, a_move(&game)).await.unwrap_err(),
        Error::Damaged(game.id, why)
    );
    assert_eq!(fresh.app.command(ada, game.id, a_move(&game), None).await.unwrap_err(), why.into());
}

#[tokio::test]
async fn erasing_a_player_forfeits_every_seat_that_can_be_read() {
    let world = World::default();
    let node = world.node();
    let (ada, bijan) = (node.player().await, node.player().await);
    let mut games = Vec::new();
    for _ in 0..3 {
        world.skip(1);
        let game = node.create(bijan, orchard([ME, OPEN])).await;
        games.push(
            node.send(ada, &game, Command::Join { seat: None, entropy: None }).await.unwrap(),
        );
    }
    world.store.tables().logs.get_mut(&games[1].id).unwrap().records[1].data.clear();

    world.node().app.accounts.erase(ada).await.unwrap();
    for game in [&games[0], &games[2]] {
        assert_eq!(node.look(game).await.result.unwrap().ranks, [1, 2]);
    }
}

#[tokio::test]
async fn a_log_that_has_gone_back_in_time_is_the_truth() {
    let world = World::default();
    let node = world.node();
    let ada = node.player().await;
    let kept = node.create(ada, orchard([ME, ME])).await;
    node.send(ada, &kept, a_move(&kept)).await.unwrap();
    world.store.tables().logs.get_mut(&kept.id).unwrap().records.pop();
    assert_eq!(node.look(&kept).await.head, kept.head);
    assert_eq!(node.send(ada, &kept, a_move(&kept)).await.unwrap().seq, kept.seq.next());
}
