//! Finding matches.

use crate::support::*;

fn ids(client: &Client, query: &str) -> Value {
    each(&client.items(&format!("/v1/matches?{query}")), "/id")
}

#[test]
fn pages_run_newest_first_and_skip_nothing_while_matches_are_added() {
    let server = Server::start();
    let ada = server.player("Ada");
    let games = GAMES.iter().cycle().take(7);
    let made: Vec<_> = games.map(|game| ada.create(&hot_seat(game)).0).collect();
    let (mut listed, mut cursor) = (Vec::new(), Some(String::new()));
    while let Some(after) = cursor {
        let page = ada.get(&format!("/v1/matches?limit=3&cursor={after}")).is(200);
        listed.extend_from_slice(list(&page["items"]));
        cursor = page["next_cursor"].as_str().map(str::to_owned);
        ada.create(&hot_seat("orchard"));
    }
    listed.reverse();
    assert_eq!(each(&listed, "/id"), each(&made, "/id"));
}

#[test]
fn filters_pick_by_game_status_player_and_turn() {
    let server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    let invited = ada.create(&seats("keyflower", &["me", &bijan.id]));
    let mut live = ada.create(&seats("orchard", &["me", "open"]));
    bijan.ask("join", &live).is(200);
    let alone = ada.create(&seats("villagers", &["me", "open"]));

    assert_eq!(ids(&ada, "game=keyflower"), json!([invited.id()]));
    assert_eq!(ids(&ada, "status=open"), json!([alone.id(), invited.id()]));
    assert_eq!(ids(&ada, &format!("player={}", bijan.id)), json!([live.id(), invited.id()]));
    let turns = || [&ada, &bijan].map(|player| ids(player, "my_turn=true"));
    assert_eq!(turns(), [json!([live.id()]), json!([])]);
    while live["to_move"] != json!([1]) {
        live = ada.step(&live);
    }
    assert_eq!(turns(), [json!([]), json!([live.id()])]);
    server.stranger().get("/v1/matches?my_turn=true").refused(401, "unauthorized");
}

#[test]
fn filters_pick_my_matches_my_invitations_and_one_creators() {
    let server = Server::start();
    let [ada, bijan, eve] = ["Ada", "Bijan", "Eve"].map(|name| server.player(name));
    let (private, inviting) =
        (json!({"visibility": "private"}), seats("orchard", &["me", &ada.id]));
    let hosted = ada.create(&seats("orchard", &["open", "open"]));
    let joined = bijan.create(&seats("keyflower", &["open", &ada.id]));
    ada.ask("join", &joined).is(200);
    let hidden = bijan.create_with(inviting.clone(), &private);
    let shown = eve.create(&inviting);
    let own = ada.create_with(hot_seat("orchard"), &private);
    let [hosted, joined, hidden, shown, own] =
        [&hosted, &joined, &hidden, &shown, &own].map(Match::id);

    assert_eq!(ids(&ada, "player=me"), json!([own, shown, hidden, joined]));
    assert_eq!(ids(&ada, "invited=true"), json!([shown, hidden]));
    assert_eq!(ids(&ada, "invited=true&player=me&limit=1"), json!([shown]));
    assert_eq!(ids(&bijan, "invited=true"), json!([]));
    assert_eq!(ids(&ada, "creator=me"), json!([own, hosted]));
    let by_bijan = format!("creator={}", bijan.id);
    assert_eq!(ids(&ada, &by_bijan), json!([hidden, joined]));
    assert_eq!(ids(&ada, &format!("{by_bijan}&invited=true")), json!([hidden]));
    assert_eq!(ids(&eve, &by_bijan), json!([joined]));
    assert_eq!(ids(&eve, &format!("{by_bijan}&player={}", ada.id)), json!([joined]));

    for query in ["player=me", "creator=me", "invited=true"] {
        server.stranger().get(&format!("/v1/matches?{query}")).refused(401, "unauthorized");
        server.operator().get(&format!("/v1/matches?{query}")).refused(403, "forbidden");
    }
    ada.get("/v1/matches?creator=you").blames("creator");
}

#[test]
fn private_and_unlisted_matches_are_listed_for_their_own_people_alone() {
    let server = Server::start();
    let [ada, bijan, eve] = ["Ada", "Bijan", "Eve"].map(|name| server.player(name));
    let [unlisted, private] = ["unlisted", "private"].map(|visibility| {
        ada.create_with(seats("orchard", &["me", &bijan.id]), &json!({"visibility": visibility}))
    });
    for insider in [&ada, &bijan] {
        assert_eq!(ids(insider, ""), json!([private.id(), unlisted.id()]));
    }
    for outsider in [&eve, &server.stranger()] {
        assert_eq!(ids(outsider, ""), json!([]));
        assert_eq!(ids(outsider, &format!("player={}", ada.id)), json!([]));
        outsider.look(&unlisted);
        for route in ["", "?at=1", "?at=9", "?seat=4", "/events", "/stream", "/export", "/timeline"]
        {
            outsider.get(&private.path(route)).refused(404, "not_found");
        }
    }
    for verb in ["join", "leave", "resign", "abort"] {
        eve.ask(verb, &private).refused(404, "not_found");
    }
    server.operator().look(&private);
}

#[test]
fn listings_that_cannot_be_read_are_left_out_and_paging_goes_past_them() {
    let server = Server::start();
    let ada = server.player("Ada");
    let made = [(); 7].map(|()| ada.create(&hot_seat("orchard")));
    let [first, _, _, _, fifth, _, last] = made.each_ref().map(Match::id);
    let damage = format!(
        r#"UPDATE listings SET outline = '{{"status": "paused"}}'
           WHERE match_id NOT IN ('{first}', '{fifth}', '{last}')"#
    );
    server.database.execute(&damage).unwrap();
    let page = ada.get("/v1/matches?limit=2").is(200);
    assert_eq!(each(list(&page["items"]), "/id"), json!([last, fifth]));
    assert_eq!(
        ids(&ada, &format!("limit=2&cursor={}", text(&page["next_cursor"]))),
        json!([first])
    );
}

#[test]
fn one_creator_can_leave_only_so_many_invitations_unanswered_with_one_guest() {
    let server = Server::start();
    let [ada, bijan, eve] = ["Ada", "Bijan", "Eve"].map(|name| server.player(name));
    let invitation = seats("orchard", &["me", &ada.id]);
    let answers =
        at_once(4, |_| (0..26).map(|_| eve.post("/v1/matches", &invitation)).collect::<Vec<_>>());
    let (sent, refused): (Vec<_>, Vec<_>) =
        answers.iter().flatten().partition(|it| it.status == 201);
    assert_eq!(sent.len(), 100);
    assert!(text(&refused[0].refused(429, "rate_limited")["detail"]).contains(&ada.id));
    bijan.create(&invitation);
    eve.create(&seats("orchard", &["me", &bijan.id]));

    let sent = |index: usize| Match(sent[index].json());
    for (player, verb, game) in
        [(&ada, "join", sent(0)), (&ada, "leave", sent(1)), (&eve, "abort", sent(2))]
    {
        player.ask(verb, &game).is(200);
        eve.create(&invitation);
        eve.post("/v1/matches", &invitation).refused(429, "rate_limited");
    }
}
