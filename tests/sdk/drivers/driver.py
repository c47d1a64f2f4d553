"""Does one thing with the installed Python kit, and prints lines of JSON: see `test_kits.py`."""

import json
import signal
import sys
from collections.abc import Iterator
from itertools import islice

import attrs
from kharman import (
    Bot,
    Kharman,
    Match,
    Move,
    Refusal,
    Unknown,
    UnknownValue,
    WebhookVerificationError,
    models,
    paged,
    play_offline,
    read_webhook,
    unwrap,
)
from kharman_client.api.matches import create_match, list_matches, play_turn, rematch, resign_match


def choose(match: Match) -> Move:
    return match.legal_moves[0]


def aloud(match: Match) -> Move:
    print("thinking")
    return choose(match)


def say(*values: object) -> None:
    print(json.dumps(values), flush=True)


def unknowns(value: object) -> Iterator[str]:
    """The names of all that says of itself that it is unknown."""
    if isinstance(value, Unknown):
        yield value.type_ if "type" in value else value.game
    elif isinstance(value, UnknownValue):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from unknowns(item)
    elif attrs.has(kind := type(value)):
        yield from unknowns([getattr(value, it.name) for it in attrs.fields(kind)])


def drive(command: str, url: str, token: str, settings: str, argument: str) -> None:
    server = Kharman(url, token, **json.loads(settings))
    match command:
        case "play":
            say(Bot(server, choose).play(argument).status)
        case "dither":

            def when_told(match: Match) -> Move:
                say("thinking")
                sys.stdin.read()
                return choose(match)

            say(Bot(server, when_told).play(argument).status)
        case "seek":
            say(Bot(server, choose).seek(argument).id)
        case "accept":
            bot = Bot(server, choose)
            for ended in islice(
                bot.accept(lambda it: it.status == "open" and it.game != argument), 2
            ):
                say(ended.id, ended.status)
        case "compete":
            say(Bot(server, choose).compete(argument).status)
        case "changes":
            for changed in server.changes(argument):
                say(changed.id, changed.status)
        case "stream":
            match_id, _, after = argument.partition("@")
            for item in server.stream(match_id, after=int(after or 0)):
                say(item.status if isinstance(item, Match) else item.seq)
        case "events":
            say(*(event.seq for event in server.events(argument)))
        case "matches":
            pages = paged(lambda at: list_matches.sync(client=server.api, limit=2, cursor=at))
            say(*(match.id for match in pages))
        case "exports":
            say(*(export.id for export in server.exports(limit=2)))
        case "copy":
            say(*(export.to_dict() for export in server.exports()))
        case "unknowns":
            say(
                *sorted(
                    set(
                        unknowns(
                            [*server.exports(), *server.events(argument), *server.changes().poll(0)]
                        )
                    )
                )
            )
        case "duel":
            terms, turn = json.loads(argument)
            terms, turn = (
                models.CreateMatchRequest.from_dict(terms),
                models.TurnRequest.from_dict(turn),
            )
            first = unwrap(create_match.sync(client=server.api, body=terms))
            played = unwrap(play_turn.sync(first.id, client=server.api, body=turn)).played
            resign_match.sync(first.id, client=server.api)
            second = unwrap(rematch.sync(first.id, client=server.api))
            say(server.public_key, played, first.id, Bot(server, choose).play(second.id).id)
        case "webhook":
            try:
                news = read_webhook(token, *json.loads(argument))
                say(news.type_, news.data.match)
            except WebhookVerificationError:
                say("forged")


if __name__ == "__main__":
    # A shell's background job starts with it ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if sys.argv[1] == "offline":
        play_offline(aloud)
    else:
        try:
            drive(*sys.argv[1:])
        except Refusal as refusal:
            say(refusal.problem.status, refusal.problem.code)
            print(refusal, file=sys.stderr)
