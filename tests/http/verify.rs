//! Checking and telling one export. Forgeries of every part are tried in `kharman-domain`.

use crate::support::*;

fn exported() -> (Server, Match, Value) {
    let server = Server::start();
    let ada = server.player("Ada");
    let game = ada.play_briefly(&json!({}));
    let export = ada.export(&game);
    (server, game, export)
}

fn verify(input: impl AsRef<[u8]>) -> Run {
    Run::fed(&["verify", "-"], input)
}

#[test]
fn an_export_is_checked_against_a_key_and_a_receipt() {
    let (server, game, export) = exported();
    let key = server.stranger().items("/v1/keys")[0]["key"].clone();
    let with = |flag, value: &str| Run::fed(&["verify", "-", flag, value], export.to_string());
    verify(export.to_string()).ends(0, "the signer was not checked");
    with("--key", text(&key)).ends(0, "signed by");
    with("--key", SEED).ends(1, "invalid");
    with("--head", text(&game["head"])).ends(0, "valid");
    with("--head", &text(&export["events"][3]["hash"]).to_uppercase()).ends(0, "valid");
    with("--head", SEED).ends(1, "not the log you saw");
}

#[test]
fn the_server_verifies_an_export_and_says_whether_it_knows_the_signer() {
    let (server, _, mut export) = exported();
    let ask = |server: &Server, it: &Value| server.stranger().post("/v1/verifications", it);
    assert_eq!(ask(&server, &export).is(200), json!({"valid": true, "signer_known": true}));
    assert_eq!(
        ask(&Server::start(), &export).is(200),
        json!({"valid": true, "signer_known": false})
    );

    export["events"][4]["at"] = json!("2999-01-01T00:00:00.000Z");
    let verdict = ask(&server, &export).is(200);
    assert_eq!((&verdict["valid"], &verdict["seq"]), (&json!(false), &json!(5)));
    verify(export.to_string()).ends(1, "seq 5").ends(1, text(&verdict["reason"]));
    ask(&server, &json!({"format": "pgn"})).refused(422, "invalid_request");
}

#[test]
fn an_export_verifies_however_it_was_saved() {
    let (server, _, export) = exported();
    let fields = export.as_object().unwrap().iter().rev();
    let fields: Vec<_> = fields.map(|(key, value)| format!("{key:?}: {value:#}")).collect();
    let edited = format!("\n{{\n{}\n}}\n\n", fields.join(",\n")).replace('\n', "\r\n");
    let marked = format!("\u{feff}{edited}");
    let utf16 = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
    let wide: [Vec<u8>; 2] = [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)];

    let file = tempfile::NamedTempFile::new().unwrap();
    for saved in [edited.as_bytes(), marked.as_bytes(), &wide[0], &wide[1]] {
        verify(saved).ends(0, "valid: 1 match");
        std::fs::write(&file, saved).unwrap();
        Run::of(kharman(&["verify"]).arg(file.path())).ends(0, "valid: 1 match");
        Run::of(kharman(&["replay"]).arg(file.path())).ends(0, "");
        assert_eq!(
            server.stranger().send("POST", "/v1/verifications", saved).is(200)["valid"],
            true
        );
    }
}

#[test]
fn respelled_times_lists_and_gzip_read_like_the_clean_file() {
    let (server, _, export) = exported();
    let clean = export.to_string();
    let story = Run::fed(&["replay", "-"], &clean).ends(0, "Seat 0").output;
    let respelled = clean.replace("Z\"", "000+00:00\"");
    let listed = format!("{:#}", json!([export]));
    let joined = [gzip(&clean[..100]), gzip(&clean[100..])].concat();
    let (plain, packed) = (server.stranger(), server.stranger().with("content-encoding", "gzip"));
    for (saved, sender) in [respelled.as_bytes(), listed.as_bytes(), &gzip(&listed), &joined]
        .into_iter()
        .zip([&plain, &plain, &packed, &packed])
    {
        verify(saved).ends(0, "valid: 1 match");
        assert_eq!(Run::fed(&["replay", "-"], saved).output, story);
        let verdict = sender.send("POST", "/v1/verifications", saved).is(200);
        assert_eq!(verdict, json!({"valid": true, "signer_known": true}));
    }
    verify(clean.replace("Z\"", "001Z\"")).ends(1, "seq 1: `at`");
    verify(clean.replace("Z\"", "\"")).ends(2, "no time zone");
    verify(&listed[..listed.len() - 1]).ends(2, "the list is cut short");
    verify(&joined[..joined.len() - 20]).ends(2, "cut short");

    let ask = |body: &[u8]| packed.send("POST", "/v1/verifications", body);
    plain.send("POST", "/v1/verifications", &joined).refused(400, "malformed_json");
    ask(clean.as_bytes()).refused(400, "malformed_json");
    ask(&joined[..joined.len() - 20]).refused(400, "malformed_json");
    ask(&gzip(vec![0; 9 << 20])).refused(413, "payload_too_large");
    let bad = clean.replacen(r#""seat":0"#, r#""seat":1"#, 1);
    let verdict = ask(&gzip(format!("[{clean},{bad}]"))).is(200);
    assert!(verdict["valid"] == false && text(&verdict["reason"]).starts_with("item 2: "));
    verify(format!("[{clean},{bad}]")).ends(1, "line 1 (item 2): seq 3");
}

#[test]
fn several_files_are_read_as_one_and_each_is_named() {
    let (server, first, export) = exported();
    let bijan = server.player("Bijan");
    let second = bijan.export(&bijan.play_briefly(&json!({}))).to_string();
    let folder = tempfile::tempdir().unwrap();
    let bad = second.replacen(r#""seat":0"#, r#""seat":1"#, 1);
    for (name, text) in [("a", export.to_string()), ("b", second), ("c", bad), ("d", String::new())]
    {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let run = |args: &[&str]| Run::of(kharman(args).current_dir(&folder));
    run(&["verify", "a", "b"]).ends(0, "valid: 2 matches");
    run(&["verify", "a", "c"]).ends(1, "line 1 of c: seq 3");
    run(&["verify", "a", "d"]).ends(2, "d is empty");
    run(&["replay", "b", "a"]).ends(2, "choose one with --match");
    assert_eq!(
        run(&["replay", "b", "a", "--match", first.id()]).output,
        run(&["replay", "a"]).output
    );
    run(&["replay", "b", "--match", first.id()]).ends(2, "does not hold");
}

#[test]
fn a_file_that_is_no_export_exits_2_with_the_cause() {
    let (_, _, export) = exported();
    let whole = export.to_string();
    verify(&whole[..whole.len() / 2]).ends(2, "cut short");
    verify(" \n").ends(2, "empty");
    verify("1. e4 e5").ends(2, "not a match export");
    verify(r#"{"format": "pgn"}"#).ends(2, "kharman-match");
    verify(whole.replace(r#""version":2"#, r#""version":3"#)).ends(2, "newer");
    verify(whole.replacen('{', r#"{"id":"twice","#, 1)).ends(2, "duplicate");
    verify(format!("{{\"padding\": \"{}\"}}", "x".repeat(8 << 20))).ends(2, "limit of 8 MiB");
    Run::of(&mut kharman(&["verify", "no-such.json"])).ends(2, "cannot read no-such.json");
}

#[test]
fn ndjson_names_the_line_of_each_bad_match() {
    let (server, _, _) = exported();
    let line = server.stranger().get("/v1/exports").text;
    let bad = line.replacen(r#""seat":0"#, r#""seat":1"#, 1);
    verify(line.repeat(3)).ends(0, "valid: 1 match,").ends(0, "twice, the second time on line 2");
    verify(format!("{line}\n{bad}{line}")).ends(1, "line 3: seq 3").ends(1, "1 of 3 matches");
}

#[test]
fn replay_tells_a_match_from_one_seat_and_up_to_one_event() {
    let (_, game, export) = exported();
    let replay = |flags: &[&str]| Run::fed(&[&["replay", "-"], flags].concat(), export.to_string());
    let whole = replay(&[]).ends(0, "Seat 0 takes").output;
    assert_eq!(whole.lines().count() as u64, game.seq());
    let start = replay(&["--at", "4"]).ends(0, "").output;
    let (told, standing) = start.split_once("   4  The scores stand at").unwrap();
    assert!(told.lines().count() == 4 && whole.starts_with(told) && standing.lines().count() == 1);
    let hers = replay(&["--seat", "1"]).ends(0, "Seat 1 holds").output;
    assert!(whole.contains("Seat 0 holds") && !hers.contains("Seat 0 holds"));
    replay(&["--seat", "2"]).ends(2, "seats 0 to 1");
    replay(&["--at", "9999"]).ends(2, "--at");
}

#[test]
fn verify_and_replay_say_when_a_deal_was_chosen() {
    let server = Server::start();
    let ada = server.player("Ada");
    let export = ada.export(&ada.play_briefly(&json!({"seed": SEED}))).to_string();
    verify(&export).ends(0, "1 match had a chosen deal");
    Run::fed(&["replay", "-", "--seat", "1"], &export)
        .ends(0, "Its deal was chosen")
        .ends(0, "Its target_score is 1.");
}
