//! Playing on from a past position.

use crate::support::*;

fn fork(player: &Client, parent: &Match, at: u64, kinds: &[&str]) -> Answer {
    player.post(&parent.path("/forks"), &json!({"at": at, "seats": seats("", kinds)["seats"]}))
}

#[test]
fn a_fork_starts_at_its_parents_position_with_a_chain_of_its_own() {
    let server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    for game in GAMES {
        let unlisted = json!({"visibility": "unlisted"});
        let parent = ada.finish(&ada.create_with(bots(game), &unlisted));
        let then = ada.get(&parent.path("?at=20&seat=1")).is(200);
        let child = Match(fork(&ada, &parent, 20, &["me", "open"]).is(201));
        let terms = json!({"id": parent.id(), "at": 20, "hash": then["head"], "moves": 18});
        assert_eq!((&child["fork"], &child["seeded"]), (&terms, &json!(true)));
        assert_eq!(child["visibility"], "unlisted");
        assert_ne!(child["commitment"], parent["commitment"]);

        let started = bijan.ask("join", &child).is(200);
        assert_eq!((&started["view"], &started["to_move"]), (&then["view"], &then["to_move"]));
        bijan.ask("resign", &child).is(200);
        Run::fed(&["verify", "-"], ada.export(&child).to_string()).ends(0, "valid");
    }
}

#[test]
fn only_a_position_in_play_of_a_finished_match_can_be_forked() {
    let server = Server::start();
    let ada = server.player("Ada");
    let live = ada.create(&hot_seat("orchard"));
    fork(&ada, &live, 2, &["me", "me"]).refused(409, "match_not_finished");
    let done = ada.play_briefly(&json!({}));
    for at in [1, done.seq() - 1, done.seq(), done.seq() + 1] {
        fork(&ada, &done, at, &["me", "me"]).blames("at");
    }
    fork(&ada, &done, 2, &["me", "me", "me"]).blames("seats");
}

#[test]
fn anyone_may_hide_a_fork_and_only_the_parents_creator_show_it_more_widely() {
    let server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    let parent = ada.play_briefly(&json!({"visibility": "unlisted"}));
    let fork = |player: &Client, visibility: &str| {
        let request = json!({"at": 2, "seats": hot_seat("")["seats"], "visibility": visibility});
        player.post(&parent.path("/forks"), &request)
    };
    let hidden = Match(fork(&bijan, "private").is(201));
    ada.get(&hidden.path("")).refused(404, "not_found");
    fork(&bijan, "public").blames("visibility");
    assert_eq!(fork(&ada, "public").is(201)["visibility"], "public");
}
