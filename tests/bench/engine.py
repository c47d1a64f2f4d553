"""How many moves a second `kharman engine` gives Python: a request for each, and in playouts.

The time is the CPU time of both processes together, so this needs Linux. The one argument is the
number of steps in each game.
"""

import json
import random
import sys
import time
from pathlib import Path
from subprocess import PIPE, Popen
from typing import Any

STEPS = int(sys.argv[1]) if sys.argv[1:] else 50_000
engine = Popen(["kharman", "engine"], stdin=PIPE, stdout=PIPE, text=True, bufsize=1)


def ask(**request: Any) -> Any:
    assert engine.stdin and engine.stdout
    engine.stdin.write(json.dumps(request) + "\n")
    return json.loads(engine.stdout.readline())


def cpu_seconds() -> float:
    nanoseconds = Path(f"/proc/{engine.pid}/schedstat").read_text().split()[0]
    return time.process_time() + int(nanoseconds) / 1e9


def step_rate(game: str) -> float:
    start, steps = cpu_seconds(), 0
    while steps < STEPS:
        now = ask(op="deal", game=game)
        while now["to_move"]:
            now = ask(op="apply", position=now["position"], move=random.choice(now["legal_moves"]))
            steps += 1
        ask(op="drop", position=now["position"])
    return steps / (cpu_seconds() - start)


def playout_rate(game: str) -> float:
    position, start = ask(op="deal", game=game)["position"], cpu_seconds()
    moves: int = ask(op="play_out", position=position, playouts=STEPS // 2, redeal=True)["moves"]
    return moves / (cpu_seconds() - start)


for game in ("orchard", "seasons_of_rice", "villagers", "keyflower"):
    print(f"{game:16}{step_rate(game):8,.0f} steps {playout_rate(game):12,.0f} moves in playouts")
