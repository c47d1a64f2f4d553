//! Exports, receipts, ledger entries and checkpoints. None may pass once it says something else.

use std::fs;

use hmac::{Hmac, KeyInit, Mac};
use kharman_domain::json;
use kharman_domain::proof::{self, Checkpoint, LedgerEntry, Receipt, TournamentLog};
use sha2::Sha256;

use super::fuzz;
use crate::support::*;

/// The documents of every release's fixtures that are in one of these files.
fn documents(files: &[&str]) -> Vec<Value> {
    let releases = fs::read_dir(path("tests/fixtures")).unwrap().map(|it| it.unwrap().path());
    let mut paths: Vec<_> =
        releases.flat_map(|folder| files.iter().map(move |file| folder.join(file))).collect();
    paths.retain(|path| path.exists());
    paths.sort();
    let text: String = paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect();
    text.lines().map(|line| json::parse(line.as_bytes()).unwrap()).collect()
}

/// The exports of matches and of tournaments, the latter without their matches.
fn logs() -> Vec<Value> {
    let mut logs = documents(&["exports.ndjson", "tournaments.ndjson"]);
    logs.iter_mut().filter_map(|it| it.get_mut("matches")).for_each(|it| *it = json!([]));
    logs
}

fn is_valid(document: &Value) -> bool {
    proof::verify(document, None).is_ok()
        || TournamentLog::verify(document, None).is_ok()
        || Receipt::verify(document, None).is_ok()
        || LedgerEntry::verify(document, None).is_ok()
}

/// What a valid document says, without what it may say in other ways or is not judged on.
fn meaning(document: &Value) -> Value {
    let mut document = document.clone();
    document.as_object_mut().unwrap().retain(|key, _| key != "matches");
    if let Some(note) = document.get_mut("checkpoint") {
        *note = json!(signed_part(text(note)));
    }
    for event in document.get_mut("events").and_then(Value::as_array_mut).into_iter().flatten() {
        // An instant has many spellings, and the event's hash stands for it.
        event["at"].take();
    }
    document
}

/// Anyone may add signatures to a checkpoint, after its blank line.
fn signed_part(note: &str) -> &str {
    note.rsplit_once("\n\n").unwrap().0
}

/// Numbers and chains the events anew, so that a change gets past the hashes and meets the rules.
fn rechain(export: &mut Value) {
    let key = hex::decode(text(export.get("secret").unwrap_or(&export["id"]))).unwrap();
    let mut previous = [0; 32];
    for (seq, event) in (1..).zip(export["events"].as_array_mut().unwrap()) {
        *event = json!({"seq": seq, "at": event["at"], "data": event["data"]});
        let mac = Hmac::<Sha256>::new_from_slice(&key).unwrap().chain_update(previous);
        previous = mac.chain_update(json::canonical(event)).finalize().into_bytes().into();
        event["hash"] = json!(hex::encode(previous));
    }
}

#[test]
#[ignore = "fuzzes for a while"]
fn a_changed_document_is_invalid_or_says_the_same() {
    let mut documents = documents(&["receipt.json", "ledger-entry.json"]);
    documents.extend(logs());
    fuzz(|mutator, input| {
        let honest = mutator.pick(&documents);
        *input = mutator.json(honest);
        let valid = json::parse(input).ok().filter(is_valid);
        valid.inspect(|it| assert_eq!(meaning(it), meaning(honest))).is_some()
    });
}

#[test]
#[ignore = "fuzzes for a while"]
fn a_changed_log_that_is_chained_anew_is_invalid_or_says_the_same() {
    let logs = logs();
    fuzz(|mutator, input| {
        let honest = mutator.pick(&logs);
        let (mut forged, events) = (honest.clone(), &honest["events"]);
        let anywhere = mutator.dice.below(list(events).len());
        let index = *mutator.pick(&[0, anywhere, anywhere]);
        let field = *mutator.pick(&["at", "data", "data", "data"]);
        forged["events"][index][field] = mutator.value(&events[index][field], events);
        rechain(&mut forged);
        *input = forged.to_string().into();
        let valid = json::parse(input).ok().filter(is_valid);
        valid.inspect(|it| assert_eq!(meaning(it), meaning(honest))).is_some()
    });
}

#[test]
#[ignore = "fuzzes for a while"]
fn a_changed_checkpoint_is_refused_or_says_the_same() {
    let entries = documents(&["ledger-entry.json"]);
    fuzz(|mutator, input| {
        let honest = text(&mutator.pick(&entries)["checkpoint"]);
        let note = mutator.text(honest);
        input.extend(note.bytes());
        let valid = note.parse::<Checkpoint>();
        valid.inspect(|_| assert_eq!(signed_part(&note), signed_part(honest))).is_ok()
    });
}

#[test]
#[ignore = "fuzzes for a while"]
fn a_changed_file_gets_a_verdict_or_a_reason() {
    let mut documents = documents(&["exports.ndjson", "tournaments.ndjson"]);
    documents.retain(|it| it.to_string().len() < 20_000);
    let file = tempfile::NamedTempFile::new().unwrap();
    fuzz(|mutator, input| {
        let [one, other] = [(); 2].map(|()| mutator.pick(&documents));
        let utf16 = |text: String| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let saved: Vec<u8> = match mutator.dice.below(4) {
            0 => gzip(one.to_string()),
            1 => utf16(format!("\u{feff}{one}")),
            2 => format!("[{one:#}, {other}]").into(),
            _ => format!("{one}\n{other}\n").into(),
        };
        *input = mutator.bytes(&saved);
        fs::write(&file, &*input).unwrap();
        let command = *mutator.pick(&["verify", "verify", "replay", "decisions"]);
        let done = kharman(&[command]).arg(file.path()).output().unwrap();
        assert!(matches!(done.status.code(), Some(0..=2)), "{command}: {done:?}");
        done.status.success()
    });
}
