"""Telling bad contents from a failing volume, whatever a parser raises."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager

from shelflist_media.errors import BadMediaError

# A corrupt offset makes a parser seek where no file reaches. That is not the volume's fault.
_CAUSED_BY_CONTENTS = (None, errno.EINVAL, errno.EOVERFLOW)


@contextmanager
def blaming_contents(reason: str) -> Iterator[None]:
    """Turn what a parser raises into a `BadMediaError`, unless the volume failed under it.

    Parsers raise nearly anything on corrupt input, and some wrap I/O errors in their own.
    """
    try:
        yield
    except (BadMediaError, MemoryError):
        raise
    except Exception as error:
        raise _volume_fault(error) or BadMediaError(reason) from error


def _volume_fault(error: BaseException | None) -> OSError | None:
    while error:
        if isinstance(error, OSError) and error.errno not in _CAUSED_BY_CONTENTS:
            return OSError(error.errno, error.strerror, error.filename)
        error = error.__context__
    return None
