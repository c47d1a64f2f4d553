//! The bulk export's cursors and filters.

use crate::support::*;

#[test]
fn a_cursor_is_refused_by_a_history_that_does_not_have_its_match() {
    let server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    ada.beat(&bijan);
    let restored = Server::on(&server.back_up());
    ada.beat(&bijan);
    let lines = ada.get("/v1/exports").lines();
    let (ada, bijan) = (ada.at(&restored), bijan.at(&restored));
    let after = |cursor: &str| ada.get(&format!("/v1/exports?cursor={cursor}"));

    after(text(&lines[1]["cursor"])).blames("cursor");
    after("2").blames("cursor");
    let later = [(); 2].map(|()| bijan.beat(&ada).0);
    let refusal = after(text(&lines[1]["cursor"])).refused(422, "invalid_request");
    assert!(text(&refusal["detail"]).contains("start again without a cursor"));
    for shared in [text(&lines[0]["cursor"]), "1"] {
        assert_eq!(each(&after(shared).lines(), "/id"), each(&later, "/id"));
    }
    after("18446744073709551615").blames("cursor");
}

#[test]
fn filters_give_the_same_matches_with_the_index_whole_behind_or_rebuilt() {
    let mut server = Server::start();
    let [ada, bijan, cyrus] = ["Ada", "Bijan", "Cyrus"].map(|name| server.player(name));
    for round in 0..5 {
        ada.beat(&bijan);
        let casual = ada.create(&seats(GAMES[round % 4], &["me", "easy"]));
        ada.ask("resign", &casual).is(200);
        cyrus.beat(if round % 2 == 0 { &bijan } else { &ada });
    }
    let all = ada.get("/v1/exports?rules_version=all").lines();
    let end = |export: &Value| text(&list(&export["events"]).last().unwrap()["at"]).to_owned();
    let terms = |export: &Value, name: &str| export["events"][0]["data"][name].clone();
    let has = |export: &Value, who: &Client| export.to_string().contains(&who.id);
    let late = end(&all[12]);
    let check = |query: &str, passes: &dyn Fn(&Value) -> bool| {
        let expected: Vec<_> = all.iter().filter(|it| passes(it)).cloned().collect();
        let get = |rest: &str| ada.get(&format!("/v1/exports?{query}&{rest}")).lines();
        assert_eq!(each(&get(""), "/cursor"), each(&expected, "/cursor"), "{query}");
        let first = expected.first().unwrap_or(&all[0]);
        let next = get(&format!("limit=1&cursor={}", text(&first["cursor"])));
        assert_eq!(next.first(), expected.get(1), "{query}");
    };
    let check_all = || {
        check("rules_version=1", &|it| terms(it, "rules_version") == 1);
        check("rules_version=2", &|it| terms(it, "rules_version") == 2);
        check("rules_version=3", &|_| false);
        check("rated=false", &|it| terms(it, "rated") == false);
        check("rated=false&game=orchard", &|it| {
            terms(it, "rated") == false && terms(it, "game") == "orchard"
        });
        check(&format!("player={}", cyrus.id), &|it| has(it, &cyrus));
        check(&format!("player={}&rated=true", ada.id), &|it| {
            has(it, &ada) && terms(it, "rated") == true
        });
        check(&format!("player={}", &SEED[..32]), &|_| false);
        check(&format!("since={late}"), &|it| end(it) >= late);
        check(&format!("since={}", late.replace('Z', "1%2B00:00")), &|it| end(it) > late);
        check(&format!("since={late}&player={}", bijan.id), &|it| {
            end(it) >= late && has(it, &bijan)
        });
        check(&format!("until={late}"), &|it| end(it) <= late);
        check(&format!("since={late}&until={late}"), &|it| end(it) == late);
        check(&format!("until={late}&rated=true"), &|it| {
            end(it) <= late && terms(it, "rated") == true
        });
        check("until=1999-01-01T00:00:00Z", &|_| false);
        check("since=2999-01-01T00:00:00Z", &|_| false);
    };
    server.database.run(&["rebuild"]).ends(0, "");
    check_all();

    // What the index has passed over is not read again, so losing it hides matches until a rebuild.
    server.database.execute("DELETE FROM export_index; DELETE FROM finishing_times").unwrap();
    check("rated=false", &|_| false);
    server.database.run(&["rebuild"]).ends(0, "");
    check_all();

    server.stop();
    let behind =
        "DELETE FROM export_index WHERE place > 4; DELETE FROM finishing_times WHERE place > 4;
        UPDATE checkpoints SET place = 4 WHERE name = 'export_index'";
    server.database.execute(behind).unwrap();
    server.restart();
    check_all();

    for (field, value) in [
        ("rules_version", "0"),
        ("rules_version", "new"),
        ("since", "today"),
        ("until", "today"),
        ("until", "2001-01-01T00:00:00Z&since=2002-01-01T00:00:00Z"),
        ("rated", "1"),
        ("player", "me"),
    ] {
        ada.get(&format!("/v1/exports?{field}={value}")).blames(field);
    }
}
