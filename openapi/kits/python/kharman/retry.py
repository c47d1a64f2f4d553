"""Requests that are repeated, with one key, until an answer comes that waiting would not change."""

import logging
import random
import time
import uuid
from typing import Any

import httpx
from kharman_client.models import Problem

LOG = logging.getLogger("kharman")
FIRST_PAUSE, LONGEST_PAUSE = 0.1, 5.0
LOST = (httpx.NetworkError, httpx.TimeoutException, httpx.RemoteProtocolError, httpx.ProxyError)
# With one `client` id on these, the stream need not repeat what a command has answered.
TAKE_CLIENT = ("/moves", "/turns", "/players/me/stream")


class Refusal(Exception):
    """An error answer. Act on `problem.code`, which is `unknown` if a proxy gave the answer."""

    def __init__(self, response: httpx.Response) -> None:
        try:
            self.problem = Problem.from_dict(response.json())
        except (ValueError, KeyError, TypeError):
            status, title = response.status_code, response.reason_phrase
            self.problem = Problem(
                type_="about:blank", title=title, status=status, code="unknown", detail=title
            )
        seconds = response.headers.get("Retry-After", "")
        self.retry_after = int(seconds) if seconds.isdecimal() else None
        super().__init__(f"{self.problem.status} {self.problem.code}: {self.problem.detail}")

    @property
    def is_passing(self) -> bool:
        status = self.problem.status
        return (status in (408, 429) or status >= 500) and self.problem.cause != "damaged_match"


class Backoff:
    """The pauses between the attempts of one run of failures."""

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._deadline: float | None = None
        self._pause = FIRST_PAUSE

    def wait(self, failure: Exception, seconds: float | None = None) -> None:
        """Sleeps, or raises `failure` if the next attempt would come too late."""
        if self._deadline is None:
            self._deadline = time.monotonic() + self._patience
        seconds = max(seconds or 0, self._pause * random.uniform(0.5, 1))
        if time.monotonic() + seconds > self._deadline:
            raise failure
        LOG.info("retrying in %.1f s after %r", seconds, failure)
        time.sleep(seconds)
        self._pause = min(2 * self._pause, LONGEST_PAUSE)


class RetryingClient(httpx.Client):
    """Gives each command a key, retries, and raises a `Refusal` for an error that stands."""

    def __init__(self, patience: float, **settings: Any) -> None:
        super().__init__(**settings)
        self.patience = patience
        self._id = uuid.uuid4().hex

    def send(self, request: httpx.Request, **settings: Any) -> httpx.Response:
        if request.url.path.endswith(TAKE_CLIENT) and "client" not in request.url.params:
            request.url = request.url.copy_add_param("client", self._id)
        if request.method != "GET":
            request.headers.setdefault("Idempotency-Key", str(uuid.uuid4()))
        backoff = Backoff(self.patience)
        while True:
            try:
                response = super().send(request, **settings)
                if not response.is_error:
                    return response
                response.read()
            except LOST as failure:
                backoff.wait(failure)
                continue
            refusal = Refusal(response)
            if not refusal.is_passing:
                raise refusal
            backoff.wait(refusal, refusal.retry_after)
