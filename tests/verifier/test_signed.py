"""An operator who chains and signs a log anew still cannot change what a seat has signed."""

import copy
import json
import os
import subprocess

import pytest
import rfc8785
from conftest import BOT, KHARMAN, OPEN, ROOT
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from test_tampered import assert_invalid, forged

ANN, BO = Ed25519PrivateKey.generate(), Ed25519PrivateKey.generate()
ME = {"kind": "me"}


def public(key):
    return key.public_key().public_bytes_raw().hex()


def sign(key, seen, moves=None):
    content = {"head": seen["head"], "id": seen["id"], "seat": seen["seat"]}
    if moves is None:
        return key.sign(b"kharman-resign-v1" + rfc8785.dumps(content)).hex()
    return key.sign(b"kharman-move-v1" + rfc8785.dumps(content | {"moves": moves})).hex()


def resign(server, match, token, key):
    seen = server.call(f"/v1/matches/{match}", token=token)
    server.command(match, "resign", token, expected_seq=seen["seq"], signature=sign(key, seen))


def play(server):
    """Ann and Bo take three turns each, of two moves in one request, and then Bo resigns."""
    match = server.create("orchard", [ME, OPEN], seed="07" * 32, signing_key=public(ANN))
    server.command(match, "join", server.bo, signing_key=public(BO))
    for token, key in [(server.ann, ANN), (server.bo, BO)] * 3:
        seen = server.call(f"/v1/matches/{match}", token=token)
        moves = [seen["legal_moves"][0], {"type": "orchard.end_turn"}]
        signatures = [sign(key, seen, moves[:1]), sign(key, seen, moves)]
        turn = {"moves": moves, "expected_seq": seen["seq"], "signatures": signatures}
        assert server.command(match, "turns", token, **turn)["played"] == 2
    resign(server, match, server.bo, BO)
    return server.export(match)


@pytest.fixture(scope="module")
def twins(server):
    """Two matches with one deal and the same moves. Events 4 to 15 are the moves."""
    return play(server), play(server)


@pytest.fixture
def signed(twins):
    return copy.deepcopy(twins[0])


def assert_both_name(verify, export, seq):
    forgery = forged(export)
    assert_invalid(verify(forgery), f"seq {seq}: ")
    text = json.dumps(forgery)
    theirs = subprocess.run([KHARMAN, "verify", "-"], input=text, capture_output=True, text=True)
    assert f"seq {seq}: " in theirs.stdout


def test_both_verifiers_say_which_seats_signed_and_can_demand_a_key(verify, signed, exports):
    status, said = verify(signed, "--seat-key", f"1={public(BO)}")
    assert status == 0
    assert f"seat 0 of match {signed['id']} signed 6 of its 6 moves with {public(ANN)}" in said
    assert_invalid(verify(signed, "--seat-key", f"1={public(ANN)}"), "seat 1")
    assert_invalid(verify(exports["orchard"], "--seat-key", f"0={public(ANN)}"), "seat 0")


def swap(events, one, other):
    events[one]["data"], events[other]["data"] = events[other]["data"], events[one]["data"]


def take_another_colour(events):
    move = events[7]["data"]["move"]
    move["color"] = "red" if move["color"] != "red" else "blue"


def drop_a_round(events):
    del events[7:11]


def double_a_round(events):
    events[7:7] = copy.deepcopy(events[3:7])
    for event in events[7:11]:
        event["at"] = events[6]["at"]


def resign_for_the_other_seat(events):
    events[15]["data"]["seat"] = 0
    events[16]["data"]["ranks"].reverse()


@pytest.mark.parametrize(
    ("change", "seq"),
    [
        (take_another_colour, 8),
        (lambda it: it[7]["data"].pop("signed"), 8),
        (lambda it: it[7]["data"]["signed"].update(seen=6), 8),
        (lambda it: it[7]["data"]["signed"].update(seen=0), 8),
        (lambda it: it[7]["data"]["signed"].update(seen=99), 8),
        (lambda it: it[8]["data"]["signed"].update(index=0), 9),
        (lambda it: it.pop(7), 8),
        (drop_a_round, 8),
        (lambda it: it.insert(8, copy.deepcopy(it[7])), 9),
        (lambda it: it.insert(9, copy.deepcopy(it[8])), 10),
        (double_a_round, 8),
        (lambda it: swap(it, 7, 8), 8),
        (lambda it: swap(it, 3, 7), 4),
        (lambda it: it[0].update(at="2001-01-01T00:00:00.000Z"), 4),
        (lambda it: it[15]["data"].pop("signed"), 16),
        (resign_for_the_other_seat, 16),
    ],
)
def test_a_move_cannot_be_forged_dropped_doubled_or_reordered(verify, signed, change, seq):
    change(signed["events"])
    assert_both_name(verify, signed, seq)


def test_a_signed_move_cannot_be_transplanted_from_a_match_that_went_alike(verify, signed, twins):
    other = twins[1]["events"][3]["data"]
    assert other["move"] == signed["events"][3]["data"]["move"]
    signed["events"][3]["data"] = other
    assert_both_name(verify, signed, 4)


def test_only_a_receipt_shows_that_the_end_is_whole(verify, server, signed, tmp_path):
    receipt = tmp_path / "receipt"
    receipt.write_text(json.dumps(server.call(f"/v1/matches/{signed['id']}/receipt?at=15")))
    del signed["events"][14:-1]
    signed["events"][-1]["data"] = {"type": "match_aborted", "reason": "operator"}
    assert verify(forged(signed))[0] == 0
    assert_invalid(verify(forged(signed), "--receipt", str(receipt)), "seq 15: ")


def test_a_key_that_is_stripped_with_its_signatures_is_missed_on_demand(verify, signed):
    for event in signed["events"]:
        event["data"].pop("signed", None)
        event["data"].pop("signing_key", None)
    assert verify(forged(signed))[0] == 0
    assert_invalid(verify(forged(signed), "--seat-key", f"0={public(ANN)}"), "seat 0")


def test_inherited_moves_and_those_of_a_bot_after_a_forfeit_are_not_signed(verify, server):
    parent = server.create("orchard", [BOT] * 3)
    server.export(parent)
    terms = {"at": 9, "seats": [ME, BOT, BOT], "signing_key": public(ANN)}
    fork = server.command(parent, "forks", server.ann, **terms)["id"]
    resign(server, fork, server.ann, ANN)
    export = server.export(fork)
    own = [it["data"] for it in export["events"] if it["data"].get("seat") == 0]
    assert [it["type"] for it in own if "signed" in it] == ["seat_forfeited"]
    assert own[0]["type"] == own[-1]["type"] == "move_played"
    assert verify(export, "--seat-key", f"0={public(ANN)}")[0] == 0


def test_a_key_whose_moves_are_all_called_inherited_has_signed_nothing(verify, exports):
    export = copy.deepcopy(exports["seeded"])
    terms = export["events"][0]["data"]
    terms["seats"][0] = {"kind": "player", "player": terms["creator"]}
    terms["fork"] = {"id": "00" * 16, "at": 9, "hash": "00" * 32}
    terms["fork"]["moves"], terms["signing_key"] = len(export["events"]) - 3, public(ANN)
    assert "signed 0 of its" in verify(forged(export))[1]
    assert_invalid(verify(forged(export), "--seat-key", f"0={public(ANN)}"), "signed nothing")


def test_an_export_cannot_claim_another_version(verify, export):
    assert export["version"] == export["events"][0]["data"]["version"] == 2
    assert_invalid(verify(export | {"version": 1}), "`version`")


def test_the_manual_settles_both_disputes(server, tmp_path):
    page = (ROOT / "docs/disputes.md").read_text()
    script = "".join(block.split("```")[0] for block in page.split("```sh\n")[1:])
    path = f"{os.path.dirname(KHARMAN)}:{os.environ['PATH']}"
    settings = os.environ | {"URL": server.url, "PATH": path, "no_proxy": "*"}
    run = subprocess.run(
        ["bash", "-euc", script], cwd=tmp_path, env=settings, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stdout + run.stderr
    for shown in page.split("```text\n")[1:]:
        for line in shown.split("```")[0].splitlines():
            assert all(part in run.stdout for part in line.split("…")), line
