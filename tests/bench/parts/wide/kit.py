"""Times the Python kit's calls on the server that the environment describes."""

import importlib
import json
import os
import time
from collections.abc import Callable, Iterable
from itertools import islice

names = dict(os.environ)


def report(call: str, start: float, work: tuple[int, str] | None) -> None:
    print(json.dumps([call, work, 1000 * (time.perf_counter() - start)]))


def time_reading(call: str, things: str, read: Callable[[], Iterable[object]]) -> None:
    start = time.perf_counter()
    report(call, start, (sum(1 for _ in read()), things))


def main() -> None:
    start = time.perf_counter()
    kit = importlib.import_module("kharman")
    report("import", start, None)

    hero = kit.Kharman(names["url"], names["hero"])
    list_matches = importlib.import_module("kharman_client.api.matches.list_matches")

    def page(cursor: object) -> object:
        return list_matches.sync(client=hero.api, player=names["hero_id"], cursor=cursor)

    time_reading("events", "events", lambda: hero.events(names["done"]))
    time_reading("stream", "events", lambda: hero.stream(names["done"]))
    time_reading("exports", "events", lambda: (it for one in hero.exports() for it in one.events))
    time_reading("changes", "matches", lambda: islice(hero.changes(), int(names["rows"])))
    time_reading("paged", "matches", lambda: kit.paged(page))

    bot = kit.Bot(kit.Kharman(names["url"], names["rival"]), lambda match: match.legal_moves[0])
    start = time.perf_counter()
    report("Bot.play", start, (bot.play(names["hot_seat"]).seq, "events"))


if __name__ == "__main__":
    main()
