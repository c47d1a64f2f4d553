"""Go's `sumdb/note` and `sumdb/tlog`, which we did not write, accept the ledger."""

import copy
import json
import os
import subprocess
from pathlib import Path

import pytest

SIZE = 17
# Where Debian's golang-golang-x-mod-dev puts its source.
GO = {"GO111MODULE": "off", "GOPATH": "/usr/share/gocode", "CGO_ENABLED": "0", "GOFLAGS": ""}


@pytest.fixture(scope="module")
def check(tmp_path_factory):
    program, source = tmp_path_factory.mktemp("go") / "check", Path(__file__).parent / "ledger"
    assert subprocess.check_output(["gofmt", "-d", source]) == b""
    for command in (["go", "vet"], ["go", "build", "-o", program]):
        subprocess.run(command, cwd=source, env=os.environ | GO, check=True)

    def run(claims):
        done = subprocess.run([program], input=json.dumps(claims), capture_output=True, text=True)
        return done.returncode, done.stdout

    return run


@pytest.fixture(scope="module")
def claims(own_server):
    """The checkpoint of every size, and every proof under each."""
    server, leaves = own_server, []
    checkpoints = [server.fetch("/v1/ledger/checkpoint").decode()]
    for _ in range(SIZE):
        match = server.create("orchard", [{"kind": "me"}, {"kind": "bot", "level": "easy"}])
        leaves.append((match, server.command(match, "resign", server.ann)["head"]))
        checkpoints.append(server.fetch("/v1/ledger/checkpoint").decode())
    inclusions, consistencies = [], []
    for size in range(1, SIZE + 1):
        for index, (match, head) in enumerate(leaves[:size]):
            proof = server.call(f"/v1/ledger/inclusion?match={match}&size={size}")
            assert (proof["index"], proof["size"]) == (index, size)
            inclusions.append(proof | {"leaf": f"{match}\n{head}"})
            proof = server.call(f"/v1/ledger/consistency?from={index + 1}&to={size}")
            consistencies.append(proof | {"from": index + 1, "to": size})
    return {
        "key": server.call("/v1/keys")["items"][0]["key"],
        "checkpoints": checkpoints,
        "inclusions": inclusions,
        "consistencies": consistencies,
    }


def test_every_checkpoint_and_proof_is_accepted(check, claims):
    assert check(claims) == (0, f"{SIZE + 1} checkpoints, {SIZE * (SIZE + 1)} proofs\n")


@pytest.mark.parametrize(
    ("spoil", "what"),
    [
        (lambda it: it["checkpoints"].append(it["checkpoints"][3].replace("\n3", "\n4")), "check"),
        (lambda it: it["inclusions"][-1].update(leaf=it["inclusions"][0]["leaf"]), "inclusion"),
        (lambda it: it["consistencies"][-3]["hashes"].reverse(), "consistency"),
    ],
)
def test_the_checker_can_say_no(check, claims, spoil, what):
    spoil(spoiled := copy.deepcopy(claims))
    status, said = check(spoiled)
    assert (status, said.startswith(what)) == (1, True), said
