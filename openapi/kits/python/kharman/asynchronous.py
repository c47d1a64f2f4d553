"""The kit under asyncio."""

from collections.abc import AsyncGenerator
from typing import Self, Unpack

from kharman_client.models import Event, Export, Language, Match, SeekRequest, Tournament

from . import reading
from .feed import Feed
from .reading import ExportFilter, async_paged
from .runner import AsyncChoose, Runner, Wanted
from .server import Server, new_token
from .session import LONG_POLL

__all__ = ["AsyncBot", "AsyncChanges", "AsyncKharman", "async_paged"]


class AsyncKharman(Server):
    """A server as one player, or a spectator, sees it. Give `api` to any generated operation."""

    @classmethod
    async def register(
        cls, url: str, name: str, *, signing_key: str | None = None, patience: float = 300
    ) -> Self:
        """Makes a new player. Keep its `token` to be that player again."""
        async with cls(url, signing_key=signing_key, patience=patience) as stranger:
            token = await new_token(stranger._asyncio, name)
        return cls(url, token, signing_key=signing_key, patience=patience)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._blocking.link.close()
        await self._asyncio.link.close()

    def changes(self, cursor: str | None = None) -> "AsyncChanges":
        return AsyncChanges(self, cursor)

    def events(
        self, match: str, *, after: int = 0, reveal: bool = False
    ) -> AsyncGenerator[Event, None]:
        """A match's events so far."""
        return reading.events(self._asyncio, match, after, reveal)

    def stream(
        self, match: str, *, after: int = 0, seat: int | None = None, lang: Language | None = None
    ) -> AsyncGenerator[Event | Match, None]:
        """Each event once, as it happens, and the match after each batch and at the end."""
        return reading.stream(self._asyncio, match, after, seat, lang)

    def exports(self, **only: Unpack[ExportFilter]) -> AsyncGenerator[Export, None]:
        """Each public finished match once. `limit` is only how many one request asks for."""
        return reading.exports(self._asyncio, only)


class AsyncChanges:
    """A player's matches as they change, without end. Keep `cursor` to resume in another run."""

    def __init__(self, server: AsyncKharman, cursor: str | None) -> None:
        self._feed = Feed(server._asyncio, cursor)

    @property
    def cursor(self) -> str | None:
        return self._feed.cursor

    async def __aiter__(self) -> AsyncGenerator[Match, None]:
        while True:
            async for match in self.poll():
                yield match

    def poll(self, wait: int = LONG_POLL) -> AsyncGenerator[Match, None]:
        """The next changes, or none after `wait` seconds. The cursor moves once all are taken."""
        return self._feed.poll(wait)

    def stream(self) -> AsyncGenerator[Match, None]:
        """The changes of one connection, without the states that `api` was given as answers to
        moves and turns. When it ends, call it again."""
        return self._feed.stream()


class AsyncBot:
    """Plays for the server's player, in any number of matches at once and over one stream.

    `choose` gets a match whose `legal_moves` is never empty, and may be a coroutine function.
    """

    def __init__(self, server: AsyncKharman, choose: AsyncChoose) -> None:
        self._runner = Runner(server._asyncio, choose)

    async def play(self, match: str) -> Match:
        """Plays one match to its end, and first joins it if the player is invited."""
        return await self._runner.play(match)

    async def seek(self, terms: str | SeekRequest) -> Match:
        """Seeks a game, or fuller terms, until a match starts, and plays that to its end."""
        return await self._runner.seek(terms)

    def accept(self, wanted: Wanted = lambda _: True) -> AsyncGenerator[Match, None]:
        """Joins and plays at once all matches that were ever `wanted`. Yields each as it ends."""
        return self._runner.accept(wanted)

    async def compete(self, tournament: str) -> Tournament:
        """Enters a tournament unless the player is in it, and plays until it is over."""
        return await self._runner.compete(tournament)
