"""What the server exports is valid, however it was saved; what is no export is unreadable."""

import gzip
import json
import re
import subprocess
import sys
from datetime import datetime, timedelta, timezone

import pytest


def test_the_shuffle_gives_the_published_order(verifier):
    assert verifier.shuffle(bytes(32), "test", list("0123456789")) == list("3841967520")


def test_every_game_and_every_kind_of_deal_is_valid(verify, exports, key):
    assert {"orchard", "seasons_of_rice", "villagers", "keyflower.v2"} <= exports.keys()
    for name, export in exports.items():
        receipt = export["events"][1]["hash"]
        verdict = verify(export, "--key", key.upper(), "--head", receipt)
        assert verdict == (0, f"valid: 1 match; signed by {key}\n"), name


def test_the_bulk_export_is_valid_on_standard_input(verifier, server, exports):
    finished = sum(it["events"][-1]["data"]["type"] == "match_finished" for it in exports.values())
    command = [sys.executable, verifier.__file__, "-"]
    lines = server.fetch("/v1/exports")
    said = subprocess.check_output(command, input=lines).decode()
    assert said == f"valid: {finished} matches; the signer was not checked (give --key)\n"


def edited(export):
    return f"\n{json.dumps(export, indent=2, sort_keys=True)}\n\n".replace("\n", "\r\n")


VARIANTS = {
    "edited": lambda it: edited(it).encode(),
    "utf-8 with a mark": lambda it: edited(it).encode("utf-8-sig"),
    "utf-16-le": lambda it: f"\ufeff{edited(it)}".encode("utf-16-le"),
    "utf-16-be": lambda it: f"\ufeff{edited(it)}".encode("utf-16-be"),
    "gzip": lambda it: gzip.compress(json.dumps(it).encode()),
    "3.0": lambda it: json.dumps(json.loads(json.dumps(it), parse_int=float)).encode(),
    "3e0": lambda it: re.sub(r'(": -?\d+)', r"\1e0", json.dumps(it)).encode(),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_both_verifiers_accept_every_export_however_it_was_saved(verify, exports, variant):
    for name, export in exports.items():
        status, said = verify(VARIANTS[variant](export))
        assert status == 0, (name, said)


@pytest.mark.parametrize(
    "respell",
    [
        lambda at: at.astimezone(timezone(timedelta(hours=3, minutes=30))).isoformat(),
        lambda at: at.strftime("%Y-%m-%d %H:%M:%S.%f+00"),
        lambda at: at.astimezone(timezone(-timedelta(hours=8))).strftime("%Y-%m-%dT%H:%M:%S.%f0%z"),
        lambda at: at.strftime("%Y-%m-%dt%H:%M:%S.%f000000z"),
    ],
)
def test_the_same_instants_may_be_spelled_by_another_tool(verify, export, respell):
    for event in export["events"]:
        event["at"] = respell(datetime.fromisoformat(event["at"]))
    assert verify(export)[0] == 0


def test_a_list_a_gzip_file_and_several_files_are_read_whole(verify, exports, tmp_path):
    listed = json.dumps([exports["villagers"], exports["keyflower"]], indent=1).encode("utf-16")
    other = tmp_path / "other.json.gz"
    other.write_bytes(gzip.compress(listed))
    status, said = verify(exports["orchard"], str(other))
    assert (status, said.startswith("valid: 3 matches")) == (0, True), said
    status, said = verify(gzip.compress(listed)[:-20])
    assert (status, "cut short" in said) == (2, True), said


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: "", "empty"),
        (lambda text: text[:-100], "cut short"),
        (lambda text: '{"name": "Ann"}', "not a match export"),
        (lambda text: f"[{text},", "cut short"),
        (lambda text: f"[{text}, 7]", "line 1 (item 2): not a match export"),
        (lambda text: "[]", "empty"),
        (lambda text: text.replace('Z"', '"'), "no time zone"),
        (lambda text: text.replace('"seq": 3,', '"seq": NaN,'), "NaN"),
        (lambda text: '{"a":' * 100_000, "not JSON"),
        (lambda text: text.replace('"version": 2', '"version": 3'), "format version 3"),
        (lambda text: text.replace('"seq": 3,', '"seq": 3, "seq": 3,'), "duplicate key 'seq'"),
    ],
)
def test_what_is_no_export_is_unreadable(verify, export, spoil, cause):
    status, said = verify(spoil(json.dumps(export)).encode())
    assert (status, cause in said) == (2, True), said
