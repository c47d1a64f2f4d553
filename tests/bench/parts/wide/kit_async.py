"""Prints how many moves a second one `AsyncBot` makes in 200 matches against `easy` bots."""

import asyncio
import importlib
import sys
import time
from typing import Any

kit = importlib.import_module("kharman")
create_match = importlib.import_module("kharman_client.api.matches.create_match")
get_me = importlib.import_module("kharman_client.api.players.get_me")


async def main(url: str) -> None:
    guest = await kit.AsyncKharman.register(url, "Guest")
    invited = {"kind": "invited", "player": (await get_me.asyncio(client=guest.api)).id}
    seats = [invited, {"kind": "bot", "level": "easy"}]
    terms = kit.models.CreateMatchRequest.from_dict({"game": "orchard", "seats": seats})
    # A host may have only 100 matches with bots.
    hosts = [await kit.AsyncKharman.register(url, "Host") for _ in range(2)] * 100
    matches = [await create_match.asyncio(client=host.api, body=terms) for host in hosts]
    moves = 0

    def choose(match: Any) -> Any:
        nonlocal moves
        moves += 1
        return match.legal_moves[0]

    bot, start = kit.AsyncBot(guest, choose), time.perf_counter()
    await asyncio.gather(*(bot.play(match.id) for match in matches))
    print(moves / (time.perf_counter() - start))


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
