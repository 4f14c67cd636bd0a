"""Calls that may never return, kept apart by volume so that a hung mount costs only itself."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import BinaryIO, TypeVar

from shelflist_gateway.files.refusals import not_found, unavailable
from shelflist_media.sandbox import Sandbox

T = TypeVar("T")

MOST_THREADS = 16


class Volume:
    """Threads and parsers for one library root, or for the cache."""

    def __init__(self, sandbox: Sandbox, patience_s: float) -> None:
        self.sandbox = sandbox
        self.patience_s = patience_s
        self._threads = asyncio.Semaphore(MOST_THREADS)

    async def call(self, function: Callable[..., T], *arguments: object) -> T:
        try:
            async with asyncio.timeout(self.patience_s):
                await self._threads.acquire()
                return await asyncio.wrap_future(self._start(function, arguments))
        except TimeoutError:
            raise unavailable("The volume does not answer. Check the mount.") from None
        except (FileNotFoundError, NotADirectoryError):
            raise not_found() from None
        except OSError as error:
            raise unavailable(f"The file cannot be read: {error.strerror}.") from None

    def close(self, file: BinaryIO) -> None:
        """Closing can hang as well, and nobody needs to wait for it."""
        threading.Thread(target=file.close, daemon=True).start()

    def _start(self, function: Callable[..., T], arguments: tuple[object, ...]) -> Future[T]:
        """Use a daemon thread: Python waits for a pool's threads before it exits."""
        loop, outcome = asyncio.get_running_loop(), Future[T]()
        outcome.set_running_or_notify_cancel()

        def run() -> None:
            try:
                outcome.set_result(function(*arguments))
            except Exception as error:
                outcome.set_exception(error)
            with suppress(RuntimeError):  # The loop has ended.
                loop.call_soon_threadsafe(self._threads.release)

        threading.Thread(target=run, daemon=True).start()
        return outcome
