"""A starter kit for a Kharman bot. Make it yours by rewriting `choose`."""

import argparse
import os
import random
import sys
import time
import uuid
from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from json import JSONDecodeError
from typing import TypeVar

import httpx
from kharman_client import AuthenticatedClient, Client, models
from kharman_client.api.matches import create_match, get_match, join_match, play_move
from kharman_client.api.players import create_player
from kharman_client.types import Response

T = TypeVar("T")
ATTEMPTS = 8
LONG_POLL = 30


def choose(match: models.Match) -> int:
    """Returns the index of the move to make in `match.legal_moves`, which is never empty."""
    # Each view and each move has a class of its own, so the type checker knows their fields.
    if isinstance(match.view, models.OrchardView) and isinstance(match.seat, int):
        hand = match.view.seats[match.seat].hand or []
        worth = [orchard_worth(move, hand) for move in match.legal_moves]
        return worth.index(max(worth))
    return random.randrange(len(match.legal_moves))


def orchard_worth(move: object, hand: list[models.OrchardColor]) -> int:
    match move:
        case models.OrchardTakeMove(color=color):
            return hand.count(color)
        case models.OrchardStackMove(count=count):
            return count
        case models.OrchardSellMove():
            return 1
    return 0


def send(request: Callable[[], Response[T | models.Problem]], kind: type[T]) -> T:
    """Repeats a request, key and all, until an answer comes that waiting would not change."""
    for attempt in range(1, ATTEMPTS + 1):
        seconds = 0.1 * 2**attempt
        try:
            response = request()
        except (httpx.TransportError, JSONDecodeError) as error:  # A proxy may answer in HTML.
            print(f"retrying after {error!r}", file=sys.stderr)
        else:
            if isinstance(response.parsed, kind):
                return response.parsed
            status = response.status_code
            if status < 500 and status != HTTPStatus.TOO_MANY_REQUESTS:
                sys.exit(f"refused: {response.content.decode()}")
            print(f"retrying after {response.content.decode()}", file=sys.stderr)
            seconds = float(response.headers.get("Retry-After", seconds))
        time.sleep(seconds)
    sys.exit(f"gave up after {ATTEMPTS} attempts")


def register(url: str) -> str:
    body = models.NameRequest(name="Farhad")
    request = partial(create_player.sync_detailed, client=Client(url), body=body)
    return send(request, models.Credentials).token


def sit_down(client: AuthenticatedClient, args: argparse.Namespace) -> models.Match:
    key = str(uuid.uuid4())
    if args.join:
        join = partial(join_match.sync_detailed, args.join, idempotency_key=key)
        return send(lambda: join(client=client), models.Match)
    terms = models.CreateMatchRequest(
        game=args.game, seats=[models.MeSeatRequest(), models.BotSeatRequest(level=args.level)]
    )
    create = partial(create_match.sync_detailed, body=terms, idempotency_key=key)
    return send(lambda: create(client=client), models.Match)


def play(client: AuthenticatedClient, match: models.Match) -> models.Match:
    while match.status in ("open", "playing"):
        if match.legal_moves:
            move = match.legal_moves[choose(match)]
            body = models.MoveRequest(move=move, seat=match.seat, expected_seq=match.seq)
            step = partial(play_move.sync_detailed, body=body, idempotency_key=str(uuid.uuid4()))
        else:
            step = partial(get_match.sync_detailed, after=match.seq, wait=LONG_POLL)
        match = send(partial(step, match.id, client=client), models.Match)
    return match


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="KHARMAN_TOKEN keeps a player.")
    parser.add_argument("url", nargs="?", default="http://127.0.0.1:8080")
    parser.add_argument("game", nargs="?", default="orchard")
    parser.add_argument("--level", choices=["easy", "medium", "hard"], default="easy")
    parser.add_argument("--join", metavar="ID", help="join this match instead of creating one")
    args = parser.parse_args()

    token = os.environ.get("KHARMAN_TOKEN") or register(args.url)
    client = AuthenticatedClient(args.url, token, timeout=httpx.Timeout(LONG_POLL + 10))
    match = play(client, sit_down(client, args))
    print(f"Match {match.id} is {match.status}: {match.result.scores if match.result else None}")

    replay = partial(get_match.sync_detailed, match.id, at=match.seq // 2, reveal=True)
    past = send(lambda: replay(client=client), models.Match)
    print(f"At event {past.seq} it stood at {past.scores or None}")


if __name__ == "__main__":
    main()
