"""One stream of a player's changes, shared by all that a bot is doing."""

import threading
import time
from collections.abc import Iterator
from contextlib import aclosing, contextmanager
from dataclasses import replace

from kharman_client.models import Match

from .feed import Feed, is_over
from .link import Cancel, Link
from .retry import Refusal
from .session import Session


class Inbox:
    """The latest state of each match that has changed since it was last taken."""

    def __init__(self, hub: "Hub", link: Link) -> None:
        self.hub, self._bell = hub, link.bell()
        self._states: dict[str, Match] = {}
        self._held: set[str] = set()
        self._failure: Exception | None = None

    def put(self, match: Match) -> None:
        self._states[match.id] = match
        self._bell.ring()

    def fail(self, failure: Exception) -> None:
        self._failure = self._failure or failure
        self._bell.ring()

    def hold(self, match: str) -> None:
        """Keeps a match's states back while a move is being made in it."""
        self._held.add(match)

    def release(self, match: str) -> None:
        self._held.discard(match)
        self._bell.ring()

    async def take(self, until: float | None = None) -> Match | None:
        """The state that has waited longest, or nothing once `time.monotonic()` is `until`."""
        while not self._failure:
            left = None if until is None else until - time.monotonic()
            if left is not None and left <= 0:
                return None
            with self.hub.lock:
                if ready := next((it for it in self._states if it not in self._held), None):
                    return self._states.pop(ready)
            await self._bell.wait(left)
        raise self._failure


class Hub:
    """It follows the stream from its making until `cancel`. A blocking bot does so on a thread."""

    def __init__(self, session: Session, lock: "threading.RLock") -> None:
        self.lock = lock
        self.live: dict[str, Match] = {}
        #: Whether `live` has been given every match in play.
        self.is_whole = False
        self.has_failed = False
        self._heads: dict[str, tuple[int, str]] = {}
        #: By the match that each is for, or by `None` if it is for all.
        self.inboxes: dict[str | None, list[Inbox]] = {}
        self._session = session

    def follow(self) -> Cancel:
        return self._session.link.spawn(self._follow)

    def put(self, match: Match, *, was_just_read: bool = False) -> None:
        """Passes each state on once. One that was just read may be earlier, after a restore."""
        with self.lock:
            seq, head = self._heads.get(match.id, (0, ""))
            if match.head == head or not (match.seq > seq or was_just_read):
                return
            self._heads[match.id], self.live[match.id] = (match.seq, match.head), match
            if is_over(match):
                del self.live[match.id]
            for inbox in (*self.inboxes.get(match.id, ()), *self.inboxes.get(None, ())):
                inbox.put(match)

    def lose(self, match: str, refusal: Refusal) -> None:
        with self.lock:
            self.live.pop(match, None)
            for inbox in self.inboxes.get(match, ()):
                inbox.fail(refusal)

    def known(self) -> set[str]:
        with self.lock:
            return {*self.live, *filter(None, self.inboxes)}

    async def _follow(self, link: Link) -> None:
        feed = Feed(replace(self._session, link=link))
        try:
            # A restore may undo a move that the stream never echoed, and leave the cursor good.
            # So each connection starts from how the matches stand.
            while True:
                async for match in feed.start_again(self.known, self.lose):
                    self.put(match, was_just_read=True)
                self.is_whole = True
                try:
                    async with aclosing(feed.connection()) as changes:
                        async for match in changes:
                            self.put(match)
                except Refusal as refusal:
                    if refusal.problem.field != "cursor":
                        raise
        except Exception as failure:
            self._fail(failure)
        finally:
            self._fail(RuntimeError("the kit was closed while its bot played"))

    def _fail(self, failure: Exception) -> None:
        with self.lock:
            self.has_failed = True
            for inboxes in self.inboxes.values():
                for inbox in inboxes:
                    inbox.fail(failure)


class Inboxes:
    """Keeps a hub going for as long as an inbox is open."""

    def __init__(self, session: Session) -> None:
        self._session, self._lock = session, threading.RLock()
        self._hubs: dict[Hub, Cancel] = {}

    @contextmanager
    def open(self, match: str | None = None) -> Iterator[Inbox]:
        """For one match or for all, starting with those that are known to be in play."""
        with self._lock:
            hub = next((it for it in self._hubs if not it.has_failed), None)
            hub = hub or Hub(self._session, self._lock)
            inbox = Inbox(hub, self._session.link)
            hub.inboxes.setdefault(match, []).append(inbox)
            for state in hub.live.values():
                if match in (None, state.id):
                    inbox.put(state)
            if hub not in self._hubs:
                self._hubs[hub] = hub.follow()
        try:
            yield inbox
        finally:
            with self._lock:
                hub.inboxes[match].remove(inbox)
                if not hub.inboxes[match]:
                    del hub.inboxes[match]
                if not hub.inboxes:
                    self._hubs.pop(hub)()
