"""Runs one function from a match to a move, on a server or offline."""

import json
import secrets
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout, suppress
from typing import Any, Protocol, cast

from kharman_client.api.matches import get_match, join_match, leave_match, play_move
from kharman_client.api.players import get_me
from kharman_client.api.seeks import cancel_seek, create_seek, get_seek
from kharman_client.api.tournaments import get_tournament, join_tournament
from kharman_client.models import JoinRequest, Match, MoveRequest, Seek, SeekRequest, Tournament

from .retry import Refusal
from .server import LONG_POLL, Changes, Kharman, unwrap

OVER = ("finished", "aborted")
# A tournament's end is not among a player's changes, so it is looked for after this many seconds.
LULL = 2


class Move(Protocol):
    """Any of a match's `legal_moves`. Tell them apart by class, such as `OrchardSellMove`."""

    def to_dict(self) -> dict[str, Any]: ...


Choose = Callable[[Match], Move]


class Bot:
    """Plays for the server's player. `choose` gets a match whose `legal_moves` is never empty."""

    def __init__(self, server: Kharman, choose: Choose) -> None:
        self._server, self._api, self._choose = server, server.api, choose
        self._player: str = unwrap(get_me.sync(client=server.api)).id

    def play(self, match: str) -> Match:
        """Plays one match to its end, and first joins it if the player is invited."""
        state = self._read(match)
        while state.status not in OVER:
            state = self._act(state) or self._read(match, after=state.seq, wait=LONG_POLL)
        return state

    def seek(self, terms: str | SeekRequest) -> Match:
        """Seeks a game, or fuller terms, until a match starts, and plays that to its end."""
        body = SeekRequest(game=terms) if isinstance(terms, str) else terms
        while True:
            seek: Seek = unwrap(create_seek.sync(client=self._api, body=body))
            try:
                if match := self._follow(seek):
                    return match
            except BaseException:
                # Left waiting, it would be paired with someone who then waits in vain.
                hasty = Kharman(self._server.url, self._server.token, patience=0)
                with hasty, suppress(Exception):
                    cancel_seek.sync(seek.id, client=hasty.api)
                raise

    def accept(self, wanted: Callable[[Match], bool] = lambda _: True) -> Iterator[Match]:
        """Joins and plays at once all matches that were ever `wanted`. Yields each as it ends."""
        taken, ended = set[str](), set[str]()
        changes, answers = self._server.changes(), deque[Match]()
        for match in latest_states(changes, answers):
            if match.id in ended or not (match.id in taken or wanted(match)):
                continue
            if match.status in OVER:
                taken.discard(match.id)
                ended.add(match.id)
                yield match
                continue
            taken.add(match.id)
            try:
                answer = self._act(match)
            except Refusal as refusal:
                if (match.status, refusal.problem.status) != ("open", 403):
                    raise
                self._decline(match)
                continue
            if answer:
                # A player with several seats might never run out of moves, and miss other matches.
                if sum(it.player == self._player for it in answer.seats) > 1:
                    answers.extend(changes.poll(0))
                answers.append(answer)

    def compete(self, tournament: str) -> Tournament:
        """Enters a tournament unless the player is in it, and plays until it is over."""
        state = self._read_tournament(tournament)
        mine = [it for it in state.standings if it.player == self._player]
        if not mine or (state.status == "open" and all(it.withdrawn for it in mine)):
            join_tournament.sync(tournament, client=self._api)
        changes, tables = self._server.changes(), set[str]()
        while True:
            news = [it for it in changes.poll(LULL) if it.tournament == tournament]
            for match in news:
                if match.status in OVER:
                    tables.discard(match.id)
                else:
                    tables.add(match.id)
                    self._act(match)
            if not news and (state := self._read_tournament(tournament)).status in OVER:
                # Tables outlive a ruling or an abort.
                for table in tables:
                    self.play(table)
                return state

    def _follow(self, seek: Seek) -> Match | None:
        """Plays the seek's match, or gives nothing if the seek ends without one that starts."""
        while seek.status in ("waiting", "matched"):
            if seek.status == "matched" and seek.match:
                match = self.play(seek.match)
                if match.view:
                    return match
                # It never started, which the seek learns a moment later.
                time.sleep(0.5)
            seek = unwrap(get_seek.sync(seek.id, client=self._api, wait=LONG_POLL))
        return None

    def _decline(self, match: Match) -> None:
        """For an invitation that cannot be taken, as when its host has since blocked the player."""
        try:
            leave_match.sync(match.id, client=self._api)
        except Refusal as refusal:
            # This one is about the token, and any other says that the invitation has gone.
            if refusal.problem.code == "forbidden":
                raise

    def _read_tournament(self, tournament: str) -> Tournament:
        state: Tournament = unwrap(get_tournament.sync(tournament, client=self._api))
        return state

    def _read(self, match: str, **params: Any) -> Match:
        state: Match = unwrap(get_match.sync(match, client=self._api, **params))
        return state

    def _act(self, match: Match) -> Match | None:
        """Takes one step if the match waits for the player, and returns how it then stands."""
        mine = [it for it in match.seats if it.player == self._player and not it.forfeited]
        to_move = [it.seat for it in mine if it.seat in match.to_move]
        try:
            if match.status == "open" and any(it.kind == "invited" for it in mine):
                join = JoinRequest(entropy=secrets.token_hex(32))
                return unwrap(join_match.sync(match.id, client=self._api, body=join))
            if to_move and not match.legal_moves:
                # The view is of another of the player's seats.
                match = self._read(match.id, seat=to_move[0])
            if not match.legal_moves:
                return None
            chosen = cast(Any, self._choose(match))
            move = MoveRequest(move=chosen, seat=match.seat, expected_seq=match.seq)
            return unwrap(play_move.sync(match.id, client=self._api, body=move))
        except Refusal as refusal:
            # A match that has moved on, as by a timeout or an abort, excuses a conflict.
            if refusal.problem.status in (403, 409):
                latest = self._read(match.id)
                if latest.seq != match.seq:
                    return latest
            raise


def latest_states(changes: Changes, answers: deque[Match]) -> Iterator[Match]:
    """Each new state once, from the stream or from `answers`, which the stream may leave out."""
    while True:
        # A restored server may be behind these, so they last only as long as one connection.
        seen: dict[str, int] = {}
        for change in changes.stream():
            answers.append(change)
            while answers:
                match = answers.popleft()
                if match.seq > seen.get(match.id, 0):
                    seen[match.id] = match.seq
                    yield match


def play_offline(choose: Choose) -> None:
    """Plays under `kharman simulate --bots exec:COMMAND`. What `choose` prints goes to stderr."""
    for line in sys.stdin.buffer:
        with redirect_stdout(sys.stderr):
            move = choose(Match.from_dict(json.loads(line)))
        print(json.dumps(move.to_dict()), flush=True)
