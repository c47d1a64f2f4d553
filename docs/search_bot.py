"""A bot for any game, which tries each move over many imagined deals in `kharman engine`.

kharman simulate --game orchard --bots "exec:python3 search_bot.py,medium"
python3 search_bot.py --server http://127.0.0.1:8080 --game orchard
"""

import argparse
import json
import sys
from subprocess import PIPE, Popen
from typing import Any
from urllib.request import Request, urlopen

parser = argparse.ArgumentParser(description="Plays on standard input, or one match on a server.")
parser.add_argument("--server", metavar="URL")
parser.add_argument("--game", default="orchard")
parser.add_argument("--playouts", type=int, default=100, help="for each legal move")
args = parser.parse_args()
engine = Popen(["kharman", "engine"], stdin=PIPE, stdout=PIPE, text=True, bufsize=1)


def ask(op: str, **fields: Any) -> Any:
    assert engine.stdin and engine.stdout
    engine.stdin.write(json.dumps({"op": op, **fields}) + "\n")
    answer = json.loads(engine.stdout.readline())
    return sys.exit(answer["error"]) if "error" in answer else answer


def choose(match: Any) -> Any:
    seat, position = match["seat"], ask("imagine", match=match)["position"]
    # With one `sample`, all moves meet the same deals, so luck cancels out.
    plan = {"level": "medium", "playouts": args.playouts, "redeal": True, "sample": match["seq"]}

    def lead(move: Any) -> Any:
        scores = ask("play_out", position=position, seat=seat, move=move, **plan)["mean_scores"]
        return scores.pop(seat) - max(scores)

    moves = match["legal_moves"]
    best = max(moves, key=lead) if len(moves) > 1 else moves[0]
    ask("drop", position=position)
    return best


def call(path: str, body: Any = None, token: str = "") -> Any:
    headers = {"Content-Type": "application/json"}
    headers |= {"Authorization": f"Bearer {token}"} if token else {}
    data = None if body is None else json.dumps(body).encode()
    with urlopen(Request(f"{args.server}/v1/{path}", data, headers), timeout=60) as answer:
        return json.load(answer)


if args.server:
    token = call("players", {"name": "Searcher"})["token"]
    seats = [{"kind": "me"}, {"kind": "bot", "level": "medium"}]
    match = call("matches", {"game": args.game, "seats": seats}, token)
    while match["status"] == "playing":
        if match["legal_moves"]:
            match = call(f"matches/{match['id']}/moves", {"move": choose(match)}, token)
        else:
            match = call(f"matches/{match['id']}?after={match['seq']}&wait=30", None, token)
    print(json.dumps(match.get("result")))
else:
    for line in sys.stdin:
        print(json.dumps(choose(json.loads(line))), flush=True)
