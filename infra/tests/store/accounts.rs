//! Accounts, what their tokens may append, and what a node remembers of them.

use futures_util::future::try_join_all;
use kharman_domain::app::store::Appended::{Conflict, Stored, TokenRevoked};
use kharman_domain::app::store::Freshness::Recent;
use kharman_domain::app::store::{Amendment, EventStore, PlayerStore};
use kharman_domain::app::{AccountStore, MorePorts, Permissions};
use kharman_domain::matches::Sight;
use kharman_domain::player::{Account, Credential, Edit, Grant, Name, PlayerId, Scope, TokenHash};
use kharman_domain::time::Timestamp;

use crate::rig::{ME, Rig, START, start, terms};

/// Makes a player whose token is their name.
async fn register(rig: &Rig, number: u8, name: &str) -> PlayerId {
    let id = [number; 16].into();
    rig.sql().add_player(id, &Name::new(name).unwrap(), TokenHash::of(name)).await.unwrap();
    id
}

async fn account(rig: &Rig, player: PlayerId) -> Account {
    rig.sql().account(player).await.unwrap().unwrap()
}

async fn edit(rig: &Rig, player: PlayerId, edits: &[Edit]) {
    assert_eq!(rig.sql().edit(&account(rig, player).await, edits, None).await, Ok(Stored));
}

/// Issues a token whose text is its scope.
fn issue(scope: Scope) -> Edit {
    let grant = Grant { id: [scope as u8; 16].into(), name: Name::new("Spare").unwrap(), scope };
    Edit::Issue(Credential { grant, hash: TokenHash::of(scope.as_str()), salt: None })
}

pub(crate) async fn an_edit_of_an_account_that_has_changed_is_a_conflict(rig: Rig) {
    let ada = register(&rig, 7, "Ada").await;
    let before = account(&rig, ada).await;
    let rotation = Amendment::Rotate(TokenHash::of("new"));
    assert_eq!(rig.sql().amend_player(TokenHash::of("Ada"), rotation).await, Ok(true));
    assert_eq!(rig.sql().edit(&before, &[issue(Scope::Full)], None).await, Ok(Conflict));
    assert_eq!(account(&rig, ada).await.tokens.len(), 1);
}

pub(crate) async fn a_read_token_or_a_suspended_players_writes_nothing(rig: Rig) {
    let (ada, bijan) = (register(&rig, 7, "Ada").await, register(&rig, 8, "Bijan").await);
    edit(&rig, ada, &[issue(Scope::Read), issue(Scope::Play)]).await;
    edit(&rig, bijan, &[issue(Scope::Full), Edit::Suspend(START)]).await;
    let tokens = ["Ada", "play", "read", "Bijan", "full"].map(TokenHash::of);
    let appends = (1..).zip(tokens).map(|(number, token)| {
        let (_, mut append) = start(number);
        append.token = Some(token);
        rig.sql().append(append)
    });
    let outcomes = try_join_all(appends).await.unwrap();
    assert_eq!(outcomes, [Stored, Stored, TokenRevoked, TokenRevoked, TokenRevoked]);
    for token in &tokens[1..] {
        assert_eq!(rig.sql().amend_player(*token, Amendment::Erase).await, Ok(false));
    }
}

pub(crate) async fn a_change_by_any_node_makes_this_one_forget_that_player_alone(rig: Rig) {
    let ada = register(&rig, 7, "Ada").await;
    register(&rig, 8, "Bijan").await;
    let bearers = async || {
        let lookups = ["Ada", "Bijan"].map(|it| rig.sql().bearer(TokenHash::of(it), Recent));
        try_join_all(lookups).await.unwrap()
    };
    bearers().await;
    // From here on only the cache knows Ada. Bijan is erased as version 0.1 does it.
    rig.execute(
        "DELETE FROM players WHERE name = 'Ada';
        UPDATE players SET name = NULL, token_hash = NULL WHERE name = 'Bijan'",
    )
    .await;
    rig.sql().revision().await.unwrap();
    assert_eq!(bearers().await, [Some(ada), None]);
}

pub(crate) async fn a_withdrawal_is_due_until_that_very_one_is_closed(rig: Rig) {
    let (ada, bijan) = (register(&rig, 7, "Ada").await, register(&rig, 8, "Bijan").await);
    let earlier = Timestamp::from_millis(1);
    edit(&rig, ada, &[Edit::Suspend(earlier), Edit::Reinstate]).await;
    assert_eq!(rig.sql().withdrawals(START, None).await, Ok(Vec::new()));

    edit(&rig, ada, &[Edit::Suspend(START)]).await;
    rig.sql().close_withdrawal(ada, earlier).await.unwrap();
    assert_eq!(rig.sql().withdrawals(START, Some((earlier, ada))).await.unwrap()[0], (START, ada));
    rig.sql().close_withdrawal(ada, START).await.unwrap();
    assert_eq!(rig.sql().withdrawal(ada).await, Ok(None));
    assert_eq!(rig.sql().suspended(&[ada, bijan]).await, Ok(vec![ada]));

    assert_eq!(rig.sql().amend_player(TokenHash::of("Bijan"), Amendment::Erase).await, Ok(true));
    assert!(rig.sql().withdrawal(bijan).await.unwrap().is_some());
}

pub(crate) async fn a_seat_that_shows_only_after_a_withdrawal_is_given_up_by_the_second(rig: Rig) {
    let more = MorePorts { accounts: Some(rig.sql().clone()), ..MorePorts::default() };
    let (node, ada) = (rig.node_with(more), register(&rig, 7, "Ada").await);
    let duty = node.take_up_duties().into_iter().find(|it| it.name() == "withdrawals").unwrap();
    let session = node.authenticate("Ada", Recent).await.unwrap();
    let id = node.create(session, terms([ME, ME]), None).await.unwrap().id;
    let is_over_after_a_round = async || {
        for job in duty.clone().round().await.jobs {
            job.await;
        }
        node.get(session, id, Sight::default()).await.unwrap().status.is_over()
    };

    // The seats are out of sight at first, as those of a join that has yet to commit.
    rig.execute("CREATE TABLE late AS SELECT * FROM members; DELETE FROM members").await;
    edit(&rig, ada, &[Edit::Suspend(START)]).await;
    assert!(!is_over_after_a_round().await);
    rig.execute("INSERT INTO members SELECT * FROM late").await;
    rig.wait(31);
    assert!(is_over_after_a_round().await);
    assert_eq!(rig.sql().withdrawal(ada).await, Ok(None));
}
