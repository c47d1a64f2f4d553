//! Listings, against a plain reading of what each filter means.

use kharman_domain::app::{ListFilter, ListingStore, Session};
use kharman_domain::bot::Level;
use kharman_domain::matches::{Command, SeatRequest, Status, Summary, Visibility};
use kharman_domain::player::PlayerId;

use crate::rig::{ME, Rig, terms};

fn passes(summary: &Summary, caller: Option<PlayerId>, filter: &ListFilter) -> bool {
    let outline = &summary.outline;
    let member = |player| outline.members().into_iter().find(|it| Some(it.player) == player);
    let is_to_move = |seat| summary.to_move.contains(seat);
    (outline.visibility == Visibility::Public || member(caller).is_some())
        && filter.status.is_none_or(|status| status == outline.status)
        && (filter.player.is_none() || member(filter.player).is_some_and(|it| it.seated))
        && (!filter.my_turn || member(caller).is_some_and(|it| it.plays.iter().any(is_to_move)))
}

pub(crate) async fn every_filter_lists_what_it_says_for_every_caller(rig: Rig) {
    let node = rig.node().await;
    let [ada, bijan, eve] = [node.player().await, node.player().await, node.player().await];
    let guest = |it: Session| SeatRequest::Invited { player: it.player().unwrap() };
    let bot = SeatRequest::Bot { level: Level::Easy };
    for visibility in [Visibility::Public, Visibility::Unlisted, Visibility::Private] {
        for (seats, answer) in [
            ([ME, ME], None),
            ([bot, bot], None),
            ([guest(bijan), guest(eve)], None),
            ([guest(bijan), bot], Some(Command::JOIN)),
            ([ME, guest(bijan)], Some(Command::JOIN)),
            ([ME, guest(bijan)], Some(Command::Withdraw(kharman_domain::matches::Removal::Erased))),
        ] {
            let mut terms = terms(seats);
            terms.visibility = visibility;
            let game = node.create(ada, terms).await;
            if let Some(answer) = answer {
                node.send(bijan, &game, answer).await.unwrap();
            }
        }
    }
    let all = rig
        .store
        .list(ada.caller(), &ListFilter { limit: 100, ..ListFilter::default() })
        .await
        .unwrap();
    assert_eq!(all.len(), 18);

    let people = [Session::STRANGER, ada, bijan, eve].map(Session::caller);
    for (caller, player) in people.iter().flat_map(|&caller| people.map(|it| (caller, it))) {
        for (status, my_turn) in [(None, false), (Some(Status::Open), false), (None, true)] {
            let mut filter = ListFilter { limit: 8, ..ListFilter::default() };
            (filter.player, filter.status) = (player.player(), status);
            filter.my_turn = my_turn && caller.player().is_some();
            let expected = all.iter().filter(|it| passes(it, caller.player(), &filter));
            let expected: Vec<_> = expected.cloned().collect();
            let mut listed = Vec::new();
            while let page @ [.., last] = &*rig.store.list(caller, &filter).await.unwrap() {
                listed.extend_from_slice(page);
                filter.before = Some(last.outline.id);
            }
            assert_eq!(listed, expected, "{filter:?}");
        }
    }
}
