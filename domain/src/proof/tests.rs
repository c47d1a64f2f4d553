//! What a vandal, who edits an export, and a forger, who also holds the secret and a key, achieve.

use ed25519_dalek::{Signer, SigningKey};
use serde_json::{Value, json};

use super::*;
use crate::game::Dice;
use crate::json;
use crate::matches::tests::{ME, OPEN, Scene, terms};
use crate::registry::GameId;

const SERVER: [u8; 32] = [1; 32];
const FORGER: [u8; 32] = [2; 32];

fn sign(seed: [u8; 32], message: &[u8]) -> Signature {
    let key = SigningKey::from_bytes(&seed);
    let value = key.sign(message).to_bytes().into();
    Signature { key: key.verifying_key().to_bytes().into(), value }
}

fn export(scene: Scene) -> Value {
    json!(Export::new(scene.log, &scene.state, |message| sign(SERVER, message)).unwrap())
}

/// Events 1 to 4 create, seat and start it; seat 0 moves at event 5.
fn completed(game: &str) -> Value {
    let (mut scene, mut dice) = (Scene::seated(game, 2), Dice::from_hash([3; 32]));
    while scene.step(&mut dice) {}
    export(scene)
}

fn resigned() -> Value {
    let (mut scene, mut dice) = (Scene::seated("orchard", 2), Dice::from_hash([3; 32]));
    for _ in 0..4 {
        scene.step(&mut dice);
    }
    scene.resign(1).unwrap();
    export(scene)
}

fn events(export: &mut Value) -> &mut Vec<Value> {
    export["events"].as_array_mut().unwrap()
}

/// Numbers, chains and signs an edited export anew.
fn forge(mut export: Value, edit: impl FnOnce(&mut Value)) -> Value {
    edit(&mut export);
    let secret: Secret = export["secret"].as_str().unwrap().parse().unwrap();
    let mut head = EventHash::ORIGIN;
    for (seq, event) in (1_i64..).zip(events(&mut export)) {
        let at = event["at"].as_str().unwrap().parse().unwrap();
        let data = json::try_canonical(&event["data"]).unwrap();
        head = secret.link(head, seq.try_into().unwrap(), at, &data);
        (event["seq"], event["hash"]) = (json!(seq), json!(head));
    }
    export["signature"] =
        json!(sign(FORGER, &[b"kharman-match-v1", &head.as_bytes()[..]].concat()));
    export
}

#[track_caller]
fn assert_caught(export: &Value, seq: usize, words: &str) {
    let flaw = verify(export, None).unwrap_err().to_string();
    assert!(flaw.starts_with(&format!("seq {seq}: ")) && flaw.contains(words), "{flaw}");
}

/// The JSON pointer of every value inside `value`.
fn pointers(value: &Value, path: &str, found: &mut Vec<String>) {
    let fields = value.as_object().into_iter().flatten().map(|(key, it)| (key.clone(), it));
    let items = value.as_array().into_iter().flatten().enumerate();
    for (key, child) in fields.chain(items.map(|(index, it)| (index.to_string(), it))) {
        found.push(format!("{path}/{key}"));
        pointers(child, &format!("{path}/{key}"), found);
    }
}

/// Ways to change, drop from, add to and reorder one value.
fn mutations(value: &Value) -> Vec<Value> {
    let mut all = vec![Value::Null];
    match value {
        Value::Bool(flag) => all.push(json!(!flag)),
        Value::Number(number) => all.push(json!(number.as_i64().unwrap() + 1)),
        Value::String(text) => {
            let other = if text.ends_with('0') { '1' } else { '0' };
            all.push(json!(format!("{}{other}", &text[..text.len() - 1])));
            all.push(json!(text.to_uppercase()));
        }
        Value::Array(items) => {
            for index in 0..items.len() {
                all.push(json!([&items[..index], &items[index + 1..]].concat()));
                all.push(json!([&items[..=index], &items[index..]].concat()));
                let mut swapped = items.clone();
                swapped.swap(index, (index + 1) % items.len());
                all.push(json!(swapped));
            }
        }
        Value::Object(object) => {
            for key in object.keys().map(String::as_str).chain(["note"]) {
                let mut other = object.clone();
                other.remove(key).or_else(|| other.insert(key.to_owned(), json!(1)));
                all.push(other.into());
            }
        }
        Value::Null => {}
    }
    all.retain(|other| other != value);
    all
}

#[test]
fn every_honest_ending_of_every_game_verifies() {
    let mut expired = Scene::new(terms("orchard", &[ME, OPEN]));
    expired.wait(7 * 24 * 3600);
    let [abandoned, timed_out] = ["villagers", "orchard"].map(|game| {
        let mut scene = Scene::seated(game, 2);
        scene.wait(100);
        export(scene)
    });
    let others = [resigned(), export(expired), abandoned, timed_out];
    for export in GameId::ALL.iter().map(|game| completed(game.as_str())).chain(others) {
        verify(&export, Some(sign(SERVER, b"").key)).unwrap();
    }
}

#[test]
fn changing_dropping_adding_or_reordering_any_part_is_caught() {
    let tried = assert_unalterable(&resigned(), |it| verify(it, None).is_ok());
    assert!(tried > 500, "{tried}");
}

#[test]
fn an_edit_is_blamed_on_its_own_event() {
    let mut export = completed("orchard");
    export["events"][9]["at"] = json!("2031-01-01T00:00:00.000Z");
    assert_caught(&export, 10, "the hash does not match");
}

#[test]
fn a_forger_is_caught_on_an_illegal_move() {
    let sale = json!({"type": "orchard.sell", "color": "red"});
    let forged = forge(completed("orchard"), |it| it["events"][4]["data"]["move"] = sale);
    assert_caught(&forged, 5, "illegal move");
}

#[test]
fn a_flaw_against_the_rules_is_held_only_against_the_key_that_signed_it() {
    let (honest, [server, stranger]) = (resigned(), [SERVER, FORGER].map(|it| sign(it, b"").key));
    let flaw = |export: &Value, key| verify(export, Some(key)).unwrap_err().to_string();
    let mut forged = forge(honest.clone(), |it| it["events"][4]["data"]["seat"] = json!(1));
    assert!(flaw(&forged, stranger).ends_with(&format!("; {stranger} signed this log")));
    assert!(flaw(&forged, server).ends_with("not by the expected key"));

    forged["signature"] = honest["signature"].clone();
    let mut renamed = honest.clone();
    renamed["id"] = json!("ab".repeat(16));
    let mut cut = honest;
    events(&mut cut).truncate(6);
    for framed in [forged, renamed, cut] {
        assert!(flaw(&framed, server).ends_with("not signed, so anyone may have made it"));
    }
}

#[test]
fn a_forger_is_caught_on_a_wrong_seat() {
    let forged = forge(completed("orchard"), |it| it["events"][4]["data"]["seat"] = json!(1));
    assert_caught(&forged, 5, "seat 1 was not to move");
}

#[test]
fn a_forger_is_caught_on_a_stacked_deal() {
    let stack = |it: &mut Value| {
        let deck = it["deal"].as_object_mut().unwrap().values_mut().next().unwrap();
        deck.as_array_mut().unwrap().reverse();
    };
    assert_caught(&forge(completed("orchard"), stack), 4, "`deal` is not");
    let reseed = |it: &mut Value| it["deal_seed"] = json!("ab".repeat(32));
    assert_caught(&forge(completed("orchard"), reseed), 4, "`deal_seed` does not follow");
    let swap_secret = |it: &mut Value| it["secret"] = json!("ab".repeat(32));
    assert_caught(&forge(completed("orchard"), swap_secret), 1, "committed to");
}

#[test]
fn a_forger_is_caught_on_a_wrong_score_or_a_missing_ending() {
    let mut honest = completed("orchard");
    let last = events(&mut honest).len();
    let inflate = |it: &mut Value| it["events"][last - 1]["data"]["scores"][0] = json!(99);
    assert_caught(&forge(honest.clone(), inflate), last, "the rules give");
    assert_caught(&forge(honest.clone(), |it| _ = events(it).pop()), last, "stops before");
    assert_caught(&forge(honest, |it| events(it).truncate(9)), 10, "no ending");
}

#[test]
fn a_forger_is_caught_on_a_timeout_before_the_deadline() {
    let forged = forge(resigned(), |it| it["events"][8]["data"]["reason"] = json!("timeout"));
    assert_caught(&forged, 9, "nothing could have caused");
}

#[test]
fn a_forger_is_caught_on_a_resignation_after_the_match_was_won() {
    let forged = forge(resigned(), |it| {
        let mut second = it["events"][8].clone();
        (second["seq"], second["data"]["seat"]) = (json!(10), json!(0));
        events(it).insert(9, second);
    });
    assert_caught(&forged, 10, "the rules give");
}

#[test]
fn a_forger_is_caught_on_options_left_open() {
    let forged = forge(completed("orchard"), |it| it["events"][0]["data"]["options"] = json!({}));
    assert_caught(&forged, 1, "defaults");
}

#[test]
fn a_legal_forgery_is_caught_by_the_key_or_by_a_receipt() {
    let honest = resigned();
    let receipt = honest["events"][8]["hash"].as_str().unwrap().parse().unwrap();
    let forged = forge(honest.clone(), |it| {
        it["events"][8]["data"]["seat"] = json!(0);
        it["events"][9]["data"]["ranks"] = json!([2, 1]);
    });
    assert!(verify(&honest, None).unwrap().honours(receipt));
    assert!(!verify(&forged, None).unwrap().honours(receipt));
    assert!(verify(&forged, Some(sign(SERVER, b"").key)).is_err());
}

#[test]
fn newer_rules_or_a_newer_format_are_unreadable_and_not_invalid() {
    let rules = forge(resigned(), |it| it["events"][0]["data"]["rules_version"] = json!(99));
    let format = forge(resigned(), |it| it["version"] = json!(3));
    for export in [rules, format] {
        let error = verify(&export, None).unwrap_err();
        assert!(matches!(error, VerifyError::Unreadable(why) if why.contains("newer")));
    }
}

#[test]
fn only_the_very_same_instant_may_be_spelled_another_way() {
    let honest = forge(resigned(), |it| it["events"][9]["at"] = json!("2999-01-31T12:00:00.250Z"));
    let with = |at: &str| {
        let mut export = honest.clone();
        export["events"][9]["at"] = json!(at);
        export
    };
    for same in [
        "2999-01-31T15:30:00.250+03:30",
        "2999-01-31T12:00:00.25+00:00",
        "2999-01-31 12:00:00.250000+00",
        "2999-01-30T23:00:00.2500000-1300",
        "2999-01-31t12:00:00.250000000000z",
    ] {
        assert_eq!(verify(&with(same), None).map(drop), Ok(()), "{same}");
    }
    for other in ["12:00:00.250+00:01", "12:00:00Z", "12:00:00.251Z"] {
        assert_caught(&with(&format!("2999-01-31T{other}")), 10, "the hash does not match");
    }
    for other in ["12:00:00.2501Z", "12:00:00.2500000000001Z", "11:59:60.250Z", "12:00:00.Z", "۱۲"]
    {
        assert_caught(&with(&format!("2999-01-31T{other}")), 10, "`at`");
    }
    let zoneless = verify(&with("2999-01-31 12:00:00.25"), None).unwrap_err();
    assert!(matches!(zoneless, VerifyError::Unreadable(why) if why.contains("no time zone")));
}

/// Requires that `check` passes `honest`, and no document that differs from it in one part.
/// Returns how many it has tried.
fn assert_unalterable(honest: &Value, check: impl Fn(&Value) -> bool) -> usize {
    assert!(check(honest));
    let (mut places, mut tried) = (vec![String::new()], 0);
    pointers(honest, "", &mut places);
    for place in places {
        for mutation in mutations(honest.pointer(&place).unwrap()) {
            let mut edited = honest.clone();
            *edited.pointer_mut(&place).unwrap() = mutation.clone();
            assert!(!check(&edited), "{place} became {mutation} unnoticed");
            tried += 1;
        }
    }
    assert!(tried > 0);
    tried
}

#[test]
fn a_receipt_cannot_be_altered_and_binds_the_log_up_to_its_event() {
    let log = verify(&resigned(), None).unwrap().log;
    let receipt =
        Receipt::new(log.id, log.records[8].seq, log.records[8].hash, |it| sign(SERVER, it));
    assert_unalterable(&json!(receipt), |it| Receipt::verify(it, None).is_ok());
    assert!(Receipt::verify(&json!(receipt), Some(sign(FORGER, b"").key)).is_err());

    let signed = json!({"id": log.id, "seq": 9, "head": log.records[8].hash});
    let message = format!("kharman-receipt-v1{}", json::try_canonical(&signed).unwrap());
    assert_eq!(json!(receipt)["signature"], json!(sign(SERVER, message.as_bytes())));
    let mut listed = json!(receipt);
    listed["signature"] = json!([listed["signature"]["key"], listed["signature"]["value"]]);
    assert!(Receipt::verify(&listed, None).is_err());

    assert_eq!(receipt.check(&log), Ok(()));
    let mut other = verify(&completed("orchard"), None).unwrap().log;
    assert!(receipt.check(&other).unwrap_err().to_string().starts_with("seq 9: this event"));
    other.records.truncate(8);
    assert!(receipt.check(&other).unwrap_err().reason.contains("ends before"));
}

/// The entry at `index` of a ledger whose leaves are each given as an id and an ending.
fn entry(signer: [u8; 32], ledger: &[(u8, u8)], index: u8) -> LedgerEntry {
    let leaves =
        || ledger.iter().map(|&(id, head)| Leaf { id: [id; 16].into(), head: [head; 32].into() });
    let tree = |range: std::ops::Range<u64>| {
        let mut frontier = Frontier::default();
        for (_, leaf) in (0..).zip(leaves()).filter(|(index, _)| range.contains(index)) {
            frontier.push(&leaf);
        }
        frontier
    };
    let checkpoint = Checkpoint::new(&tree(0..99), sign(signer, b"").key, |it| sign(signer, it));
    let leaf = leaves().nth(index.into()).unwrap();
    let hash_over = |range| Ok::<_, ()>(tree(range).root());
    LedgerEntry::prove(&checkpoint, index.into(), leaf, hash_over).unwrap().unwrap()
}

#[test]
fn a_ledger_entry_cannot_be_altered() {
    let honest = json!(entry(SERVER, &[(1, 1), (2, 2), (3, 3), (4, 4), (5, 5)], 2));
    assert_unalterable(&honest, |it| LedgerEntry::verify(it, None).is_ok());
    assert!(LedgerEntry::verify(&honest, Some(sign(FORGER, b"").key)).is_err());
}

#[test]
fn a_checkpoint_may_be_cosigned_but_not_changed() {
    let note = Checkpoint::new(&Frontier::default(), sign(SERVER, b"").key, |it| sign(SERVER, it));
    let read = |text: String| text.parse::<Checkpoint>().map(|it| it.size());
    assert_eq!(read(format!("{note}— witness AAAAAAAA\n")), Ok(0));
    assert_eq!(read(note.to_string().replace("\n0\n", "\n1\n")), Err(NotACheckpoint::Unsigned));
    assert_eq!(read(note.to_string().replace("\n0\n", "\n00\n")), Err(NotACheckpoint::Malformed));
    assert_eq!(read("<html>\n\n".to_owned()), Err(NotACheckpoint::Malformed));
}

#[test]
fn entries_of_one_ledger_must_agree_on_every_place_and_ending() {
    let against = |other: LedgerEntry| {
        let mut claims = Claims::default();
        claims.add_entry(&entry(SERVER, &[(1, 1), (2, 2)], 1), "first").unwrap();
        claims.add_entry(&other, "second").map_err(|it| format!("{}: {it}", it.earlier)).err()
    };
    assert_eq!(against(entry(SERVER, &[(1, 1), (2, 2), (3, 3)], 1)), None);
    assert_eq!(against(entry(FORGER, &[(1, 1), (3, 3)], 1)), None);
    for (ledger, index, words) in [
        ([(1, 1), (2, 9)], 1, "has two endings"),
        ([(1, 1), (3, 3)], 1, "first: place 2 of the ledger holds two matches"),
        ([(2, 2), (1, 1)], 0, "has two places, 2 and 1"),
    ] {
        assert!(against(entry(SERVER, &ledger, index)).unwrap().contains(words), "{words}");
    }
}
