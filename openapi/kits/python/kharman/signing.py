"""Gives a player's key to the seats that they take, and signs what those seats do."""

from typing import Any

import rfc8785
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from kharman_client.models import Match

Body = dict[str, Any]


class Signer:
    def __init__(self, pem: str) -> None:
        problem = "signing_key must be an Ed25519 private key in PEM, with no password"
        try:
            key = load_pem_private_key(pem.encode(), password=None)
        except (ValueError, TypeError) as error:
            raise ValueError(problem) from error
        if not isinstance(key, Ed25519PrivateKey):
            raise ValueError(problem)
        self._key = key
        self.public_key = key.public_key().public_bytes_raw().hex()

    def with_key(self, body: Body) -> Body:
        """For a request that may seat the player."""
        if "seats" in body and all(seat["kind"] != "me" for seat in body["seats"]):
            return body
        return {"signing_key": self.public_key} | body

    def signed(self, body: Body, seen: Match) -> Body:
        """For a move, a turn or a resignation that was decided on `seen`."""
        seat = body.get("seat", seen.seat)
        if not any(it.seat == seat and it.signing_key for it in seen.seats):
            return body

        def sign(purpose: bytes, **what: Any) -> str:
            place = {"head": seen.head, "id": seen.id, "seat": seat}
            return self._key.sign(purpose + rfc8785.dumps(place | what)).hex()

        proof: Body
        if "move" in body:
            proof = {"signature": sign(b"kharman-move-v1", moves=[body["move"]])}
        elif "moves" in body:
            starts = (body["moves"][: index + 1] for index in range(len(body["moves"])))
            proof = {"signatures": [sign(b"kharman-move-v1", moves=it) for it in starts]}
        else:
            proof = {"signature": sign(b"kharman-resign-v1")}
        return {"expected_seq": seen.seq} | proof | body
