"""Runs one function from a match to a move on a server, for `Bot` and for `AsyncBot`."""

import inspect
import secrets
import time
import uuid
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing, suppress
from dataclasses import replace
from typing import Any, Protocol

from kharman_client.api.matches import join_match, leave_match
from kharman_client.api.players import get_me
from kharman_client.api.seeks import cancel_seek, create_seek, get_seek
from kharman_client.api.tournaments import get_tournament, join_tournament
from kharman_client.models import JoinRequest, Match, Seek, SeekRequest, Tournament

from . import reading
from .feed import is_over
from .hub import Inbox, Inboxes
from .link import Cancel
from .retry import Refusal
from .session import SEEN, Session, unwrap

# The ends of a tournament and of a seek are not among a player's changes, so they are looked for
# after this many seconds.
TOURNAMENT_LULL, SEEK_LULL = 2, 10


class Move(Protocol):
    """Any of a match's `legal_moves`. Tell them apart by class, such as `OrchardSellMove`."""

    def to_dict(self) -> dict[str, Any]: ...


Choose = Callable[[Match], Move]
AsyncChoose = Callable[[Match], Move | Awaitable[Move]]
Wanted = Callable[[Match], bool]


class Runner:
    def __init__(self, session: Session, choose: AsyncChoose) -> None:
        # With an id of its own, its stream leaves out only what it was answered itself.
        self._session = replace(session, client=uuid.uuid4().hex)
        self._api, self._choose = self._session.api, choose
        self._inboxes = Inboxes(self._session)
        self._player: str | None = None

    async def play(self, match: str) -> Match:
        me = await self._me()
        with self._inboxes.open(match) as inbox:
            state = await self._session.read(match)
            inbox.hub.put(state)
            if not is_over(state):
                state = await inbox.take() or state
            while not is_over(state):
                if any(it.player == me for it in state.seats):
                    await self._act(state, inbox)
                else:
                    inbox.hub.put(await self._watch(state))
                state = await inbox.take() or state
            return state

    async def seek(self, terms: str | SeekRequest) -> Match:
        body = SeekRequest(game=terms) if isinstance(terms, str) else terms
        with self._inboxes.open() as inbox:
            while True:
                seek: Seek = unwrap(await create_seek.asyncio(client=self._api, body=body))
                try:
                    if match := await self._follow(seek, inbox):
                        return match
                except BaseException:
                    # Left waiting, it would be paired with someone who then waits in vain.
                    with suppress(Exception):
                        hasty = replace(self._session, patience=0)
                        await cancel_seek.asyncio(seek.id, client=hasty.api)
                    raise

    async def accept(self, wanted: Wanted) -> AsyncGenerator[Match, None]:
        with self._inboxes.open() as inbox:
            async with aclosing(self._play_all(inbox, wanted)) as ends:
                async for match in ends:
                    if match:
                        yield match

    async def compete(self, tournament: str) -> Tournament:
        async def read() -> Tournament:
            answer = await get_tournament.asyncio(tournament, client=self._api)
            state: Tournament = unwrap(answer)
            return state

        def is_table(match: Match) -> bool:
            return match.tournament == tournament

        state, me = await read(), await self._me()
        mine = [it for it in state.standings if it.player == me]
        if not mine or (state.status == "open" and all(it.withdrawn for it in mine)):
            await join_tournament.asyncio(tournament, client=self._api)
        with self._inboxes.open() as inbox:
            async with aclosing(self._play_all(inbox, is_table, TOURNAMENT_LULL)) as pauses:
                while True:
                    await anext(pauses)
                    # Tables outlive a ruling or an abort.
                    with inbox.hub.lock:
                        if not inbox.hub.is_whole or any(map(is_table, inbox.hub.live.values())):
                            continue
                    if (state := await read()).status in ("finished", "aborted"):
                        return state

    async def _play_all(
        self, inbox: Inbox, wanted: Wanted, lull: float | None = None
    ) -> AsyncGenerator[Match | None, None]:
        """Yields each match that was ever `wanted` as it ends, and nothing after each `lull`."""
        # The head at which each has ended, if it has. A restore may bring it back to life.
        taken: dict[str, str | None] = {}
        steps: dict[str, Cancel] = {}
        until = lull and time.monotonic() + lull
        try:
            while True:
                if not (match := await inbox.take(until)):
                    yield None
                    until = lull and time.monotonic() + lull
                elif match.id not in taken and not wanted(match):
                    continue
                elif not is_over(match):
                    taken.setdefault(match.id)
                    inbox.hold(match.id)
                    steps[match.id] = self._session.link.start(self._step(match, inbox))
                elif taken.get(match.id) != match.head:
                    taken[match.id] = match.head
                    steps.pop(match.id, None)
                    yield match
        finally:
            for cancel in steps.values():
                cancel()

    async def _step(self, match: Match, inbox: Inbox) -> None:
        try:
            try:
                await self._act(match, inbox)
            except Refusal as refusal:
                if refusal.problem.status == 404:
                    inbox.hub.lose(match.id, refusal)
                elif (match.status, refusal.problem.status) == ("open", 403):
                    await self._decline(match)
                else:
                    raise
        except Exception as failure:
            inbox.fail(failure)
        finally:
            inbox.release(match.id)

    async def _follow(self, seek: Seek, inbox: Inbox) -> Match | None:
        """Plays the seek's match, or gives nothing if the seek ends without one that starts."""
        while seek.status in ("waiting", "matched"):
            if seek.status == "matched" and seek.match:
                match = await self.play(seek.match)
                if match.view:
                    return match
                # It never started, which the seek learns a moment later.
                await self._session.link.sleep(0.5)
            else:
                until = time.monotonic() + SEEK_LULL
                while (news := await inbox.take(until)) and news.status != "open":
                    pass
            seek = unwrap(await get_seek.asyncio(seek.id, client=self._api))
        return None

    async def _watch(self, match: Match) -> Match:
        """The next state of a match that is not among the player's changes."""
        async with aclosing(reading.stream(self._session, match.id, match.seq)) as items:
            async for item in items:
                if isinstance(item, Match) and item.seq > match.seq:
                    return item
        return await self._session.read(match.id)

    async def _decline(self, match: Match) -> None:
        """For an invitation that cannot be taken, as when its host has since blocked the player."""
        try:
            await leave_match.asyncio(match.id, client=self._api)
        except Refusal as refusal:
            # This one is about the token, and any other says that the invitation has gone.
            if refusal.problem.code == "forbidden":
                raise

    async def _me(self) -> str:
        self._player = self._player or unwrap(await get_me.asyncio(client=self._api)).id
        return self._player

    async def _act(self, match: Match, inbox: Inbox) -> None:
        """Takes one step if the match waits for the player, and passes on how it then stands."""
        me = await self._me()
        mine = [it for it in match.seats if it.player == me and not it.forfeited]
        to_move = [it.seat for it in mine if it.seat in match.to_move]
        try:
            if match.status == "open" and any(it.kind == "invited" for it in mine):
                join = JoinRequest(entropy=secrets.token_hex(32))
                inbox.hub.put(
                    unwrap(await join_match.asyncio(match.id, client=self._api, body=join))
                )
                return
            if to_move and not match.legal_moves:
                # The view is of another of the player's seats.
                match = await self._session.read(match.id, seat=to_move[0])
            if match.legal_moves:
                inbox.hub.put(await self._move(match))
        except Refusal as refusal:
            # A match that has moved on, as by a timeout, an abort or a restore, is an excuse.
            if refusal.problem.status not in (403, 409, 422):
                raise
            if (latest := await self._session.read(match.id)).head == match.head:
                raise
            inbox.hub.put(latest, was_just_read=True)

    async def _move(self, match: Match) -> Match:
        move = self._choose(match)
        if inspect.isawaitable(move):
            move = await move
        answer = await self._session.http.post(
            f"/v1/matches/{match.id}/moves?client={self._session.client}",
            json={"move": move.to_dict(), "seat": match.seat, "expected_seq": match.seq},
            extensions={SEEN: match},
        )
        return Match.from_dict(answer.json())
