"""A player's matches as they change."""

from collections.abc import AsyncGenerator, Callable, Iterable
from contextlib import aclosing

import httpx
from kharman_client.api.players import list_changes
from kharman_client.models import Match
from kharman_client.types import UNSET, Unset

from .retry import LOG, LOST, Refusal
from .session import Session, unwrap

LARGEST_PAGE = 200


def is_over(match: Match) -> bool:
    return match.status in ("finished", "aborted")


class Feed:
    def __init__(self, session: Session, cursor: str | None = None) -> None:
        self._session, self._backoff = session, session.backoff()
        self.cursor = cursor
        self._live: set[str] = set()

    async def poll(self, wait: int) -> AsyncGenerator[Match, None]:
        try:
            cursor = self.cursor or UNSET
            answer = await list_changes.asyncio(client=self._session.api, cursor=cursor, wait=wait)
        except Refusal as refusal:
            async for match in self._recover(refusal):
                yield match
            return
        page = unwrap(answer)
        for match in page.items:
            yield self._noted(match)
        self.cursor = page.cursor

    async def stream(self) -> AsyncGenerator[Match, None]:
        try:
            async with aclosing(self.connection()) as matches:
                async for match in matches:
                    yield self._noted(match)
        except Refusal as refusal:
            async for match in self._recover(refusal):
                yield match

    async def connection(self) -> AsyncGenerator[Match, None]:
        """The changes of one connection, and then the pause before the next."""
        response = await self._session.open("/v1/players/me/stream", cursor=self.cursor or None)
        try:
            async with aclosing(self._session.link.frames(response)) as frames:
                async for frame in frames:
                    self._backoff.reset()
                    if frame.event == "match":
                        yield Match.from_dict(frame.json())
                    self.cursor = frame.id or self.cursor
            raise httpx.ReadError("the stream closed")
        except LOST as failure:
            await self._backoff.wait(failure)

    async def start_again(
        self, known: Callable[[], Iterable[str]], lose: Callable[[str, Refusal], object]
    ) -> AsyncGenerator[Match, None]:
        """The matches in play, and then how any other that is `known` as live has ended."""
        cursor: str | Unset = UNSET
        listed = set[str]()
        while True:
            api = self._session.api
            page = unwrap(await list_changes.asyncio(client=api, cursor=cursor, limit=LARGEST_PAGE))
            for match in page.items:
                listed.add(match.id)
                yield match
            cursor = page.cursor
            if len(page.items) < LARGEST_PAGE:
                break
        for missing in sorted(set(known()) - listed):
            try:
                match = await self._session.read(missing)
            except Refusal as refusal:
                if refusal.problem.status != httpx.codes.NOT_FOUND:
                    raise
                LOG.warning("the server no longer has the match %s", missing)
                lose(missing, refusal)
            else:
                yield match
        self.cursor = page.cursor

    async def _recover(self, refusal: Refusal) -> AsyncGenerator[Match, None]:
        """After the database was restored or moved."""
        if refusal.problem.field != "cursor":
            raise refusal
        LOG.warning("the server has lost the cursor, as by a restore; reading the matches again")
        async for match in self.start_again(
            lambda: self._live, lambda it, _: self._live.remove(it)
        ):
            yield self._noted(match)

    def _noted(self, match: Match) -> Match:
        (self._live.discard if is_over(match) else self._live.add)(match.id)
        return match
