"""What a server sends in several parts, as iterators that resume."""

import json
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from contextlib import aclosing
from datetime import datetime
from typing import Any, Protocol, TypedDict, TypeVar

import httpx
from kharman_client.api.matches import list_events
from kharman_client.models import Event, Export, Language, Match, Problem
from kharman_client.types import UNSET, Unset

from .retry import LOST
from .session import Session, unwrap

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


class Page(Protocol[T_co]):
    @property
    def items(self) -> Sequence[T_co]: ...

    @property
    def next_cursor(self) -> str | Unset: ...


class ExportFilter(TypedDict, total=False):
    game: str
    cursor: str
    limit: int
    rules_version: str
    player: str
    rated: bool
    since: datetime
    until: datetime


async def async_paged(
    read: Callable[[str | Unset], Awaitable[Page[T] | Problem | None]],
) -> AsyncGenerator[T, None]:
    """Every item of a list, given a function from a cursor to its page."""
    cursor: str | Unset = UNSET
    while True:
        page = unwrap(await read(cursor))
        for item in page.items:
            yield item
        if not (cursor := page.next_cursor):
            return


async def events(
    session: Session, match: str, after: int, reveal: bool
) -> AsyncGenerator[Event, None]:
    while True:
        answer = await list_events.asyncio(match, client=session.api, after=after, reveal=reveal)
        if not (items := unwrap(answer).items):
            return
        for event in items:
            yield event
        after = items[-1].seq


async def stream(
    session: Session, match: str, after: int, seat: int | None = None, lang: Language | None = None
) -> AsyncGenerator[Event | Match, None]:
    backoff, is_owed = session.backoff(), after > 0
    while True:
        if is_owed:
            # A stream that has no event to send sends no match either.
            state = await session.read(match, seat=UNSET if seat is None else seat)
            if state.seq == after:
                is_owed = False
                yield state
        path = f"/v1/matches/{match}/stream"
        response = await session.open(path, after=after, seat=seat, lang=lang)
        if response.status_code == httpx.codes.NO_CONTENT:
            return
        try:
            async with aclosing(session.link.frames(response)) as frames:
                async for frame in frames:
                    backoff.reset()
                    if frame.event == "event":
                        event = Event.from_dict(frame.json())
                        after, is_owed = event.seq, True
                        yield event
                    elif frame.event == "match":
                        is_owed = False
                        yield Match.from_dict(frame.json())
                    elif frame.event == "end":
                        return
            raise httpx.ReadError("the stream closed before the match was over")
        except LOST as failure:
            await backoff.wait(failure)


async def exports(session: Session, only: ExportFilter) -> AsyncGenerator[Export, None]:
    params: dict[str, Any] = {
        name: value.astimezone().isoformat() if isinstance(value, datetime) else value
        for name, value in only.items()
    }
    backoff = session.backoff()
    while True:
        start, rest = params.get("cursor"), b""
        response = await session.open("/v1/exports", **params)
        try:
            async with aclosing(session.link.chunks(response)) as chunks:
                async for chunk in chunks:
                    # httpx's own lines would also end at U+2028, or where a connection broke.
                    *lines, rest = (rest + chunk).split(b"\n")
                    for line in lines:
                        export = Export.from_dict(json.loads(line))
                        params["cursor"] = export.cursor
                        backoff.reset()
                        yield export
            if rest:
                raise httpx.ReadError("the answer ended within a line")
            if params.get("cursor") == start:
                return
        except LOST as failure:
            await backoff.wait(failure)
