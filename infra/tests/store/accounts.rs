//! Accounts, what their tokens may append, and what a node remembers of them.

use std::time::Duration;

use futures_util::future::join_all;
use kharman_domain::app::{AccountStore, Author, Error, SeekTerms, Session};
use kharman_domain::matches::Command;
use kharman_domain::player::{Name, Scope, Token};

use crate::node::{Node, retry};
use crate::rig::{ME, OPEN, Rig, terms};

async fn suspend(node: &Node, player: Session, suspended: bool) {
    let operator = Author::new(node.session("operator").await.unwrap(), None);
    node.app
        .accounts
        .moderate(operator, player.player().unwrap(), None, Some(suspended))
        .await
        .unwrap();
}

async fn issue(node: &Node, author: Author<'_>, bearer: Token) -> Result<Token, Error> {
    let (bearer, name) = (bearer.to_string(), Name::new("Spare").unwrap());
    node.app.accounts.issue_token(author, &bearer, name, Scope::Full).await.map(|(_, token)| token)
}

pub(crate) async fn a_token_that_another_node_has_revoked_or_suspended_writes_nothing(rig: Rig) {
    let (here, there) = (rig.node().await, rig.node().await);
    let ((ada, token), bijan) = (here.register().await, here.player().await);
    let spare = issue(&there, Author::new(ada, None), token).await.unwrap();
    let first = (*ada.player().unwrap().as_bytes()).into();
    there.app.accounts.revoke(Author::new(ada, None), first, false).await.unwrap();
    suspend(&there, bijan, true).await;
    let sessions = [ada, bijan, here.session(spare).await.unwrap()];
    let create = |it| here.app.commands.create(Author::new(it, None), terms([ME, ME]), None);
    let refusals = join_all(sessions.map(create)).await.into_iter().map(Result::err);
    assert_eq!(
        refusals.collect::<Vec<_>>(),
        [Some(Error::Unauthorized), Some(Error::Unauthorized), None]
    );
}

pub(crate) async fn a_change_by_any_node_makes_this_one_forget_that_player_alone(rig: Rig) {
    let (here, there) = (rig.node().await, rig.node().await);
    let ((ada, adas), (bijan, bijans)) = (here.register().await, here.register().await);
    // From here on only the cache knows Ada.
    rig.execute(&format!("DELETE FROM tokens WHERE player = '{}'", ada.player().unwrap())).await;
    there.app.accounts.erase(bijan).await.unwrap();
    here.app.tail.sync().await.unwrap();
    assert!(here.session(adas).await.is_ok());
    assert_eq!(here.session(bijans).await.err(), Some(Error::Unauthorized));
}

pub(crate) async fn one_key_on_a_seek_and_on_a_token_at_once_is_refused_for_one(rig: Rig) {
    let node = rig.node().await;
    let [seeking, issuing] = [1, 2].map(retry);
    for _ in 0..20 {
        let (ada, token) = node.register().await;
        let terms = SeekTerms::new("orchard".parse().unwrap());
        let seek =
            node.app.seeks.open(Author::new(ada, Some(&seeking)), terms, Duration::from_secs(9));
        let (seek, token) =
            tokio::join!(seek, issue(&node, Author::new(ada, Some(&issuing)), token));
        let failures: Vec<_> = seek.err().into_iter().chain(token.err()).collect();
        assert_eq!(failures, [Error::KeyReused]);
    }
}

pub(crate) async fn a_withdrawal_is_due_at_the_nodes_time_until_that_very_one_is_closed(rig: Rig) {
    let node = rig.node().await;
    let ada = node.player().await;
    let (id, earlier) = (ada.player().unwrap(), rig.now());
    suspend(&node, ada, true).await;
    suspend(&node, ada, false).await;
    assert_eq!(rig.store.withdrawal(id).await, Ok(None));
    rig.skip(1000);
    node.app.accounts.erase(ada).await.unwrap();
    rig.store.close_withdrawal(id, earlier).await.unwrap();
    assert_eq!(rig.store.withdrawal(id).await, Ok(Some(rig.now())));
    rig.store.close_withdrawal(id, rig.now()).await.unwrap();
    assert_eq!(rig.store.withdrawal(id).await, Ok(None));
}

pub(crate) async fn a_seat_that_shows_only_after_a_withdrawal_is_given_up_by_the_second(rig: Rig) {
    let node = rig.node().await;
    let ada = node.player().await;
    let game = node.create(ada, terms([ME, OPEN])).await;
    // The seat is out of sight at first, as that of a join that has yet to commit.
    rig.execute("CREATE TABLE late AS SELECT * FROM members; DELETE FROM members").await;
    suspend(&node, ada, true).await;
    rig.run(1, &[&node]).await;
    assert_eq!(node.look(&game).await.seats[0].player, ada.player().ok());
    rig.execute("INSERT INTO members SELECT * FROM late").await;
    rig.skip(30_000);
    rig.run(1, &[&node]).await;
    assert_eq!(node.look(&game).await.seats[0].player, None);
    assert_eq!(rig.store.withdrawal(ada.player().unwrap()).await, Ok(None));
}

pub(crate) async fn erasure_forfeits_every_seat_whose_log_can_be_read_whatever_its_listing(
    rig: Rig,
) {
    let node = rig.node().await;
    let (ada, bijan) = (node.player().await, node.player().await);
    let mut games = Vec::new();
    for _ in 0..3 {
        rig.skip(1);
        let game = node.create(bijan, terms([ME, OPEN])).await;
        games.push(node.send(ada, &game, Command::JOIN).await.unwrap());
    }
    rig.set_damaged(games[1].id, true).await;
    rig.execute(&format!("UPDATE listings SET outline = 'x' WHERE match_id = '{}'", games[2].id))
        .await;
    rig.node().await.app.accounts.erase(ada).await.unwrap();
    for game in [&games[0], &games[2]] {
        assert_eq!(node.look(game).await.result.unwrap().ranks, [1, 2]);
    }
}
