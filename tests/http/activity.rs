//! The activity feed.

use crate::support::*;

fn kinds(items: &[Value]) -> String {
    let kinds = items.iter().map(|item| text(&item["type"]).trim_start_matches("match."));
    kinds.collect::<Vec<_>>().join(" ")
}

#[test]
fn a_match_is_told_from_its_creation_to_its_end() {
    let server = Server::start();
    let (chat, bijan) = (server.app("Chat"), server.player("Bijan"));
    let (ada, cursor) = (chat.user("u42"), chat.cursor());
    let game = ada.create_with(seats("orchard", &["me", &bijan.id]), &json!({"label": "#games"}));
    bijan.ask("join", &game).is(200);
    let moves = [ada.look(&game)["legal_moves"][0].clone(), json!({"type": "orchard.end_turn"})];
    for play in moves {
        ada.post(&game.path("/moves"), &json!({"move": play})).is(200);
    }
    let waiting = bijan.look(&game);
    let end = bijan.ask("resign", &game).is(200);

    let items = chat.activity(&cursor, "");
    assert_eq!(kinds(&items), "created started turn moved moved turn finished");
    assert_eq!(each(&items, "/data/seq"), json!([1, 3, 3, 4, 5, 5, 7]));
    let hers = json!({"seat": 0, "player": ada.id, "user": "u42"});
    assert_eq!(items[0]["data"]["seats"], json!([hers, {"seat": 1, "player": bijan.id}]));
    assert_eq!(items[3]["data"]["seats"], json!([hers]));
    let his = json!({"seat": 1, "player": bijan.id, "deadline": waiting["seats"][1]["deadline"]});
    let turn =
        json!({"match": game.id(), "game": "orchard", "seq": 5, "label": "#games", "seats": [his]});
    assert_eq!((&items[5]["data"], &items[5]["timestamp"]), (&turn, &waiting["updated_at"]));
    assert_eq!(items[6]["data"]["ranks"], end["result"]["ranks"]);
    assert_eq!(
        kinds(&chat.activity(&cursor, "&types=match.turn,match.finished")),
        "turn turn finished"
    );
    chat.get("/v1/activity?types=match.won").blames("types");
}

#[test]
fn each_reader_is_told_only_of_what_is_theirs() {
    let server = Server::start();
    let [chat, club] = ["Chat", "Club"].map(|name| server.app(name));
    let (ada, bijan, eve) = (chat.user("ada"), club.user("bijan"), server.player("Eve"));
    let cursor = eve.cursor();
    let create = |host: &Client, guest: &str, visibility| {
        let terms = json!({"visibility": visibility, "label": "note"});
        host.create_with(seats("villagers", &[guest, "easy"]), &terms)["id"].clone()
    };
    let (hers, both) = (create(&ada, "me", "unlisted"), create(&ada, &bijan.id, "private"));
    let public = create(&eve, "open", "public");
    let told = |reader: &Client| reader.activity(&cursor, "&types=match.created");
    let everything = json!([hers, both, public]);
    let expected = [
        (&chat, json!([hers, both])),
        (&club, json!([both])),
        (&bijan, json!([both])),
        (&server.operator(), everything),
    ];
    for (reader, matches) in expected {
        assert_eq!(each(&told(reader), "/data/match"), matches);
    }
    for reader in [&eve, &server.stranger()] {
        assert_eq!(each(&told(reader), "/data/match"), json!([public]));
    }
    for (reader, has) in
        [(&chat, [true, false]), (&club, [false, true]), (&server.operator(), [false; 2])]
    {
        let told = json!(reader.activity(&cursor, "")).to_string();
        assert_eq!(["\"ada\"", "\"bijan\""].map(|user| told.contains(user)), has);
        assert_eq!(told.contains("note"), has[0]);
    }
}

#[test]
fn any_id_is_a_cursor_on_any_node_and_after_a_restart() {
    let mut nodes = Server::nodes();
    let (ada, cursor) = (nodes[0].player("Ada"), nodes[0].stranger().cursor());
    let stream = Stream::open(&ada.at(nodes.last().unwrap()), "/v1/activity/stream");
    let games = at_once(3, |_| ada.finish(&ada.create(&seats("orchard", &["me", "easy"]))));
    let items = ada.activity(&cursor, "&limit=200");
    for game in games {
        let own =
            |item: &&Value| item["data"]["match"] == game.id() && item["type"] == "match.moved";
        let moves: Vec<_> = items.iter().filter(own).cloned().collect();
        assert_eq!(each(&moves, "/data/seq"), json!((3..game.seq()).collect::<Vec<_>>()));
    }
    assert_eq!(stream.take(items.len()).map(|(_, item)| item).collect::<Vec<_>>(), items);

    nodes[0].restart();
    assert_eq!(ada.activity(&cursor, "&limit=7"), items);
    for index in [0, 1, items.len() / 2, items.len() - 2] {
        let id = text(&items[index]["id"]);
        assert_eq!(
            ada.items(&format!("/v1/activity?cursor={id}&limit=1")),
            items[index + 1..][..1]
        );
        let mut resumed = Stream::open(&ada.with("last-event-id", id), "/v1/activity/stream");
        assert_eq!(resumed.next().unwrap().1, items[index + 1]);
    }
    for unknown in ["1_1", "ffffff_1", "soon"] {
        ada.get(&format!("/v1/activity?cursor={unknown}")).blames("cursor");
    }
}

#[test]
fn a_long_poll_waits_past_what_is_not_for_its_reader() {
    let server = Server::start();
    let (chat, eve) = (server.app("Chat"), server.player("Eve"));
    let (ada, cursor) = (chat.user("ada"), chat.cursor());
    let answers = at_once(2, |index| {
        if index == 0 {
            return chat.items(&format!("/v1/activity?cursor={cursor}&wait=30"))[0]["data"]["match"].clone();
        }
        eventually("it waits", || server.metric("open_streams") == 1);
        eve.create(&hot_seat("orchard"));
        ada.create(&hot_seat("orchard"))["id"].clone()
    });
    assert_eq!(answers[0], answers[1]);
}

#[test]
fn a_page_looks_through_only_so_much() {
    let server = Server::start();
    let (ada, cursor) = (server.player("Ada"), server.stranger().cursor());
    server.database.tamper(
        "WITH RECURSIVE later (step) AS (SELECT 1 UNION ALL SELECT step + 1 FROM later WHERE step < 9000)
        INSERT INTO commits SELECT head.position + step, -step, touched FROM later, head, commits
        WHERE commits.position = 0;
        UPDATE commits SET tag = 9000 - tag WHERE tag < 0;
        UPDATE head SET position = position + 9000, tag = 18000",
    );
    ada.create(&seats("orchard", &["me", "open"]));
    let page = ada.get(&format!("/v1/activity?cursor={cursor}")).is(200);
    assert_eq!((&page["items"], &page["has_more"]), (&json!([]), &json!(true)));
    assert_eq!(kinds(&ada.activity(&cursor, "")), "created");
}
