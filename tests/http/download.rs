//! `kharman download`.

use std::fs;
use std::io::{Read, Write};
use std::path::Path;

use flate2::Compression;
use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;

use crate::support::*;

fn download(server: &Server, file: &Path, flags: &[&str]) -> Run {
    let url = format!("http://{}", server.address());
    Run::of(kharman(&["download", "--server", &url]).arg(file).args(flags))
}

/// A server with four matches, and its bulk export.
fn four_matches() -> (Server, Vec<String>) {
    let server = Server::start();
    let [ada, bijan] = ["Ada", "Bijan"].map(|name| server.player(name));
    for _ in 0..3 {
        ada.beat(&bijan);
    }
    ada.ask("resign", &ada.create(&seats("villagers", &["me", "easy"]))).is(200);
    let lines = ada.get("/v1/exports").text.split_inclusive('\n').map(String::from).collect();
    (server, lines)
}

fn gzip(text: &str) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::none());
    packer.write_all(text.as_bytes()).unwrap();
    packer.finish().unwrap()
}

fn exports_in(file: &Path) -> Vec<Value> {
    let (bytes, mut text) = (fs::read(file).unwrap(), String::new());
    if bytes[0] == 0x1f {
        MultiGzDecoder::new(&*bytes).read_to_string(&mut text).unwrap();
    } else {
        text = String::from_utf8(bytes).unwrap();
    }
    let lines = text.trim_start_matches('\u{feff}').lines().filter(|it| !it.is_empty());
    lines.map(|line| line.parse().unwrap()).collect()
}

#[test]
fn it_goes_on_from_a_file_however_it_ends_or_was_saved() {
    let (server, lines) = four_matches();
    let all: Vec<Value> = lines.iter().map(|line| line.parse().unwrap()).collect();
    let (two, three) = (lines[..2].concat(), lines[..3].concat());
    let cut = &three[..three.len() - 200];
    let utf16 = |text: &str| -> Vec<u8> {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let short = |mut bytes: Vec<u8>, by: usize| {
        bytes.truncate(bytes.len() - by);
        bytes
    };
    let files: [(&str, Vec<u8>, u8); 18] = [
        ("empty", Vec::new(), 4),
        ("blank", "\n\n".into(), 4),
        ("whole", lines.concat().into(), 0),
        ("behind", two.clone().into(), 2),
        ("cut", cut.into(), 2),
        ("cut in its first line", "{\"form".into(), 4),
        ("cut and saved", format!("{cut}\r\n").into(), 2),
        ("cut by a crash", format!("{cut}\0\0\0").into(), 2),
        ("zeros after a line", format!("{two}\0\0\0").into(), 2),
        ("no line feed", two.trim_end().into(), 2),
        ("windows", format!("\u{feff}{}\r\n", two.replace('\n', "\r\n")).into(), 2),
        ("utf-16", utf16(&two), 2),
        ("utf-16 and cut", short(utf16(&three), 401), 2),
        ("indented", format!("{:#}\n{:#}\n", all[0], all[1]).into(), 2),
        ("a list", format!("{}\n", json!(all[..2])).into(), 2),
        ("a cut list", format!("[{}, {},", all[0], all[1]).into(), 2),
        ("gzip", gzip(&two), 2),
        ("gzip and cut", short(gzip(&three), 200), 2),
    ];
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes, new) in files {
        let file = folder.path().join(name);
        fs::write(&file, bytes).unwrap();
        download(&server, &file, &[]).ends(0, &format!("{name} holds 4 matches, {new} new"));
        assert_eq!(exports_in(&file), all, "{name}");
    }
    let sorted = folder.path().join("sorted");
    fs::write(&sorted, format!("{}{}", lines[1], lines[0])).unwrap();
    download(&server, &sorted, &[]).ends(0, "4 matches, 2 new");

    let packed = folder.path().join("new.ndjson.gz");
    download(&server, &packed, &["--limit", "3"]).ends(0, "3 matches, 3 new");
    download(&server, &packed, &[]).ends(0, "4 matches, 1 new");
    assert_eq!((fs::read(&packed).unwrap()[0], exports_in(&packed)), (0x1f, all));
}

#[test]
fn a_file_of_the_first_release_gains_only_the_matches_that_it_lacks() {
    let (server, lines) = four_matches();
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("copy");
    let with_bare_cursor = |place: usize| {
        let mut export: Value = lines[place - 1].parse().unwrap();
        export["cursor"] = json!(place.to_string());
        format!("{export}\n")
    };
    fs::write(&file, [1, 3, 4].map(with_bare_cursor).concat()).unwrap();
    download(&server, &file, &[]).ends(0, "4 matches, 1 new");
    download(&server, &file, &[]).ends(0, "4 matches, 0 new");
}

#[test]
fn a_file_whose_filters_are_not_known_gains_the_earlier_matches_that_it_lacks() {
    let (server, lines) = four_matches();
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("copy");
    fs::write(&file, &lines[2]).unwrap();
    download(&server, &file, &["--limit", "1"]).ends(0, "2 matches, 1 new");
    download(&server, &file, &[]).ends(0, "4 matches, 2 new");
    download(&server, &file, &[]).ends(0, "4 matches, 0 new");
    download(&server, &file, &["--game", "orchard"]).ends(2, "other filters");
    assert_eq!(fs::read_to_string(&file).unwrap(), [2, 0, 1, 3].map(|it| &*lines[it]).concat());
}

#[test]
fn a_file_that_it_cannot_go_on_from_is_left_as_it_is() {
    let (server, lines) = four_matches();
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("matches.ndjson");
    for (content, cause) in [
        (format!("{}{}\n{}", lines[0], &lines[1][..99], lines[2]), "line 2 is damaged"),
        ("my notes\n".to_owned(), "not a match export"),
        ("{\"name\": \"mine\"}\n".to_owned(), "line 1 is not from the bulk export"),
        ("{\"cursor\": \"1000000007\"}\n".to_owned(), "restored from a backup"),
    ] {
        fs::write(&file, &content).unwrap();
        download(&server, &file, &[]).ends(2, cause);
        assert_eq!(fs::read_to_string(&file).unwrap(), content);
    }
}

#[test]
fn filters_are_flags_and_a_file_keeps_those_that_it_began_with() {
    let (server, lines) = four_matches();
    let folder = tempfile::tempdir().unwrap();
    let file = |name| folder.path().join(name);
    download(&server, &file("game"), &["--game", "villagers"]).ends(0, "1 match, 1 new");
    download(&server, &file("game"), &["--game", "villagers"]).ends(0, "1 match, 0 new");
    download(&server, &file("game"), &[]).ends(2, "other filters");
    assert_eq!(fs::read_to_string(file("game")).unwrap(), lines[3]);

    let day = |line: &str| {
        let export: Value = line.parse().unwrap();
        text(&list(&export["events"]).last().unwrap()["at"])[..10].to_owned()
    };
    let period = ["--rated", "true", "--since", &day(&lines[0]), "--until", &day(&lines[3])];
    download(&server, &file("period"), &period).ends(0, "3 matches");
    download(&server, &file("old"), &["--until", "2001-01-01T00:00:00+03:30"]).ends(0, "0 matches");
    download(&server, &file("bad"), &["--since", "today"]).ends(2, "expected a date");
}

#[test]
fn a_damaged_match_is_told_of_and_the_others_are_kept() {
    let (server, lines) = four_matches();
    let damaged = Match(lines[1].parse().unwrap());
    let damage = "UPDATE events SET data = '{}' WHERE seq = 2 AND match_id";
    server.database.tamper(&format!("{damage} = '{}'", damaged.id()));
    let folder = tempfile::tempdir().unwrap();
    download(&server, &folder.path().join("matches.ndjson"), &[])
        .ends(1, "left out before match 2")
        .ends(1, "3 matches, 3 new");
}
