"""Changed exports are caught, also when the forger makes a new chain and signs it."""

import copy
import hmac
import json

import pytest
import rfc8785
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

OTHER = "ab" * 32


def forged(export):
    """Numbers, chains and signs the events anew, as anyone who has an export can."""
    secret, head = bytes.fromhex(export["secret"]), bytes(32)
    for seq, event in enumerate(export["events"], start=1):
        hashed = rfc8785.dumps({"at": event["at"], "data": event["data"], "seq": seq})
        head = hmac.digest(secret, head + hashed, "sha256")
        event.update(seq=seq, hash=head.hex())
    forger = Ed25519PrivateKey.generate()
    key, value = forger.public_key().public_bytes_raw(), forger.sign(b"kharman-match-v1" + head)
    return export | {"signature": {"key": key.hex(), "value": value.hex()}}


def assert_invalid(verdict, flaw):
    status, said = verdict
    assert (status, flaw in said) == (1, True), said


@pytest.mark.parametrize(
    ("change", "flaw"),
    [
        (lambda it: it["events"][4]["data"].update(seat=7), "seq 5: the hash"),
        (lambda it: it["events"][4].update(at="2001-01-01T00:00:00.000Z"), "seq 5: the hash"),
        (lambda it: it["events"][4].update(at=it["events"][4]["at"][:-1] + "1Z"), "seq 5: `at`"),
        (lambda it: it["events"][4].update(at=it["events"][4]["at"][:-1] + "+00:01"), "seq 5: the"),
        (lambda it: it["events"][4].update(hash=OTHER), "seq 5: the hash"),
        (lambda it: it["events"][4].update(note="x"), "seq 5: an event has exactly"),
        (lambda it: it["events"].pop(4), "seq 5: event 6"),
        (lambda it: it["events"].insert(4, it["events"][3]), "seq 5: event 4"),
        (lambda it: it["events"].insert(4, it["events"].pop(5)), "seq 5: event 6"),
        (lambda it: it["events"].pop(), "no ending"),
        (lambda it: it["events"].clear(), "seq 1"),
        (lambda it: it.update(secret=OTHER), "seq 1: the hash"),
        (lambda it: it.update(id=OTHER[:32]), "another match"),
        (lambda it: it.update(deal_seed=OTHER), "`deal_seed`"),
        (lambda it: it.update(note="x"), "unknown fields"),
        (lambda it: it["deal"].update(spare=[]), "`deal`"),
        (lambda it: it["signature"].update(value=OTHER * 2), "the signature"),
        (lambda it: it["signature"].update(key=OTHER), "the signature"),
    ],
)
def test_a_change_is_caught_and_placed(verify, export, change, flaw):
    change(export)
    assert_invalid(verify(export), flaw)


@pytest.mark.parametrize("field", ["id", "secret", "deal_seed", "deal", "events", "signature"])
def test_a_missing_or_mistyped_field_is_invalid(verify, export, field):
    for value in (None, 7, "text", [7], ["key", "value"], {"a": 7}):
        assert_invalid(verify(export | {field: value}), "line 1")
    del export[field]
    assert_invalid(verify(export), field)


def test_any_stacked_deck_of_any_game_is_caught(verify, exports):
    for export in exports.values():
        for label, deck in export.get("deal", {}).items():
            stacked = export | {"deal": export["deal"] | {label: deck[1:] + deck[:1]}}
            assert_invalid(verify(stacked), "`deal` is not what the deal seed shuffles")


def test_a_match_that_never_started_cannot_be_given_a_deal(verify, exports):
    assert_invalid(verify(exports["unstarted"] | {"deal_seed": OTHER}), "never started")


def test_the_bad_line_of_many_is_named(verify, exports, export):
    export["events"].pop(4)
    lines = map(json.dumps, [exports["villagers"], exports["keyflower"], export])
    assert_invalid(verify("\n".join(lines).encode()), "line 3: seq 5")


def test_a_forger_cannot_swap_the_secret(verify, export):
    assert_invalid(verify(forged(export | {"secret": OTHER})), "committed to")


def test_a_forger_cannot_drop_a_players_entropy(verify, exports):
    export = copy.deepcopy(exports["entropy"])
    for event in export["events"]:
        event["data"].pop("entropy", None)
    assert_invalid(verify(forged(export)), "`deal_seed`")


def test_only_the_key_or_a_receipt_catches_a_consistent_forgery(verify, export, key):
    receipt = export["events"][4]["hash"]
    export["events"][0]["at"] = "2001-01-01T00:00:00.000Z"
    forgery = forged(export)
    assert verify(forgery)[0] == 0
    assert_invalid(verify(forgery, "--key", key), "not by --key")
    assert_invalid(verify(forgery, "--head", receipt), "not the log you saw")


def test_a_forged_score_is_left_to_kharman_verify(verify, export):
    export["events"][-1]["data"]["scores"][0] += 1
    assert verify(forged(export), agreed=False)[0] == 0


def test_two_endings_of_one_match_are_caught(verify, export):
    other = copy.deepcopy(export)
    other["events"][-1]["at"] = "2999-01-01T00:00:00.000Z"
    assert verify([export, export])[0] == verify(forged(other))[0] == 0
    assert_invalid(verify([export, forged(other)]), "has two endings")


# The neutral point, also in a second spelling, and the points of order 2, 4 and 8.
SMALL_ORDER = [
    "01" + "00" * 31,
    "ee" + "ff" * 30 + "7f",
    "ec" + "ff" * 30 + "7f",
    "00" * 32,
    "26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05",
    "c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a",
]


@pytest.mark.parametrize("point", SMALL_ORDER)
def test_a_key_of_small_order_signs_nothing(verify, verifier, export, key, point):
    assert verifier.has_small_order(bytes.fromhex(point))
    assert not verifier.has_small_order(bytes.fromhex(key))
    export["signature"] = {"key": point, "value": "01" + "00" * 63}
    assert_invalid(verify(export), "the signature")


def test_a_receipt_binds_the_export_and_cannot_be_forged(verify, server, exports, export, tmp_path):
    receipt, file = server.call(f"/v1/matches/{export['id']}/receipt?at=5"), tmp_path / "receipt"
    file.write_text(json.dumps(receipt, indent=2), encoding="utf-16")
    assert verify(export, "--receipt", str(file))[0] == 0
    assert verify(exports["villagers"], "--receipt", str(file))[0] == 2
    export["events"][0]["at"] = "2001-01-01T00:00:00.000Z"
    assert_invalid(verify(forged(export), "--receipt", str(file)), "seq 5: it contradicts")
    file.write_text(json.dumps(receipt | {"head": export["events"][4]["hash"]}))
    assert_invalid(verify(forged(export), "--receipt", str(file)), "the signature")
