//! The aggregate runner and retry keys.

use kharman_domain::app::{Author, Error, JobKind, JobStore};
use kharman_domain::matches::{Command, JoinWithin, Rejection, Seq, Status, Unreadable};

use crate::node::retry;
use crate::rig::{ME, OPEN, Rig, terms};

pub(crate) async fn a_command_that_meets_a_stale_copy_is_decided_again(rig: Rig) {
    let (here, there) = (rig.node().await, rig.node().await);
    let ada = here.player().await;
    let first = here.create(ada, terms([ME, ME])).await;
    let second = there.play(ada, &first).await.unwrap();
    assert_eq!(here.play(ada, &first).await.unwrap_err(), Rejection::Stale(second.seq).into());
    let third = here.play(ada, &second).await.unwrap();
    let resigned = there.send(ada, &third, Command::resign(first.seat)).await.unwrap();
    assert_eq!((resigned.status, resigned.seq), (Status::Finished, third.seq.next().next()));
}

pub(crate) async fn a_moves_key_gets_the_first_answer_on_any_node_and_holds_only_in_its_match(
    rig: Rig,
) {
    let (here, there) = (rig.node().await, rig.node().await);
    let ada = here.player().await;
    let (game, other_game) =
        (here.create(ada, terms([ME, ME])).await, here.create(ada, terms([ME, ME])).await);
    let keys = [1, 2].map(retry);
    let [same, other] = [0, 1].map(|it| Author::new(ada, Some(&keys[it])));
    let first = here.play_as(same, &game).await.unwrap();
    // This move would be legal, so only its key can refuse it.
    assert_eq!(here.play_as(other, &first).await.unwrap_err(), Error::KeyReused);
    here.play(ada, &first).await.unwrap();
    assert_eq!(there.play_as(same, &game).await.unwrap().head, first.head);
    assert_eq!(there.play_as(other, &game).await.unwrap_err(), Error::KeyReused);
    assert_eq!(there.play_as(other, &other_game).await.unwrap().seq, first.seq);
}

pub(crate) async fn a_repeated_creation_with_a_deadline_to_join_leaves_nothing_behind(rig: Rig) {
    let node = rig.node().await;
    let (ada, key) = (node.player().await, retry(1));
    let mut ids = Vec::new();
    for _ in 0..3 {
        let mut terms = terms([ME, OPEN]);
        terms.join_within = Some(JoinWithin::default());
        ids.push(
            node.app.commands.create(Author::new(ada, Some(&key)), terms, None).await.unwrap().id,
        );
    }
    rig.skip(86_400_000);
    let arrangements = rig.store.due(JobKind::Arrangement, rig.now(), None).await.unwrap();
    assert_eq!(
        (ids, arrangements.len()),
        (vec![arrangements[0].1.to_string().parse().unwrap(); 3], 1)
    );
}

pub(crate) async fn a_damaged_log_is_told_apart_from_a_database_that_fails(rig: Rig) {
    let node = rig.node().await;
    let ada = node.player().await;
    let game = node.create(ada, terms([ME, ME])).await;
    rig.set_damaged(game.id, true).await;
    let damage = Error::Damaged(game.id, Unreadable(Seq::FIRST.next()));
    assert_eq!(rig.node().await.play(ada, &game).await.unwrap_err(), damage);
}

pub(crate) async fn a_log_that_has_gone_back_in_time_is_the_truth(rig: Rig) {
    let node = rig.node().await;
    let ada = node.player().await;
    let kept = node.create(ada, terms([ME, ME])).await;
    rig.execute("CREATE TABLE saved AS SELECT * FROM head").await;
    node.play(ada, &kept).await.unwrap();
    rig.tamper(
        "DELETE FROM events WHERE seq = 3; DELETE FROM head; INSERT INTO head SELECT * FROM saved;
        DELETE FROM commits WHERE position > (SELECT position FROM head)",
    )
    .await;
    assert_eq!(node.look(&kept).await.head, kept.head);
    assert_eq!(node.play(ada, &kept).await.unwrap().seq, kept.seq.next());
}
