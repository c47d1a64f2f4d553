"""What `docs/clients.md` shows and `docs/errors.md` lists is so."""

import json
import os
import re
import subprocess

import pytest
from server import Server
from spec import ROOT, SCHEMAS

GUIDE = (ROOT / "docs/clients.md").read_text(encoding="utf-8")


def code(language: str) -> str:
    return "".join(re.findall(rf"(?ms)^```{language}\n(.*?)^```", GUIDE))


def test_the_table_of_errors_has_every_code_with_its_status() -> None:
    codes = SCHEMAS["Problem"]["properties"]["code"]["description"]
    declared = sorted(re.findall(r"(?m)^- (\d+) `(\w+)`", codes))
    assert declared
    table = (ROOT / "docs/errors.md").read_text(encoding="utf-8")
    assert sorted(re.findall(r"(?m)^\| (\d+) \| `(\w+)` \|", table)) == declared


def test_the_shell_commands_work_in_order(server: Server) -> None:
    command = ["bash", "-euo", "pipefail", "-c", code("sh")]
    env = os.environ | {"URL": server.url}
    printed = subprocess.check_output(command, env=env, text=True, timeout=240)

    fork, match = server.call("list_matches", None)["items"]
    assert match["status"] == "finished"
    assert printed.count(fork["id"]) == 3, "twice from the retry, and once from the pages"
    assert '"type":"orchard.took"' in printed
    assert printed.endswith(f"{fork['id']}\n{match['id']}\n")


# A proxy whose first answer is 502, and which then passes everything on.
PROXY = """
    const http = require("node:http");
    let isDown = true;
    const proxy = http.createServer(({ url: path, headers }, answer) => {
      if (isDown) return (isDown = false), answer.writeHead(502).end("Bad Gateway");
      const relay = (it) => it.pipe(answer.writeHead(it.statusCode, it.headers));
      http.get(server + path, { headers }, relay);
    });"""


@pytest.mark.parametrize("call", ["watch(url, id, show)", "follow(url, token, show)"])
def test_a_stream_is_followed_to_the_end_through_a_bad_gateway(server: Server, call: str) -> None:
    token = server.register("Shirin")
    terms = {"game": "orchard", "seats": [{"kind": "me"}, {"kind": "bot", "level": "easy"}]}
    match = server.call("create_match", token, terms)["id"]
    script = f"""{code("js")}{PROXY}
        const [server, id, token] = {json.dumps([server.url, match, token])};
        const show = (match) => console.log(match.status, match.seat ?? "spectator");
        proxy.listen(0, "127.0.0.1", () => {{
          const url = `http://127.0.0.1:${{proxy.address().port}}`;
          {call};
        }});"""
    viewer = "0" if "token" in call else "spectator"
    command = ["node", "--experimental-eventsource", "--no-warnings", "--eval", script]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as node:
        try:
            assert node.stdout
            assert node.stdout.readline() == f"playing {viewer}\n"
            server.call("resign_match", token, id=match)
            assert node.stdout.readline() == f"finished {viewer}\n"
        finally:
            node.kill()


def test_watching_a_match_that_is_gone_stops(server: Server) -> None:
    gone = "0" * 32
    script = f'{code("js")}watch("{server.url}", "{gone}", console.log, console.log);'
    command = ["node", "--experimental-eventsource", "--no-warnings", "--eval", script]
    assert subprocess.check_output(command, text=True, timeout=60) == f"match {gone}: 404\n"
