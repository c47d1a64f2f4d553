"""A server, and what it sends in several parts as iterators that resume."""

import json
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from typing import Any, Protocol, Self, TypedDict, TypeVar, Unpack

import httpx
from kharman_client import AuthenticatedClient
from kharman_client.api.matches import get_match, list_events
from kharman_client.api.players import create_player, list_changes
from kharman_client.models import Event, Export, Language, Match, NameRequest, Problem
from kharman_client.types import UNSET, Unset

from .export import read_export
from .retry import LOST, Backoff, Refusal, RetryingClient

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)
LONG_POLL = 30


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


def unwrap(answer: T | Problem | None) -> T:
    """Narrows what a generated operation returns. Through `Kharman.api`, a problem is raised."""
    if answer is None or isinstance(answer, Problem):
        raise ValueError(f"expected an answer with a body, and got {answer}")
    return answer


def paged(read: Callable[[str | Unset], Page[T] | Problem | None]) -> Iterator[T]:
    """Every item of a list, given a function from a cursor to its page."""
    cursor: str | Unset = UNSET
    while True:
        page = unwrap(read(cursor))
        yield from page.items
        if not (cursor := page.next_cursor):
            return


class Kharman:
    """A server as one player, or a spectator, sees it. Give `api` to any generated operation.

    A request that fails for a passing reason is repeated for up to `patience` seconds.
    """

    def __init__(self, url: str, token: str | None = None, *, patience: float = 300) -> None:
        self.url, self.token = url, token
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._http = RetryingClient(patience, base_url=url, headers=headers, timeout=LONG_POLL + 10)
        self.api = AuthenticatedClient(url, token or "").set_httpx_client(self._http)

    @classmethod
    def register(cls, url: str, name: str, *, patience: float = 300) -> Self:
        """Makes a new player. Keep its `token` to be that player again."""
        with cls(url, patience=patience) as stranger:
            player = unwrap(create_player.sync(client=stranger.api, body=NameRequest(name=name)))
        return cls(url, player.token, patience=patience)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()

    def changes(self, cursor: str | None = None) -> "Changes":
        return Changes(self, cursor)

    def events(self, match: str, *, after: int = 0, reveal: bool = False) -> Iterator[Event]:
        """A match's events so far."""
        while True:
            page = unwrap(list_events.sync(match, client=self.api, after=after, reveal=reveal))
            if not page.items:
                return
            yield from page.items
            after = page.items[-1].seq

    def stream(
        self, match: str, *, after: int = 0, seat: int | None = None, lang: Language | None = None
    ) -> Iterator[Event | Match]:
        """Each event once, as it happens, and the match after each batch and at the end."""
        backoff = Backoff(self._http.patience)
        is_owed = after > 0
        while True:
            if is_owed:
                # A stream that has no event to send sends no match either.
                sight = UNSET if seat is None else seat
                state: Match = unwrap(get_match.sync(match, client=self.api, seat=sight))
                if state.seq == after:
                    is_owed = False
                    yield state
            name = b""
            params = {"after": after, "seat": seat, "lang": lang}
            try:
                for line in self._lines(f"/v1/matches/{match}/stream", params):
                    field, _, value = line.partition(b": ")
                    if field == b"event":
                        name = value
                    elif not line:
                        continue
                    elif field != b"retry":
                        backoff = Backoff(self._http.patience)
                    if (field, name) == (b"data", b"event"):
                        event = Event.from_dict(json.loads(value))
                        after, is_owed = event.seq, True
                        yield event
                    elif (field, name) == (b"data", b"match"):
                        is_owed = False
                        yield Match.from_dict(json.loads(value))
                    elif name == b"end":
                        return
                raise httpx.ReadError("the stream closed before the match was over")
            except NoContent:
                return
            except LOST as failure:
                backoff.wait(failure)

    def exports(self, **only: Unpack[ExportFilter]) -> Iterator[Export]:
        """Each public finished match once. `limit` is only how many one request asks for."""
        params: dict[str, Any] = dict(only)
        if "since" in only:
            params["since"] = only["since"].astimezone().isoformat()
        backoff = Backoff(self._http.patience)
        while True:
            start = params.get("cursor")
            try:
                for line in self._lines("/v1/exports", params):
                    export = read_export(json.loads(line))
                    params["cursor"], backoff = export.cursor, Backoff(self._http.patience)
                    yield export
                if params.get("cursor") == start:
                    return
            except LOST as failure:
                backoff.wait(failure)

    def _lines(self, path: str, params: dict[str, Any]) -> Iterator[bytes]:
        """Whole lines only. httpx's own would also end at U+2028, or where a connection broke."""
        given = {name: value for name, value in params.items() if value is not None}
        with self._http.stream("GET", path, params=given) as response:
            if response.status_code == httpx.codes.NO_CONTENT:
                raise NoContent
            rest = b""
            for chunk in response.iter_bytes():
                *lines, rest = (rest + chunk).split(b"\n")
                yield from lines
            if rest:
                raise httpx.ReadError("the answer ended within a line")


class NoContent(Exception):
    """The match is over, and every event has been sent."""


class Changes:
    """A player's matches as they change, without end. Keep `cursor` to resume in another run."""

    def __init__(self, server: Kharman, cursor: str | None) -> None:
        self._server = server
        self.cursor = cursor
        self._backoff = Backoff(server._http.patience)

    def __iter__(self) -> Iterator[Match]:
        while True:
            yield from self.poll()

    def poll(self, wait: int = LONG_POLL) -> Iterator[Match]:
        """The next changes, or none after `wait` seconds. The cursor moves once all are taken."""
        try:
            cursor = self.cursor or UNSET
            page = unwrap(list_changes.sync(client=self._server.api, cursor=cursor, wait=wait))
        except Refusal as refusal:
            self._start_again(refusal)
            return
        yield from page.items
        self.cursor = page.cursor

    def stream(self) -> Iterator[Match]:
        """The changes of one connection, without the states that `api` was given as answers to
        moves and turns. When it ends, call it again."""
        cursor = self.cursor
        try:
            for line in self._server._lines("/v1/players/me/stream", {"cursor": cursor}):
                field, _, value = line.partition(b": ")
                if field == b"id":
                    cursor = value.decode()
                elif field == b"data":
                    yield Match.from_dict(json.loads(value))
                elif not line:
                    self.cursor = cursor
                if line and field != b"retry":
                    self._backoff = Backoff(self._server._http.patience)
            raise httpx.ReadError("the stream closed")
        except Refusal as refusal:
            self._start_again(refusal)
        except LOST as failure:
            self._backoff.wait(failure)

    def _start_again(self, refusal: Refusal) -> None:
        """After the database was restored or moved, goes on from the matches in play."""
        if refusal.problem.field != "cursor":
            raise refusal
        self.cursor = None
