"""The manual's way from a server to a chart, run as it is written."""

import os
import re
import runpy
import subprocess
from datetime import timedelta
from pathlib import Path

import duckdb
import pytest
from conftest import BOT, KHARMAN, ROOT

MANUAL = (ROOT / "docs/analytics.md").read_text(encoding="utf-8")
MEDIUM = {"kind": "bot", "level": "medium"}


def first_block(language):
    return re.search(rf"(?s)```{language}\n(.*?)```", MANUAL)[1]


def play_alone(server):
    """Plays both seats of a short match, and returns the number of moves."""
    match = server.create("orchard", [{"kind": "me"}] * 2, options={"target_score": 1})
    seen, moves = server.call(f"/v1/matches/{match}", None, server.ann), 0
    while seen["status"] == "playing":
        body = {"seat": seen["seat"], "move": seen["legal_moves"][0]}
        server.command(match, "moves", server.ann, **body)
        seen, moves = server.call(f"/v1/matches/{match}", None, server.ann), moves + 1
    return moves


def test_the_manuals_answers_agree_with_the_servers(own_server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("URL", own_server.url)
    monkeypatch.setenv("PATH", str(Path(KHARMAN).parent), prepend=os.pathsep)
    monkeypatch.setenv("MPLBACKEND", "agg")
    moves = play_alone(own_server)
    own_server.export(own_server.create("orchard", [BOT] * 2, seed="07" * 32, visibility="public"))
    for players in [2, 4]:
        for _ in range(2):
            own_server.export(own_server.create("keyflower", [MEDIUM] * players))
        subprocess.run(["sh", "-ec", first_block("sh")], check=True)
    assert len(Path("matches.ndjson").read_text(encoding="utf-8").splitlines()) == 6
    Path("study.py").write_text(first_block("python"))
    study = runpy.run_path("study.py")

    weeks = study["weeks"].fetchall()
    assert sum(row[4] for row in weeks) == 5
    for game, _, players, week, matches, _, first_seat_wins in weeks:
        query = f"players={players}&since={week}&until={week + timedelta(days=6)}"
        stats = own_server.call(f"/v1/stats/{game}?{query}")
        assert matches == stats["matches"]
        # The manual rounds to three places, which shows when three seats share a win.
        assert first_seat_wins == round(stats["seats"][0]["win_share"], 3)

    thinking = study["thinking"].fetchall()
    assert sum(count for _, count, _, _ in thinking) == moves
    assert all(0 <= median <= slow for _, _, median, slow in thinking)

    cards = own_server.call("/v1/stats/keyflower")["cards"]
    built = {it["card"]: it["when_played"] for it in cards if it["kind"] == "building"}
    assert {card: figures for card, *figures in study["cards"].fetchall()} == {
        card: pytest.approx([it["owners"], it["win_share"], it["chance"]])
        for card, it in built.items()
        if it["owners"]
    }
    assert len(study["axes"].patches) == len(study["cards"]) > 0
    assert Path("cards.png").read_bytes().startswith(b"\x89PNG")

    seats = duckdb.sql(first_block("sql")).fetchall()
    assert len(seats) == 2 + 2 + 4
    for game, _, players, seat, matches, win_share, _ in seats:
        served = own_server.call(f"/v1/stats/{game}?players={players}")["seats"][seat]
        assert [matches, win_share] == pytest.approx(
            [served["matches"], served["win_share"]], abs=0.001
        )
