#!/usr/bin/env python3
"""Lets the users of a chat play on Kharman. It stores nothing and never polls.

The chat posts each command to /chat, again if it gets no 2xx, and shows what is posted to CHAT_URL.
It needs `pip install httpx standardwebhooks`, and the settings that it reads below.
"""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from os import environ
from typing import Any

import httpx
from standardwebhooks.webhooks import Webhook

TOKEN = {"Authorization": f"Bearer {environ['APP_TOKEN']}"}
KHARMAN = httpx.Client(base_url=f"{environ['URL']}/v1", headers=TOKEN, timeout=30)
CHAT = httpx.Client(base_url=environ["CHAT_URL"])
WEBHOOK = Webhook(environ["WEBHOOK_SECRET"])


def call(user: str, path: str, body: Any = None, key: str | None = None) -> Any:
    headers = {"Kharman-User": user} | ({"Idempotency-Key": key} if key else {})
    answer = KHARMAN.request("POST" if key else "GET", path, json=body, headers=headers)
    # A 409 is a button that was pressed twice, or too late.
    return None if answer.status_code == 409 else answer.raise_for_status().json()


def show(user: str, match: Any) -> None:
    if match and match["legal_moves"]:
        labels, at = enumerate(match["move_texts"]), f"{match['id']} {match['seq']}"
        buttons = {label: f"move {at} {index}" for index, label in labels}
        message = {"to": user, "text": match["text"], "buttons": buttons}
        CHAT.post("", json=message).raise_for_status()


def obey(user: str, channel: str, command: str, key: str) -> None:
    match command.split():
        case ["play", game, rival]:
            for name in (user, rival):
                KHARMAN.put(f"apps/me/users/{name}", json={"name": name}).raise_for_status()
            seats = [{"kind": "me"}, {"kind": "open"}]
            terms = {"game": game, "seats": seats, "visibility": "unlisted", "label": channel}
            call(rival, f"matches/{call(user, 'matches', terms, key)['id']}/join", {}, key)
        case ["move", match, seq, index]:
            move = call(user, f"matches/{match}?at={seq}")["legal_moves"][int(index)]
            request = {"move": move, "expected_seq": int(seq)}
            show(user, call(user, f"matches/{match}/moves?lang=en", request, key))


def tell(kind: str, data: Any) -> None:
    for user in (seat["user"] for seat in data["seats"] if kind == "match.turn" and "user" in seat):
        show(user, call(user, f"matches/{data['match']}?lang=en"))
    if kind == "match.finished" and "label" in data:
        text = [f"The match of {data['game']} ends {data['scores']}."]
        CHAT.post("", json={"to": data["label"], "text": text}).raise_for_status()


class Bridge(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        """An error closes the connection with no answer, so either sender tries again."""
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if self.path == "/chat":
            obey(**json.loads(body))
        else:
            item = WEBHOOK.verify(body, dict(self.headers))
            tell(item["type"], item["data"])
        self.send_response(204)
        self.end_headers()


ThreadingHTTPServer(("127.0.0.1", int(environ["PORT"])), Bridge).serve_forever()
