"""The two ways to wait: by blocking, and under asyncio.

The rest of the kit is written once, as coroutines that wait only through a `Link`. Over a
`BlockingLink` they never suspend, so `run` and `iterate` drive them with no event loop.
"""

import asyncio
import threading
from collections.abc import AsyncGenerator, Callable, Coroutine, Iterator
from contextlib import aclosing, nullcontext, suppress
from functools import cache
from typing import Any, Protocol, TypeVar

import httpx
from httpx_sse import EventSource, ServerSentEvent

T = TypeVar("T")
Job = Coroutine[Any, Any, None]
Cancel = Callable[[], object]

REQUESTS_AT_ONCE = 16
UNLIMITED = httpx.Limits(max_connections=None, max_keepalive_connections=None)
# Loading the roots takes longer than most requests, and an app has a client for each user.
trusted_roots = cache(httpx.create_ssl_context)


class Bell(Protocol):
    def ring(self) -> None: ...

    async def wait(self, seconds: float | None) -> None:
        """Waits at most so long for a ring, which may have come since the last wait."""


class Link(Protocol):
    async def send(self, request: httpx.Request, *, stream: bool) -> httpx.Response:
        """One attempt. Only the body of a stream that has succeeded is left to be read."""

    def chunks(self, response: httpx.Response) -> AsyncGenerator[bytes, None]: ...

    def frames(self, response: httpx.Response) -> AsyncGenerator[ServerSentEvent, None]: ...

    async def sleep(self, seconds: float) -> None: ...

    def bell(self) -> Bell: ...

    def start(self, job: Job) -> Cancel:
        """Does a job beside its caller if that takes no thread, and otherwise at once."""

    def spawn(self, job: Callable[["Link"], Job]) -> Cancel:
        """Does a job in the background, over a link of its own."""

    async def close(self) -> None: ...


def run(job: Coroutine[Any, Any, T]) -> T:
    try:
        job.send(None)
    except StopIteration as end:
        result: T = end.value
        return result
    job.close()
    raise TypeError("only AsyncKharman and AsyncBot can await")


def iterate(items: AsyncGenerator[T, None]) -> Iterator[T]:
    try:
        while True:
            yield run(items.asend(None))
    except StopAsyncIteration:
        return
    finally:
        run(items.aclose())


class BlockingBell(threading.Semaphore):
    def ring(self) -> None:
        self.release()

    async def wait(self, seconds: float | None) -> None:
        self.acquire(timeout=seconds)


class BlockingLink:
    def __init__(self) -> None:
        self._http = httpx.Client(verify=trusted_roots(), limits=UNLIMITED)
        self._cancelled = threading.Event()

    async def send(self, request: httpx.Request, *, stream: bool) -> httpx.Response:
        response = self._http.send(request, stream=stream)
        if response.status_code != httpx.codes.OK:
            response.read()
        return response

    async def chunks(self, response: httpx.Response) -> AsyncGenerator[bytes, None]:
        try:
            for chunk in response.iter_bytes():
                yield chunk
        finally:
            response.close()

    async def frames(self, response: httpx.Response) -> AsyncGenerator[ServerSentEvent, None]:
        try:
            for frame in EventSource(response).iter_sse():
                # A thread cannot be interrupted, so it ends at the next frame or heartbeat.
                if self._cancelled.is_set():
                    raise asyncio.CancelledError
                yield frame
        finally:
            response.close()

    async def sleep(self, seconds: float) -> None:
        if self._cancelled.wait(seconds):
            raise asyncio.CancelledError

    def bell(self) -> Bell:
        return BlockingBell(0)

    def start(self, job: Job) -> Cancel:
        run(job)
        return lambda: None

    def spawn(self, job: Callable[[Link], Job]) -> Cancel:
        link = BlockingLink()

        def work() -> None:
            with suppress(asyncio.CancelledError), link._http:
                run(job(link))

        threading.Thread(target=work, name="kharman", daemon=True).start()
        return link._cancelled.set

    async def close(self) -> None:
        self._http.close()


class AsyncioBell:
    def __init__(self) -> None:
        self._rung = asyncio.Event()

    def ring(self) -> None:
        self._rung.set()

    async def wait(self, seconds: float | None) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._rung.wait()
        self._rung.clear()


class AsyncioLink:
    """httpx probes all of a client's connections for each request, and at length that is most of
    its work. So each request under way has a client to itself, and the others queue outside."""

    def __init__(self) -> None:
        self._turns = asyncio.Semaphore(REQUESTS_AT_ONCE)
        self._idle: list[httpx.AsyncClient] = []
        self._clients: list[httpx.AsyncClient] = []
        # The event loop holds its tasks only weakly.
        self._tasks: set[asyncio.Task[None]] = set()

    def _new_client(self) -> httpx.AsyncClient:
        self._clients.append(httpx.AsyncClient(verify=trusted_roots(), limits=UNLIMITED))
        return self._clients[-1]

    async def send(self, request: httpx.Request, *, stream: bool) -> httpx.Response:
        is_long_poll = b"wait=" in request.url.query
        async with nullcontext() if is_long_poll else self._turns:
            http = self._idle.pop() if self._idle else self._new_client()
            try:
                response = await http.send(request, stream=stream)
                if response.status_code != httpx.codes.OK:
                    await response.aread()
                return response
            finally:
                self._idle.append(http)

    async def chunks(self, response: httpx.Response) -> AsyncGenerator[bytes, None]:
        async with aclosing(response):
            async for chunk in response.aiter_bytes():
                yield chunk

    async def frames(self, response: httpx.Response) -> AsyncGenerator[ServerSentEvent, None]:
        async with aclosing(response), aclosing(EventSource(response).aiter_sse()) as frames:
            async for frame in frames:
                yield frame

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    def bell(self) -> Bell:
        return AsyncioBell()

    def start(self, job: Job) -> Cancel:
        task = asyncio.create_task(job)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task.cancel

    def spawn(self, job: Callable[[Link], Job]) -> Cancel:
        async def work() -> None:
            link = AsyncioLink()
            try:
                await job(link)
            finally:
                await link.close()

        return self.start(work())

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        for http in self._clients:
            await http.aclose()
