"""Does what `driver.py` does, under asyncio."""

import asyncio
import json
import signal
import sys
from collections import Counter

from driver import choose, say
from kharman import AsyncBot, AsyncKharman, Match, Move, Refusal, async_paged
from kharman_client.api.matches import list_matches


async def when_told(match: Match) -> Move:
    say("thinking")
    await asyncio.to_thread(sys.stdin.read)
    return choose(match)


async def crowd(server: AsyncKharman, matches: list[str]) -> None:
    """Makes no second move in any match until it is to make one in all."""
    decisions, counts, barrier = set[str](), Counter[str](), asyncio.Barrier(len(matches))

    async def in_step(match: Match) -> Move:
        decisions.add(match.head)
        counts[match.id] += 1
        if counts[match.id] == 2 and await barrier.wait() == 0:
            say("it has moved in all of them")
        return choose(match)

    ended = await asyncio.gather(*map(AsyncBot(server, in_step).play, matches))
    say(len(decisions), *(it.result and it.result.reason for it in ended))


async def drive(command: str, url: str, token: str, settings: str, argument: str) -> None:
    async with AsyncKharman(url, token, **json.loads(settings)) as server:
        bot = AsyncBot(server, choose)
        match command:
            case "play":
                say((await bot.play(argument)).status)
            case "dither":
                say((await AsyncBot(server, when_told).play(argument)).status)
            case "crowd":
                await crowd(server, argument.split())
            case "seek":
                say((await bot.seek(argument)).id)
            case "accept":
                ends = bot.accept(lambda it: it.status == "open" and it.game != argument)
                for _ in range(2):
                    ended = await anext(ends)
                    say(ended.id, ended.status)
            case "compete":
                say((await bot.compete(argument)).status)
            case "changes":
                async for changed in server.changes(argument):
                    say(changed.id, changed.status)
            case "stream":
                match_id, _, after = argument.partition("@")
                async for item in server.stream(match_id, after=int(after or 0)):
                    say(item.status if isinstance(item, Match) else item.seq)
            case "events":
                say(*[event.seq async for event in server.events(argument)])
            case "matches":
                api = server.api
                pages = async_paged(lambda at: list_matches.asyncio(client=api, limit=2, cursor=at))
                say(*[match.id async for match in pages])
            case "exports":
                say(*[export.id async for export in server.exports(limit=2)])
            case "copy":
                say(*[export.to_dict() async for export in server.exports()])


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        asyncio.run(drive(*sys.argv[1:]))
    except Refusal as refusal:
        say(refusal.problem.status, refusal.problem.code)
        print(refusal, file=sys.stderr)
