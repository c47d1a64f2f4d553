"""`kharman decisions` in the tools that it is for, and the manual's query on it."""

import json
import re
import subprocess
from collections import defaultdict

import duckdb
import pandas as pd
import pytest
from conftest import BOT, KHARMAN, ROOT


@pytest.fixture(scope="module")
def table(own_server, exports, tmp_path_factory):
    matches = [own_server.create("orchard", [BOT, BOT]) for _ in range(12)]
    lines = [*map(own_server.export, matches), *exports.values()]
    file = tmp_path_factory.mktemp("decisions") / "decisions.ndjson"
    with file.open("wb") as rows:
        bulk = "\n".join(map(json.dumps, lines)).encode()
        subprocess.run([KHARMAN, "decisions", "-"], input=bulk, stdout=rows, check=True)
    return file


def read(table):
    return [json.loads(line) for line in table.read_text(encoding="utf-8").splitlines()]


def test_pandas_loses_nothing(table):
    loaded = pd.read_json(table, lines=True, precise_float=True)
    assert loaded.to_dict("records") == read(table)


def test_duckdb_loses_nothing_that_first_shows_after_its_sample(table, tmp_path):
    rows = read(table)
    late = [*rows[1:], rows[0] | {"kind": "player", "player": "ab" * 16, "level": ""}]
    file = tmp_path / "long.ndjson"
    file.write_text("\n".join(map(json.dumps, [rows[0]] * 25_000 + late)))
    as_text = """strftime("at"::TIMESTAMP, '%Y-%m-%dT%H:%M:%S.%gZ')"""
    loaded = duckdb.sql(f"""SELECT * REPLACE ({as_text} AS "at") FROM '{file}' OFFSET 25000""")
    assert [dict(zip(loaded.columns, row, strict=True)) for row in loaded.fetchall()] == late


def test_the_manual_says_which_first_move_wins_most(table, monkeypatch):
    manual = (ROOT / "docs/analytics.md").read_text(encoding="utf-8")
    [query] = [it for it in re.findall(r"(?s)```sql\n(.*?)```", manual) if "decisions" in it]
    wins = defaultdict(list)
    for row in read(table):
        is_first = (row["game"], row["players"], row["seat"], row["number"]) == ("orchard", 2, 0, 1)
        if is_first and not row["seeded"] and row["reason"] == "completed":
            wins[row["move"]].append(row["win"])

    monkeypatch.chdir(table.parent)
    answer = duckdb.sql(query).fetchall()
    assert sum(map(len, wins.values())) == 13
    assert {move: count for move, count, _ in answer} == {m: len(it) for m, it in wins.items()}
    for move, count, share in answer:
        assert share == pytest.approx(sum(wins[move]) / count, abs=0.001)
    assert answer[0][2] == max(share for _, _, share in answer)
