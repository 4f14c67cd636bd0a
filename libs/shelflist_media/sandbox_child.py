"""The child process in which media is parsed."""

import gc
import os
import pickle
import resource
import signal
import socket
import stat
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pkgutil import resolve_name

import msgspec

from shelflist_events.text import clean_name
from shelflist_media.cache import Cache
from shelflist_media.errors import BadMediaError
from shelflist_media.memory import release_memory
from shelflist_media.sandbox_protocol import Call, Reply, Request

MEMORY_LIMIT_MB = 1536
_HEAVY_CPU_S = 0.02

_Function = Callable[[str, object, Cache], object]


def list_folder(location: str, _spec: object, _cache: Cache) -> None:
    """Touch the volume under a file, to tell a hung mount from a hung parser."""
    os.statvfs(location)
    os.listdir(os.path.dirname(location))


def _answer(function: _Function, call: Call, cache: Cache) -> Reply:
    try:
        if os.path.isabs(call.location) and not stat.S_ISREG(os.stat(call.location).st_mode):
            raise BadMediaError("It is a pipe, socket or device, not a regular file.")
        cache.stored.clear()
        value = msgspec.json.encode(function(call.location, call.spec, cache))
        return Reply("done", msgspec.Raw(value), tuple(dict.fromkeys(cache.stored)))
    except BadMediaError as error:
        return Reply("bad", reason=clean_name(str(error)))
    except MemoryError:
        return Reply("bad", reason=f"Reading it needs more than {MEMORY_LIMIT_MB} MB of memory.")
    except (FileNotFoundError, NotADirectoryError):
        return Reply("missing")
    except PermissionError:
        return Reply("denied", reason="Permission denied. Let Shelflist's user read it, then scan.")
    except OSError as error:
        return Reply("fault", reason=clean_name(error.strerror or str(error)))
    except Exception as error:  # Parsers raise anything on a damaged file.
        return Reply(
            "bad", reason=clean_name(f"It cannot be read: {type(error).__name__}: {error}")
        )


@lru_cache
def _load(name: str) -> _Function:
    function: _Function = resolve_name(name)
    gc.freeze()  # What was imported is never walked again, which makes a collection cheap.
    return function


def _serve(channel: socket.socket) -> None:
    requests = channel.makefile("rb")
    while True:
        request: Request = pickle.load(requests)
        function, cache = _load(request.function), Cache(request.cache)
        for call in request.calls:
            signal.alarm(int(request.time_limit_s) + 30)  # Ends a hang that outlives the parent.
            began = time.process_time()
            channel.sendall(msgspec.json.encode(_answer(function, call, cache)) + b"\n")
            if time.process_time() - began > _HEAVY_CPU_S:
                release_memory()  # Decoders are cycles, which hold megabytes that gc cannot see.
        signal.alarm(0)


def main() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # Already lower, or not supported.
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT_MB << 20,) * 2)
    with suppress(EOFError, ConnectionError):
        _serve(socket.socket(fileno=int(sys.argv[1])))


if __name__ == "__main__":
    main()
