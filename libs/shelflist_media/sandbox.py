"""Long-lived child processes for media parsers, so that one bad file costs one file."""

import asyncio
import os
import pickle
import signal
import socket
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import Self

import msgspec

from shelflist_events.activity import note_step
from shelflist_events.text import decode_path
from shelflist_events.work import FileSpec
from shelflist_media.sandbox_protocol import Call, Reply, Request

CORES = min(max(os.cpu_count() or 2, 2), 8)

_IDLE_S = 15
_GATHER_S = 0.004  # Replies pile up this long, so that the parent does not wake for each file.
_VOLUME_CHECK_S = 5
_CRASHES = {-crash for crash in (signal.SIGSEGV, signal.SIGABRT, signal.SIGFPE, signal.SIGILL)}
_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "OMP_THREAD_LIMIT"), "1")

_decode_reply = msgspec.json.Decoder(Reply).decode


class Sandbox:
    """A pool whose children start on demand and end when idle."""

    def __init__(self, cache: Path, *, background: bool, size: int = CORES) -> None:
        self._cache = cache
        self._niceness = 19 if background else 10
        self._size = size
        self._slots = asyncio.Semaphore(size)
        self._busy = 0
        self._idle: dict[_Child, asyncio.TimerHandle] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(
        self, _kind: type | None, _error: BaseException | None, _trace: TracebackType | None
    ) -> None:
        for child in list(self._idle):
            self._retire(child)

    def prepare(self, function: str) -> None:
        """Have the free children start and import a function that will soon be called."""
        for child in [self._take() for _ in range(self._size - self._busy)]:
            child.hint(Request(function, [], self._cache, 0))
            self._rest(child)

    async def run(self, function: str, calls: Sequence[Call], time_limit_s: float) -> list[Reply]:
        """Return one reply per call of `function(location, spec, cache)`, named `module:name`."""
        replies: list[Reply] = []
        note_step("waiting for a parser")
        async with self._slots:
            while waiting := list(calls[len(replies) :]):
                try:
                    await self._ask(Request(function, waiting, self._cache, time_limit_s), replies)
                except _ChildDiedError as died:
                    replies.append(_blame(died.status))
                except TimeoutError:
                    if not await self._volume_answers(calls[len(replies)]):
                        hung = Reply(
                            "denied", reason="The volume does not answer. Check the mount."
                        )
                        return replies + [hung] * (len(calls) - len(replies))
                    reason = f"Reading it took more than {time_limit_s:g} s."
                    replies.append(Reply("bad", reason=reason))
        return replies

    async def _ask(self, request: Request, replies: list[Reply]) -> None:
        child = self._take()
        self._busy += 1
        try:
            await child.ask(request, replies)
        except BaseException:
            child.kill()
            raise
        finally:
            self._busy -= 1
        self._rest(child)

    def _rest(self, child: "_Child") -> None:
        self._idle[child] = asyncio.get_running_loop().call_later(_IDLE_S, self._retire, child)

    async def _volume_answers(self, call: Call) -> bool:
        check = "shelflist_media.sandbox_child:list_folder"
        replies: list[Reply] = []
        with suppress(TimeoutError, _ChildDiedError):
            await self._ask(Request(check, [call], self._cache, _VOLUME_CHECK_S), replies)
        return bool(replies) and replies[0].verdict == "done"

    def _take(self) -> "_Child":
        while self._idle:
            child, retirement = self._idle.popitem()
            retirement.cancel()
            if child.alive:
                return child
            child.kill()
        return _Child(self._niceness)

    def _retire(self, child: "_Child") -> None:
        self._idle.pop(child).cancel()
        child.kill()


class _ChildDiedError(Exception):
    def __init__(self, status: int) -> None:
        self.status = status


class _Child:
    def __init__(self, niceness: int) -> None:
        self._channel, theirs = socket.socketpair()
        self._channel.setblocking(False)
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "shelflist_media.sandbox_child", str(theirs.fileno())],
                env=os.environ | _ONE_THREAD,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                process_group=0,  # Not a session, which Linux would give a share of its own.
            )
        # From here, so that it holds for the imports too. Linux derives the disk priority from it.
        with suppress(ProcessLookupError):
            os.setpriority(os.PRIO_PROCESS, self._process.pid, min(os.nice(0) + niceness, 19))

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def hint(self, request: Request) -> None:
        """Send a request without calls, which gets no reply."""
        with suppress(OSError):
            self._channel.send(pickle.dumps(request))

    async def ask(self, request: Request, replies: list[Reply]) -> None:
        """Add the replies as they come, so that those before a crash or a hang are kept."""
        loop = asyncio.get_running_loop()
        expected, unfinished = len(replies) + len(request.calls), b""
        with suppress(ConnectionError):
            await loop.sock_sendall(self._channel, pickle.dumps(request))
            while True:
                _note_reading(request.calls[len(replies) - expected])
                async with asyncio.timeout(request.time_limit_s):
                    received = await loop.sock_recv(self._channel, 1 << 20)
                if not received:
                    break
                *lines, unfinished = (unfinished + received).split(b"\n")
                replies.extend(map(_decode_reply, lines))
                if len(replies) == expected:
                    return
                await asyncio.sleep(_GATHER_S)
        raise _ChildDiedError(await asyncio.to_thread(self._process.wait))

    def kill(self) -> None:
        self._channel.close()
        if self.alive:
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
            # Reaped later: a process inside a hung mount does not die at once.
            asyncio.get_running_loop().call_later(1, self._process.poll)


def _note_reading(call: Call) -> None:
    """Name the file by its spec: a location can be a signed address."""
    note_step("reading", decode_path(call.spec.location) if isinstance(call.spec, FileSpec) else "")


def _blame(status: int) -> Reply:
    if status in _CRASHES:
        return Reply("bad", reason=f"It crashed the decoder ({signal.Signals(-status).name}).")
    return Reply("fault", reason=f"The process that read it was stopped (status {status}).")
