"""Going on with the work that a full disk stopped, once there is room."""

import asyncio
import errno
import os
import tempfile

from shelflist_actions.parked import retry_parked
from shelflist_catalog.parked import Selection, read_parked
from shelflist_runtime.context import Context

_NO_ROOM = tuple(map(os.strerror, (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)))
_ENOUGH_BYTES = 16 << 20  # More than an artifact takes, so that a retry is not in vain.


async def waits_for_room(context: Context) -> bool:
    return bool(await read_parked(context.catalog, _starved(context), 1))


async def retry_once_there_is_room(context: Context) -> bool:
    """Say whether anything was retried."""
    starved = _starved(context)
    return await asyncio.to_thread(_has_room, context) and await retry_parked(context, starved) > 0


def _starved(context: Context) -> Selection:
    return Selection(reasons=_NO_ROOM, node=context.node)


def _has_room(context: Context) -> bool:
    """Write, since free space says nothing of a quota."""
    try:
        with tempfile.TemporaryFile(dir=context.cache.scratch) as trial:
            trial.write(os.urandom(_ENOUGH_BYTES))
    except OSError:
        return False
    return True
