"""A parser that misbehaves as its file's name says."""

import ctypes
import errno
import os
import signal
import time

from shelflist_media.errors import BadMediaError


def parse(location, _spec, cache):
    match os.path.basename(location):
        case "hang":
            time.sleep(600)
        case "crash":
            ctypes.string_at(0)
        case "greedy":
            return len(bytes(8 << 30))
        case "bad":
            raise BadMediaError("It is \0not media.")
        case "surprise":
            raise KeyError("box")
        case "flaky":
            raise OSError(errno.EIO, os.strerror(errno.EIO))
        case "hoarding":
            hoard = [b"x" * (100 << 20)]
            hoard.append(hoard)
            until = time.process_time() + 0.05
            while time.process_time() < until:
                pass
            return os.getpid()
        case "killed":
            os.kill(os.getpid(), signal.SIGKILL)
    return cache.store(location.encode(), "txt")
