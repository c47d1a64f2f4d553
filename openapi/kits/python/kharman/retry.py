"""Which failures pass, and how long to wait for that."""

import logging
import random
import ssl
import time

import httpx
from kharman_client.models import Problem

from .link import Link

LOG = logging.getLogger("kharman")
FIRST_PAUSE, LONGEST_PAUSE = 0.1, 5.0
LOST = (httpx.NetworkError, httpx.TimeoutException, httpx.RemoteProtocolError, httpx.ProxyError)


class Refusal(Exception):
    """An error answer. Act on `problem.code`, which is `unknown` or `redirected` from a proxy."""

    def __init__(self, response: httpx.Response) -> None:
        try:
            self.problem = Problem.from_dict(response.json())
        except (ValueError, KeyError, TypeError):
            status, title = response.status_code, response.reason_phrase
            self.problem = Problem(
                type_="about:blank", title=title, status=status, code="unknown", detail=title
            )
        if response.has_redirect_location:
            address = response.url.join(response.headers["Location"])
            self.problem.code = "redirected"
            self.problem.detail = f"the server is at another address: {address}"
        seconds = response.headers.get("Retry-After", "")
        self.retry_after = int(seconds) if seconds.isdecimal() else None
        super().__init__(f"{self.problem.status} {self.problem.code}: {self.problem.detail}")

    @property
    def is_passing(self) -> bool:
        status = self.problem.status
        return (status in (408, 429) or status >= 500) and self.problem.cause != "damaged_match"


def is_about_a_certificate(failure: BaseException | None) -> bool:
    while failure and not isinstance(failure, ssl.SSLCertVerificationError):
        failure = failure.__cause__ or failure.__context__
    return failure is not None


class Backoff:
    """The pauses between the attempts of one run of failures."""

    def __init__(self, link: Link, patience: float) -> None:
        self._link, self._patience = link, patience
        self.reset()

    def reset(self) -> None:
        self._deadline: float | None = None
        self._pause = FIRST_PAUSE

    async def wait(self, failure: Exception, seconds: float | None = None) -> None:
        """Sleeps, or raises `failure` if the next attempt would come too late, or in vain."""
        if self._deadline is None:
            self._deadline = time.monotonic() + self._patience
        seconds = max(seconds or 0, self._pause * random.uniform(0.5, 1))
        if time.monotonic() + seconds > self._deadline or is_about_a_certificate(failure):
            raise failure
        LOG.info("retrying in %.1f s after %r", seconds, failure)
        await self._link.sleep(seconds)
        self._pause = min(2 * self._pause, LONGEST_PAUSE)
