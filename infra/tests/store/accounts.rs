//! Accounts, what their tokens may append, and what a node remembers of them.

use futures_util::future::try_join_all;
use kharman_domain::app::store::Appended::{Conflict, Stored, TokenRevoked};
use kharman_domain::app::store::Freshness::Recent;
use kharman_domain::app::store::{Amendment, EventStore, PlayerStore};
use kharman_domain::app::{AccountStore, Permissions};
use kharman_domain::player::{Account, Credential, Edit, Grant, Name, PlayerId, Scope, TokenHash};
use kharman_domain::time::Timestamp;

use crate::rig::{Rig, START, start};

/// Makes a player whose token is their name.
async fn register(rig: &Rig, number: u8, name: &str) -> PlayerId {
    let id = [number; 16].into();
    rig.store.add_player(id, &Name::new(name).unwrap(), TokenHash::of(name)).await.unwrap();
    id
}

async fn account(rig: &Rig, player: PlayerId) -> Account {
    rig.store.account(player).await.unwrap().unwrap()
}

async fn edit(rig: &Rig, player: PlayerId, edits: &[Edit]) {
    assert_eq!(rig.store.edit(&account(rig, player).await, edits, None).await, Ok(Stored));
}

/// Issues a token whose text is its scope.
fn issue(scope: Scope) -> Edit {
    let grant = Grant::new([scope as u8; 16].into(), Name::new("Spare").unwrap(), scope);
    Edit::Issue(Credential::new(grant, TokenHash::of(scope.as_str()), None))
}

pub(crate) async fn an_edit_of_an_account_that_has_changed_is_a_conflict(rig: Rig) {
    let ada = register(&rig, 7, "Ada").await;
    let before = account(&rig, ada).await;
    let rotation = Amendment::Rotate(TokenHash::of("new"));
    assert_eq!(rig.store.amend_player(TokenHash::of("Ada"), rotation).await, Ok(true));
    assert_eq!(rig.store.edit(&before, &[issue(Scope::Full)], None).await, Ok(Conflict));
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
        rig.store.append(append)
    });
    let outcomes = try_join_all(appends).await.unwrap();
    assert_eq!(outcomes, [Stored, Stored, TokenRevoked, TokenRevoked, TokenRevoked]);
    for token in &tokens[1..] {
        assert_eq!(rig.store.amend_player(*token, Amendment::Erase).await, Ok(false));
    }
}

pub(crate) async fn a_change_by_any_node_makes_this_one_forget_that_player_alone(rig: Rig) {
    let ada = register(&rig, 7, "Ada").await;
    register(&rig, 8, "Bijan").await;
    let bearers = async || {
        let lookups = ["Ada", "Bijan"].map(|it| rig.store.bearer(TokenHash::of(it), Recent));
        try_join_all(lookups).await.unwrap()
    };
    bearers().await;
    // From here on only the cache knows Ada. Bijan is erased as version 0.1 does it.
    rig.execute(
        "DELETE FROM players WHERE name = 'Ada';
        UPDATE players SET name = NULL, token_hash = NULL WHERE name = 'Bijan'",
    )
    .await;
    rig.store.revision().await.unwrap();
    assert_eq!(bearers().await, [Some(ada), None]);
}

pub(crate) async fn a_withdrawal_is_due_until_that_very_one_is_closed(rig: Rig) {
    let (ada, bijan) = (register(&rig, 7, "Ada").await, register(&rig, 8, "Bijan").await);
    let earlier = Timestamp::from_millis(1);
    edit(&rig, ada, &[Edit::Suspend(earlier), Edit::Reinstate]).await;
    assert_eq!(rig.store.withdrawals(START, None).await, Ok(Vec::new()));

    edit(&rig, ada, &[Edit::Suspend(START)]).await;
    rig.store.close_withdrawal(ada, earlier).await.unwrap();
    assert_eq!(rig.store.withdrawals(START, Some((earlier, ada))).await.unwrap()[0], (START, ada));
    rig.store.close_withdrawal(ada, START).await.unwrap();
    assert_eq!(rig.store.withdrawal(ada).await, Ok(None));
    assert_eq!(rig.store.suspended(&[ada, bijan]).await, Ok(vec![ada]));

    assert_eq!(rig.store.amend_player(TokenHash::of("Bijan"), Amendment::Erase).await, Ok(true));
    assert!(rig.store.withdrawal(bijan).await.unwrap().is_some());
}
