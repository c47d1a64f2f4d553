"""The installed kits are whole, sign their moves, and serve an app."""

import json
import os
import re
import subprocess
import sys
import tomllib
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zipfile import ZipFile

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from installed import BOT, ME, Kit, create
from server import BINARY, OPERATOR, Server
from spec import OPENAPI
from standardwebhooks import Webhook

KEY = Ed25519PrivateKey.from_private_bytes(bytes(range(32)))
PEM = KEY.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()).decode()
PUBLIC = KEY.public_key().public_bytes_raw().hex()
both_languages = pytest.mark.parametrize("kit", ["python", "typescript"], indirect=True)


def test_the_python_kit_builds_from_a_git_url_with_the_pinned_generator(
    home: Path, tmp_path: Path
) -> None:
    kit = tomllib.loads((OPENAPI / "kits/python/pyproject.toml").read_text(encoding="utf-8"))
    pins = [OPENAPI / "requirements.txt", Path(__file__).with_name("requirements.txt")]
    assert set(kit["build-system"]["requires"]) <= {*"\n".join(map(Path.read_text, pins)).split()}

    git = ["git", "-C", str(home / "checkout"), "-c", "user.name=A", "-c", "user.email=a@b.test"]
    for step in (["init"], ["add", "openapi", "LICENSE-*"], ["commit", "--message", "Kits"]):
        subprocess.run([*git, *step], check=True)
    # The README's command has shown that those requirements install, and they are here already.
    url = f"git+{(home / 'checkout').as_uri()}#subdirectory=openapi/kits/python"
    command = [sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-build-isolation", url]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(command, cwd=tmp_path, env=os.environ | {"PATH": path}, check=True)

    [wheel], [installed] = tmp_path.glob("*.whl"), home.glob("venv/lib/*/site-packages")
    with ZipFile(wheel) as files:
        names = [it for it in files.namelist() if not it.endswith("RECORD")]
        assert [it for it in names if files.read(it) != (installed / it).read_bytes()] == []
    assert {"kharman/py.typed", "kharman_client/py.typed"} <= set(names)
    assert sum("LICENSE-" in it for it in names) == 2
    assert len(list(home.glob("node_modules/kharman/LICENSE-*"))) == 2


def check_signed(server: Server, match: str) -> None:
    export = server.send("export_match", None, id=match).text
    command = [BINARY, "verify", "-", "--seat-key"]
    [seat] = [it for it in server.call("get_match", None, id=match)["seats"] if "player" in it]
    said = subprocess.check_output([*command, f"{seat['seat']}={PUBLIC}"], input=export, text=True)
    assert re.search(rf"signed (\d+) of its \1 moves with {PUBLIC}", said)


def test_with_a_key_it_joins_and_signs_each_move(kit: Kit, server: Server) -> None:
    guest = server.call("create_player", None, {"name": "Ann"})
    invited = {"kind": "invited", "player": guest["id"]}
    match = create(server, server.register("Omid"), BOT, invited, game="villagers")
    assert kit.run("play", server.url, guest["token"], match, signing_key=PEM) == [["finished"]]
    check_signed(server, match)


@both_languages
def test_with_a_key_the_generated_operations_are_signed_too(kit: Kit, server: Server) -> None:
    # With a low target, the bot could end the rematch before the kit had signed anything.
    terms = {"game": "orchard", "seats": [ME, BOT], "seed": "0" * 64}
    # Two moves in a row, from a match with the same deal.
    token = server.register("Ann")
    twin = server.call("create_match", token, terms)
    moved = server.call("play_move", token, {"move": twin["legal_moves"][0]}, id=twin["id"])
    turn = {"moves": [twin["legal_moves"][0], moved["legal_moves"][0]]}
    [[key, played, *matches]] = kit.run(
        "duel", server.url, token, json.dumps([terms, turn]), signing_key=PEM
    )
    assert (key, played, len(set(matches))) == (PUBLIC, 2, 2)
    for match in matches:
        check_signed(server, match)


@both_languages
def test_a_key_does_not_stop_it_in_a_seat_that_has_none(kit: Kit, server: Server) -> None:
    token = server.register("Ann")
    match = create(server, token, ME, BOT, options={"target_score": 1})
    assert kit.run("play", server.url, token, match, signing_key=PEM) == [["finished"]]


@both_languages
def test_what_is_not_a_key_is_refused(kit: Kit, server: Server) -> None:
    settings = json.dumps({"signing_key": PUBLIC})
    command = [*kit.driver, "seek", server.url, server.register("Ann"), settings, "orchard"]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
    assert ended.returncode != 0 and "an Ed25519 private key in PEM" in ended.stderr
    assert server.call("list_seeks", None)["items"] == []


def test_it_acts_for_a_user_of_an_app(kit: Kit, server: Server) -> None:
    app = server.call("create_app", OPERATOR, {"name": "Chat"})["token"]
    player = server.call("put_user", app, {"name": "Sara"}, user="u42")["id"]
    invited = {"kind": "invited", "player": player}
    match = create(server, server.register("Omid"), invited, BOT, options={"target_score": 1})
    assert kit.run("play", server.url, app, match, user="u42") == [["finished"]]
    assert kit.run("play", server.url, app, match, user="u43")[0][0] == 401


@both_languages
def test_it_reads_a_webhook_only_if_that_is_genuine_and_fresh(kit: Kit, server: Server) -> None:
    secret = "whsec_" + "A" * 43 + "="
    cursor = server.call("list_activity", None)["cursor"]
    match = create(server, server.register("Omid"), ME, {"kind": "open"})
    [item] = server.call("list_activity", None, cursor=cursor, wait=30)["items"]
    body = json.dumps(item)

    def read(sent: str, age: int = 0) -> object:
        at = datetime.now(UTC) - timedelta(minutes=age)
        headers = {
            "Webhook-Id": item["id"],
            "Webhook-Timestamp": str(int(at.timestamp())),
            "Webhook-Signature": Webhook(secret).sign(item["id"], at, body),
        }
        return kit.run("webhook", server.url, secret, json.dumps([headers, sent]))

    assert read(body) == [["match.created", match]]
    assert read(body.replace("created", "aborted")) == read(body, age=60) == [["forged"]]
