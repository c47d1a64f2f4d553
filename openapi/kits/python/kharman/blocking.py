"""The kit for a program without an event loop."""

from collections.abc import Callable, Iterator
from typing import Self, TypeVar, Unpack

from kharman_client.models import Event, Export, Language, Match, Problem, SeekRequest, Tournament
from kharman_client.types import Unset

from . import reading
from .feed import Feed
from .link import iterate, run
from .reading import ExportFilter, Page
from .runner import Choose, Runner, Wanted
from .server import Server, new_token
from .session import LONG_POLL

T = TypeVar("T")


def paged(read: Callable[[str | Unset], Page[T] | Problem | None]) -> Iterator[T]:
    """Every item of a list, given a function from a cursor to its page."""

    async def page(cursor: str | Unset) -> Page[T] | Problem | None:
        return read(cursor)

    return iterate(reading.async_paged(page))


class Kharman(Server):
    """A server as one player, or a spectator, sees it. Give `api` to any generated operation."""

    @classmethod
    def register(
        cls, url: str, name: str, *, signing_key: str | None = None, patience: float = 300
    ) -> Self:
        """Makes a new player. Keep its `token` to be that player again."""
        with cls(url, signing_key=signing_key, patience=patience) as stranger:
            token = run(new_token(stranger._blocking, name))
        return cls(url, token, signing_key=signing_key, patience=patience)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        run(self._blocking.link.close())

    def changes(self, cursor: str | None = None) -> "Changes":
        return Changes(self, cursor)

    def events(self, match: str, *, after: int = 0, reveal: bool = False) -> Iterator[Event]:
        """A match's events so far."""
        return iterate(reading.events(self._blocking, match, after, reveal))

    def stream(
        self, match: str, *, after: int = 0, seat: int | None = None, lang: Language | None = None
    ) -> Iterator[Event | Match]:
        """Each event once, as it happens, and the match after each batch and at the end."""
        return iterate(reading.stream(self._blocking, match, after, seat, lang))

    def exports(self, **only: Unpack[ExportFilter]) -> Iterator[Export]:
        """Each public finished match once. `limit` is only how many one request asks for."""
        return iterate(reading.exports(self._blocking, only))


class Changes:
    """A player's matches as they change, without end. Keep `cursor` to resume in another run."""

    def __init__(self, server: Kharman, cursor: str | None) -> None:
        self._feed = Feed(server._blocking, cursor)

    @property
    def cursor(self) -> str | None:
        return self._feed.cursor

    def __iter__(self) -> Iterator[Match]:
        while True:
            yield from self.poll()

    def poll(self, wait: int = LONG_POLL) -> Iterator[Match]:
        """The next changes, or none after `wait` seconds. The cursor moves once all are taken."""
        return iterate(self._feed.poll(wait))

    def stream(self) -> Iterator[Match]:
        """The changes of one connection, without the states that `api` was given as answers to
        moves and turns. When it ends, call it again."""
        return iterate(self._feed.stream())


class Bot:
    """Plays for the server's player. `choose` gets a match whose `legal_moves` is never empty."""

    def __init__(self, server: Kharman, choose: Choose) -> None:
        self._runner = Runner(server._blocking, choose)

    def play(self, match: str) -> Match:
        """Plays one match to its end, and first joins it if the player is invited."""
        return run(self._runner.play(match))

    def seek(self, terms: str | SeekRequest) -> Match:
        """Seeks a game, or fuller terms, until a match starts, and plays that to its end."""
        return run(self._runner.seek(terms))

    def accept(self, wanted: Wanted = lambda _: True) -> Iterator[Match]:
        """Joins and plays at once all matches that were ever `wanted`. Yields each as it ends."""
        return iterate(self._runner.accept(wanted))

    def compete(self, tournament: str) -> Tournament:
        """Enters a tournament unless the player is in it, and plays until it is over."""
        return run(self._runner.compete(tournament))
