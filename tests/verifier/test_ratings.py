"""The server's ratings against the `openskill` package."""

import json
import random
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import OPEN
from openskill.models import BradleyTerryFull


def play(server, tokens):
    """The first player wins, and the others resign and so share the last rank."""
    terms = {"game": "orchard", "seats": [{"kind": "me"}] + [OPEN] * len(tokens[1:]), "rated": True}
    match = server.call("/v1/matches", terms, tokens[0])["id"]
    for verb in ("join", "resign"):
        for token in tokens[1:]:
            server.command(match, verb, token)


def test_a_thousand_matches_give_the_ratings_of_openskill(own_server):
    dice = random.Random(33)
    tokens = [own_server.call("/v1/players", {"name": "Ada"})["token"] for _ in range(12)]
    tables = [dice.sample(tokens, dice.choice([2] * 8 + [3, 4])) for _ in range(1000)]
    # Earlier players mostly win, so that their skills come apart.
    tables = [sorted(it, key=tokens.index) if dice.random() < 0.7 else it for it in tables]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda table: play(own_server, table), tables))

    model = BradleyTerryFull()
    ratings, history = defaultdict(model.rating), defaultdict(list)
    exports = [json.loads(line) for line in own_server.fetch("/v1/exports").splitlines()]
    for export in exports:
        events = [event["data"] for event in export["events"]]
        joined = {it["seat"]: it["player"] for it in events if it["type"] == "player_joined"}
        players = [events[0]["creator"], *(joined[seat] for seat in sorted(joined))]
        after = model.rate([[ratings[it]] for it in players], ranks=events[-1]["ranks"])
        for player, [rating] in zip(players, after, strict=True):
            ratings[player] = rating
            history[player] += [rating.mu, rating.sigma, rating.ordinal()]

    board = own_server.call("/v1/leaderboards/orchard")
    assert (len(exports), board["method"]) == (1000, "weng_lin_tau")
    best_first = sorted(ratings, key=lambda it: -ratings[it].ordinal())
    assert [it["player"] for it in board["items"]] == best_first
    for player, expected in history.items():
        points = own_server.call(f"/v1/players/{player}/ratings/orchard?limit=1000")["items"]
        found = [it[field] for it in reversed(points) for field in ("mu", "sigma", "rating")]
        assert found == pytest.approx(expected, abs=1e-9)
