"""Making sure, on start and on reconnect, that the catalog is a projection of this very log."""

import structlog
from nats.js.errors import NotFoundError

from shelflist_bus.connection import Bus
from shelflist_bus.reader import Stored, StreamReader
from shelflist_catalog.database import Database
from shelflist_catalog.libraries import read_libraries
from shelflist_catalog.progress import Checkpoint, read_checkpoint, read_progress
from shelflist_catalog.sql import load_sql
from shelflist_events.base import Fact
from shelflist_events.subjects import ANSWERS, FACTS
from shelflist_events.walks import ScanStarted
from shelflist_projector.decoding import decode, heading_of
from shelflist_projector.rebuilding import replayed, swap_in
from shelflist_projector.replica import Replica
from shelflist_runtime.context import Context
from shelflist_runtime.errors import HaltError

SQL = load_sql(__file__)

RESTORING = "RESTORING"  # A stream that exists only while a restore is unfinished.

_LEADER_LOCK = 0x5E1F_0001

log = structlog.get_logger()


async def lead(db: Database) -> None:
    """Stand by until this connection is the only one that writes the catalog."""
    await db.execute("SELECT pg_advisory_lock(%(lock)s)", lock=_LEADER_LOCK)
    await db.execute(SQL["prepare"])


async def try_to_lead(db: Database) -> bool:
    return await db.value(bool, "SELECT to_json(pg_try_advisory_lock(%(lock)s))", lock=_LEADER_LOCK)


async def forget_catalog(db: Database) -> None:
    await db.execute(SQL["forget"])
    await db.execute(SQL["prepare"])


async def is_being_restored(bus: Bus) -> bool:
    try:
        await bus.js.stream_info(RESTORING)
    except NotFoundError:
        return False
    return True


async def refuse_half_a_log(bus: Bus) -> None:
    if await is_being_restored(bus):
        raise HaltError(
            "A restore into this instance has not finished. "
            "Wait for it, or run `shelflist restore FILE` again."
        )


async def record_halt(db: Database, reason: str) -> None:
    await db.execute(SQL["halt"], reason=reason)


async def ensure_catalog(context: Context, db: Database) -> None:
    """Rebuild a catalog that is missing, of another release, or ahead of the log."""
    checkpoint, progress = await read_checkpoint(db), await read_progress(db)
    lost_tail = checkpoint is not None and not await _log_reaches(context, checkpoint)
    answers = await StreamReader(context.bus.js, ANSWERS).extent()
    if progress and not lost_tail and progress.answer_position <= answers.last:
        return
    if lost_tail:
        log.error("the log lost its newest facts; restoring people's and scanning again")
    await db.execute(SQL["prepare"])  # It may have gone with the catalog.
    async with replayed(context) as replica:
        if lost_tail:
            await _make_good(context, replica)
        await swap_in(replica, db)


async def _log_reaches(context: Context, checkpoint: Checkpoint) -> bool:
    facts = StreamReader(context.bus.js, FACTS)
    same_log = (await facts.extent()).identity == checkpoint.log_identity
    if checkpoint.position == 0:
        return same_log
    if not same_log:
        raise HaltError(
            "The log that this catalog was made from is gone, or NATS holds another one. "
            "The catalog stays as it is. Bring back NATS's data, point SHELFLIST_NATS_URL at "
            "the right server, or restore a backup into a new data directory."
        )
    stored = await facts.at(checkpoint.position)
    return stored is not None and heading_of(stored).id == checkpoint.fact_id


async def _make_good(context: Context, replica: Replica) -> None:
    """Append the lost facts that came from people, and have walks find the others again."""
    bodies = await replica.db.value(list[str], SQL["lost_facts"])
    lost = [decode(Stored(0, "fact.", body.encode(), {})).message for body in bodies]
    await context.bus.append(*(fact for fact in lost if isinstance(fact, Fact)))
    await replica.catch_up()
    await context.bus.append(
        *(
            ScanStarted(library_id=library.id, directory_id=directory.id, trigger="recovery")
            for library in await read_libraries(replica.db)
            for directory in library.directories
        )
    )
