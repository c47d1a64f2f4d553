#!/usr/bin/env python3
"""Check the commitment, shuffle, hash chain and signatures of exported Kharman matches.

It shares no code with the server and knows no rules: `kharman verify` also judges each move.
It needs `pip install cryptography rfc8785`. Exit status: 0 valid, 1 invalid, 2 unreadable.
"""

import argparse
import codecs
import gzip
import hashlib
import hmac
import itertools
import json
import re
import struct
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NoReturn

import rfc8785
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

Json = dict[str, Any]

FIELDS = {"format", "version", "id", "secret", "deal_seed", "deal", "events", "signature", "cursor"}
TIME = re.compile(
    r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d{1,3}0*)?(?P<zone>Z|[+-]\d\d(:?[0-5]\d)?)?",
    re.ASCII | re.IGNORECASE,
)
NEW_REASONS = ("suspended", "erased", "no_show", "withdrawn", "tournament")
VERSIONS = {"match": (1, 2), "receipt": (1,)}
COLORS = "red orange yellow green blue"
RICE = " ".join(f"{kind}_{n}" for kind in ("jasmine", "basmati", "sticky") for n in range(1, 6))

# For each game and rules version: a deck's label, the copies of each card, and the table order.
DECKS = {
    ("orchard", 1): {"fruit": (12, COLORS)},
    ("seasons_of_rice", 1): {
        "rice": (6, RICE),
        "spring": (2, "spring_rain transplanting canal seed_selection nursery"),
        "summer": (2, "monsoon flooding fertiliser pests weeding"),
        "autumn": (2, "granary pure_harvest gleaning festival storm"),
    },
    ("villagers", 1): {
        "persons": (4, """farmer porter woodcutter mason blacksmith apprentice forager merchant
            miner peddler minstrel storekeeper carpenter architect headman"""),
    },
    ("keyflower", 1): {
        "spring": (1, """sawmill brickworks quarry mine carpentry market cottage farm inn wharf
            bunkhouse lodge"""),
        "summer": (1, """timber_yard kiln stone_yard smelter trading_post windmill garden teahouse
            school mint stable warehouse"""),
        "autumn": (1, """manor bathhouse watchtower treasury bridge caravanserai observatory palace
            town_hall library granary fountain"""),
        "skills": (1, """investor banker woodcutter brickmaker stonecutter prospector builder miner
            carter smith merchant peddler recruiter matchmaker teacher elder poet painter messenger
            shepherd negotiator diplomat auctioneer judge"""),
    },
}  # fmt: skip
DECKS |= {(game, 2): DECKS[game, 1] for game in ("villagers", "keyflower")}


class Invalid(Exception):
    """An export in which something does not hold."""


class Unreadable(Exception):
    """Input that this script cannot judge."""


def require(holds: object, flaw: str) -> None:
    if not holds:
        raise Invalid(flaw)


def unhex(text: object, name: str, size: int = 32) -> bytes:
    if not isinstance(text, str) or not re.fullmatch("[0-9a-f]{2}" * size, text):
        raise Invalid(f"`{name}` is not {2 * size} lower-case hex digits")
    return bytes.fromhex(text)


def shuffle(seed: bytes, label: str, cards: list[str]) -> list[str]:
    """The deck, top first, that `cards` in table order become."""
    prefix = seed + label.encode()
    blocks = (hashlib.sha256(prefix + n.to_bytes(4, "big")).digest() for n in itertools.count())
    words = (word for block in blocks for word in struct.unpack(">8I", block))
    deck = list(cards)
    for size in range(len(deck), 1, -1):
        other = next(word for word in words if word < 2**32 - 2**32 % size) % size
        deck[size - 1], deck[other] = deck[other], deck[size - 1]
    return deck


def deal(seed: bytes, terms: Json) -> dict[str, list[str]]:
    game, version = terms["game"], terms["rules_version"]
    if (game, version) not in DECKS:
        raise Unreadable(f"this script does not know rules version {version!r} of {game!r}")
    decks = dict(DECKS[game, version])
    if game == "orchard" and terms["options"]["score_order"] == "shuffled":
        decks |= {f"score:{color}": (1, "1 2 3 4") for color in COLORS.split()}
    return {
        label: shuffle(seed, label, [card for card in cards.split() for _ in range(copies)])
        for label, (copies, cards) in decks.items()
    }


def deal_seed(secret: bytes, log: list[Json]) -> bytes:
    terms = log[0]
    if "seed" in terms:
        return unhex(terms["seed"], "seed")
    entropy = [""] * len(terms["seats"])
    for data in log:
        if data["type"] in ("player_joined", "player_left"):
            entropy[data["seat"]] = data.get("entropy", "")
    return hmac.digest(secret, b"deal" + rfc8785.dumps(entropy), "sha256")


def hashed_time(text: str, seq: int) -> str:
    """The one spelling that is hashed, for any spelling of the very same instant."""
    spelled = TIME.fullmatch(text)
    if not spelled:
        raise Invalid(f"seq {seq}: `at` is not a time in whole milliseconds")
    if not spelled["zone"]:
        raise Unreadable(f"seq {seq}: `at` has no time zone; if it is in UTC, end it with Z")
    moment = datetime.fromisoformat(text.upper()).astimezone(UTC)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def check_chain(secret: bytes, events: list[Json]) -> bytes:
    """Returns the last hash."""
    head = bytes(32)
    for seq, event in enumerate(events, start=1):
        whole = isinstance(event, dict) and event.keys() == {"at", "data", "hash", "seq"}
        require(whole, f"seq {seq}: an event has exactly `seq`, `at`, `data` and `hash`")
        require(event["seq"] == seq, f"seq {seq}: event {event['seq']!r} stands in its place")
        at = hashed_time(event["at"], seq)
        hashed = rfc8785.dumps({"at": at, "data": event["data"], "seq": event["seq"]})
        head = hmac.digest(secret, head + hashed, "sha256")
        require(event["hash"] == head.hex(), f"seq {seq}: the hash does not match")
    return head


def has_small_order(point: bytes) -> bool:
    """Whether eight times a point of Ed25519 is the neutral one. Such a key "signs" anything."""
    p = 2**255 - 19
    d = -121665 * pow(121666, -1, p)
    y = int.from_bytes(point, "little") % 2**255
    for _ in range(3):
        xx = (y * y - 1) * pow(d * y * y + 1, p - 2, p)
        y = (y * y + xx) * pow(2 + xx - y * y, p - 2, p) % p
    return y == 1


def has_signed(key: str, message: bytes, signature: str) -> bool:
    signer, value = unhex(key, "key"), unhex(signature, "value", 64)
    try:
        Ed25519PublicKey.from_public_bytes(signer).verify(value, message)
    except InvalidSignature:
        return False
    return not (has_small_order(signer) or has_small_order(value[:32]))


def check_seats(match: str, events: list[Json]) -> dict[int, str]:
    """Checks what seats have signed, and returns the key of each seat that has one."""
    terms = events[0]["data"]
    own = [seat for seat, it in enumerate(terms["seats"]) if it["kind"] == "player"]
    keys = {seat: terms["signing_key"] for seat in own if "signing_key" in terms}
    inherited = terms["fork"]["moves"] if "fork" in terms else 0
    last_act = dict.fromkeys(own, 1)
    forfeited: set[int] = set()
    moves: list[Json] = []
    for seq, (before, event) in enumerate(itertools.pairwise(events), start=2):
        data, earlier = event["data"], before["data"]
        kind, seat, signed = data["type"], data.get("seat"), data.get("signed")
        if kind in ("player_joined", "player_left"):
            keys.pop(seat, None)
            keys |= {seat: data["signing_key"]} if "signing_key" in data else {}
        is_move = kind == "move_played"
        is_own = (is_move and inherited <= 0) or data.get("reason") == "resigned"
        inherited -= is_move
        needs_signature = is_own and seat in keys and seat not in forfeited
        require(signed or not needs_signature, f"seq {seq}: seat {seat} did not sign this")
        require(needs_signature or signed is None, f"seq {seq}: nobody can have signed this")
        if signed:
            seen, index = signed["seen"], signed["index"]
            if index == 0:
                moves, in_place = [], last_act[seat] <= seen < seq
            else:
                last = earlier.get("signed", {})
                place = (earlier["type"], earlier.get("seat"), last.get("seen"), last.get("index"))
                in_place = is_move and place == (kind, seat, seen, index - 1)
            require(in_place, f"seq {seq}: the signature is used twice or out of its place")
            content = {"head": events[seen - 1]["hash"], "id": match, "seat": seat}
            if is_move:
                moves.append(data["move"])
                message = b"kharman-move-v1" + rfc8785.dumps(content | {"moves": moves})
            else:
                message = b"kharman-resign-v1" + rfc8785.dumps(content)
            is_genuine = has_signed(keys[seat], message, signed["value"])
            require(is_genuine, f"seq {seq}: seat {seat} did not sign this")
        if is_move or kind == "player_joined":
            last_act[seat] = seq
        elif kind == "seat_forfeited":
            forfeited.add(seat)
    return keys


def log_version(log: list[Json]) -> int:
    """An older log stays version 1 until it gains what that lacks."""
    is_new = any(
        "signing_key" in data
        or data.get("reason") in NEW_REASONS
        or (data.get("reason") == "declined" and before["type"] == "player_left")
        for before, data in itertools.pairwise(log)
    )
    return 2 if is_new or "version" in log[0] else 1


def check_signature(signature: Json, message: bytes, key: str | None) -> None:
    require(set(signature) == {"key", "value"}, "a signature has exactly `key` and `value`")
    is_genuine = has_signed(signature["key"], message, signature["value"])
    require(is_genuine, "the signature is not of this content by this key")
    require(key in (None, signature["key"]), f"it is signed by {signature['key']}, not by --key")


def check_receipt(receipt: Json, key: str | None) -> None:
    unhex(receipt["id"], "id", 16)
    signed = {name: receipt[name] for name in ("head", "id", "seq")}
    known = {"format", "version", "signature", *signed}
    require(receipt.keys() == known, f"unknown fields {sorted(receipt.keys() - known)}")
    check_signature(receipt["signature"], b"kharman-receipt-v1" + rfc8785.dumps(signed), key)


def check(export: Json, key: str | None) -> dict[int, str]:
    """Returns the key of each seat that signed."""
    require(export.keys() <= FIELDS, f"unknown fields {sorted(export.keys() - FIELDS)}")
    secret = unhex(export["secret"], "secret")
    head = check_chain(secret, export["events"])
    log = [event["data"] for event in export["events"]]
    require(log and log[0]["type"] == "match_created", "seq 1: it is not match_created")
    committed = log[0]["commitment"] == hashlib.sha256(secret).hexdigest()
    require(committed, "seq 1: the secret is not the one that the server committed to")
    require(log[0]["id"] == export["id"], "seq 1: these are the events of another match")
    if {"type": "match_started"} in log:
        seed = deal_seed(secret, log[: log.index({"type": "match_started"})])
        require(export["deal_seed"] == seed.hex(), "`deal_seed` does not follow from the log")
        require(export["deal"] == deal(seed, log[0]), "`deal` is not what the deal seed shuffles")
    else:
        require(export.keys().isdisjoint({"deal", "deal_seed"}), "it never started, yet has a deal")
    seat_keys = check_seats(export["id"], export["events"])
    ended = log[-1]["type"] in ("match_finished", "match_aborted")
    require(ended, f"seq {len(log) + 1}: the match has no ending")
    require(export["version"] == log_version(log), "`version` is not that of these events")
    check_signature(export["signature"], b"kharman-match-v1" + head, key)
    return seat_keys


def without_duplicates(pairs: list[tuple[str, Any]]) -> Json:
    """Two readers could take different values of a repeated key."""
    fields: Json = {}
    for name, value in pairs:
        if name in fields:
            raise Unreadable(f"duplicate key {name!r}")
        fields[name] = value
    return fields


def number(text: str) -> float:
    """A whole number reads alike however it is written: 3.0 is 3."""
    value = float(text)
    return int(value) if value.is_integer() and abs(value) < 2**53 else value


def no_such_number(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON number")


def documents(files: list[str], kind: str) -> Iterator[tuple[str, Json]]:
    """Each export or receipt in some files, with where it starts."""
    for file in files:
        content = sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes()
        name = f" of {file}" if len(files) > 1 else ""
        found = list(values(content))
        if not found:
            raise Unreadable(f"{file if name else 'the input'} is empty")
        for place, document in found:
            if not isinstance(document, dict) or document.get("format") != f"kharman-{kind}":
                noun = "match export" if kind == "match" else kind
                raise Unreadable(f"{place}{name}: not a {noun}")
            if (version := document.get("version")) not in VERSIONS[kind] or version is True:
                raise Unreadable(f"{place}{name}: format version {version!r} is not known")
            yield place + name, document


def values(content: bytes) -> Iterator[tuple[str, Any]]:
    """The JSON values in a file, in a row or as a list, plain or in gzip."""
    decoder = json.JSONDecoder(
        object_pairs_hook=without_duplicates, parse_float=number, parse_constant=no_such_number
    )
    not_blank = re.compile(r"[^ \t\r\n\ufeff]")
    line, start, end = 1, 0, 0
    try:
        content = gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content
        is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        text = content.decode("utf-16" if is_utf16 else "utf-8")
        while found := not_blank.search(text, end):
            line, start = line + text.count("\n", start, found.start()), found.start()
            value, end = decoder.raw_decode(text, start)
            if isinstance(value, list):
                yield from ((f"line {line} (item {n})", it) for n, it in enumerate(value, start=1))
            else:
                yield f"line {line}", value
    except (ValueError, RecursionError, EOFError, zlib.error) as error:
        raise Unreadable(f"cut short, or not JSON: {error}") from None


@contextmanager
def blaming(what: str) -> Iterator[None]:
    try:
        yield
    except Invalid as flaw:
        raise Invalid(f"{what}: {flaw}") from None
    except (LookupError, TypeError, ValueError, OverflowError, RecursionError) as error:
        raise Invalid(f"{what} is malformed: {error!r}") from None


def verify(args: argparse.Namespace) -> tuple[int, list[str]]:
    """Returns the number of exports, and a line for each seat that signed."""
    key, head = args.key, args.head
    receipts, notes = [], []
    for place, receipt in documents(args.receipt, "receipt"):
        with blaming(f"the receipt on {place}"):
            check_receipt(receipt, key)
        receipts.append(receipt)
    endings: dict[str, tuple[str, str]] = {}
    count, head_found = 0, head is None
    for place, export in documents(args.file, "match"):
        with blaming(f"the match on {place}"):
            seat_keys = check(export, key)
            log = [event["data"] for event in export["events"]]
            for seat, wanted in args.seat_key:
                # Anyone can give a seat a key that never signs.
                has_acted = any(it.get("seat") == seat and it.get("signed") for it in log)
                is_signer = has_acted and seat_keys.get(seat) == wanted
                require(is_signer, f"seat {seat} signed nothing with {wanted}")
            for seat, found in sorted(seat_keys.items()):
                moves = [it for it in log if it["type"] == "move_played" and it["seat"] == seat]
                share = f"{sum(bool(it.get('signed')) for it in moves)} of its {len(moves)} moves"
                notes.append(f"seat {seat} of match {export['id']} signed {share} with {found}")
            events = [(event["seq"], event["hash"]) for event in export["events"]]
            for it in (it for it in receipts if it["id"] == export["id"]):
                held = (it["seq"], it["head"]) in events
                require(held, f"seq {it['seq']}: it contradicts the receipt")
            ending, earlier = endings.setdefault(export["id"], (events[-1][1], place))
            clash = f"it contradicts {earlier}: match {export['id']} has two endings"
            require(ending == events[-1][1], clash)
        count += 1
        head_found |= any(hash == head for _, hash in events)
    require(head_found, "no event has the hash of --head, so this is not the log you saw")
    for receipt in receipts:
        if receipt["id"] not in endings:
            raise Unreadable(f"no export is of match {receipt['id']}, which a receipt is for")
    return count, notes


def hex_argument(text: str) -> str:
    if not re.fullmatch("[0-9a-f]{64}", text := text.strip().lower()):
        raise argparse.ArgumentTypeError("expected 64 hex digits")
    return text


def seat_key_argument(text: str) -> tuple[int, str]:
    seat, _, key = text.partition("=")
    return int(seat), hex_argument(key)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="+", help="one export or many; - reads standard input")
    parser.add_argument("--key", type=hex_argument, help="the public key that must have signed")
    parser.add_argument("--head", type=hex_argument, help="the hash of an event that you saw")
    parser.add_argument("--receipt", action="append", default=[], help="a file of signed receipts")
    parser.add_argument(
        "--seat-key",
        type=seat_key_argument,
        action="append",
        default=[],
        metavar="SEAT=HEX",
        help="the public key with which a seat must have signed",
    )
    args = parser.parse_intermixed_args()
    try:
        count, notes = verify(args)
    except Invalid as flaw:
        print(f"invalid: {flaw}")
        return 1
    except (OSError, Unreadable) as cause:
        print(f"verify.py: {cause}", file=sys.stderr)
        return 2
    signer = f"signed by {args.key}" if args.key else "the signer was not checked (give --key)"
    print(f"valid: {count} {'match' if count == 1 else 'matches'}; {signer}")
    for note in notes:
        print(f"note: {note}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
