"""Requests that are repeated, with one key, until an answer comes that waiting would not change."""

import json
import re
import uuid
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import httpx
from kharman_client import AuthenticatedClient
from kharman_client.api.matches import get_match
from kharman_client.models import Match, Problem
from kharman_client.types import UNSET

from .link import Link, run
from .retry import LOST, Backoff, Refusal
from .signing import Signer

T = TypeVar("T")
LONG_POLL = 30
# With one `client` id on these, the stream need not repeat what a command has answered.
TAKE_CLIENT = ("/moves", "/turns", "/players/me/stream")
TAKES_A_SEAT = re.compile(r"/v1/matches(/\w+/(join|rematch|forks))?$")
IS_SIGNED = re.compile(r"/v1/matches/(\w+)/(moves|turns|resign)$")
# The extension of a request that holds the match on which it was decided, to spare reading that.
SEEN = "kharman.seen"


def unwrap(answer: T | Problem | None) -> T:
    """Narrows the type that a generated operation returns. Through a kit, a problem is raised."""
    if answer is None or isinstance(answer, Problem):
        raise ValueError(f"expected an answer with a body, and got {answer}")
    return answer


@dataclass(frozen=True)
class Session:
    """One caller's requests to one server."""

    link: Link
    url: str
    token: str | None = field(repr=False)
    user: str | None
    signer: Signer | None
    patience: float
    client: str = field(default_factory=lambda: uuid.uuid4().hex)

    @cached_property
    def http(self) -> httpx.AsyncClient:
        return AsyncFront(self)

    @cached_property
    def api(self) -> AuthenticatedClient:
        """For the generated `asyncio` operations, which wait as the link does."""
        return AuthenticatedClient(self.url, self.token or "").set_async_httpx_client(self.http)

    def backoff(self) -> Backoff:
        return Backoff(self.link, self.patience)

    async def read(self, match: str, **params: Any) -> Match:
        state: Match = unwrap(await get_match.asyncio(match, client=self.api, **params))
        return state

    async def open(self, path: str, **params: Any) -> httpx.Response:
        """An answer whose body is still to be read."""
        given = {name: value for name, value in params.items() if value is not None}
        return await self.send(self.http.build_request("GET", path, params=given), stream=True)

    async def send(self, request: httpx.Request, *, stream: bool) -> httpx.Response:
        """Gives a command a key, retries, and raises a `Refusal` for an error that stands."""
        if request.url.path.endswith(TAKE_CLIENT) and "client" not in request.url.params:
            request.url = request.url.copy_add_param("client", self.client)
        if request.method != "GET":
            request.headers.setdefault("Idempotency-Key", str(uuid.uuid4()))
        if request.method == "POST" and self.signer:
            request = await self._signed(request, self.signer)
        backoff = self.backoff()
        while True:
            try:
                response = await self.link.send(request, stream=stream)
            except LOST as failure:
                await backoff.wait(failure)
                continue
            if response.is_success or response.status_code == httpx.codes.NOT_MODIFIED:
                return response
            refusal = Refusal(response)
            if not refusal.is_passing:
                raise refusal
            await backoff.wait(refusal, refusal.retry_after)

    async def _signed(self, request: httpx.Request, signer: Signer) -> httpx.Request:
        act = IS_SIGNED.search(request.url.path)
        if not (act or TAKES_A_SEAT.search(request.url.path)):
            return request
        body = json.loads(request.content or "{}")
        if act:
            at = body.get("expected_seq", UNSET)
            body = signer.signed(
                body, request.extensions.get(SEEN) or await self.read(act[1], at=at)
            )
        else:
            body = signer.with_key(body)
        del request.headers["Content-Length"]
        return httpx.Request(
            "POST", request.url, headers=request.headers, json=body, extensions=request.extensions
        )

    @property
    def settings(self) -> dict[str, Any]:
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        if self.user is not None:
            headers["Kharman-User"] = self.user
        return {"base_url": self.url, "headers": headers, "timeout": LONG_POLL + 10}


class AsyncFront(httpx.AsyncClient):
    """What the generated operations call. It builds requests, and a session sends them."""

    def __init__(self, session: Session) -> None:
        super().__init__(transport=httpx.AsyncBaseTransport(), **session.settings)
        self._session = session

    async def send(self, request: httpx.Request, **settings: Any) -> httpx.Response:
        return await self._session.send(request, stream=settings.get("stream", False))


class BlockingFront(httpx.Client):
    def __init__(self, session: Session) -> None:
        super().__init__(transport=httpx.BaseTransport(), **session.settings)
        self._session = session

    def send(self, request: httpx.Request, **settings: Any) -> httpx.Response:
        return run(self._session.send(request, stream=settings.get("stream", False)))
