import asyncio
from contextlib import suppress

from shelflist_runtime import tasks
from shelflist_runtime.host import run_services
from shelflist_runtime.tasks import stop_tasks


async def test_a_restarted_service_outlives_the_stopping_of_other_tasks(shelflist, monkeypatch):
    monkeypatch.setattr(tasks, "_GRACE_S", 0.01)
    attempts, restarted = [], asyncio.Event()

    async def fail():
        raise RuntimeError("once")

    async def service(_context):
        attempts.append(asyncio.current_task())
        if len(attempts) == 1:
            async with asyncio.TaskGroup() as duties:
                duties.create_task(fail())
        restarted.set()
        await asyncio.Event().wait()

    async def deaf_once():
        with suppress(asyncio.CancelledError):
            await asyncio.Event().wait()
        await asyncio.Event().wait()

    other = asyncio.create_task(deaf_once())
    hosting = asyncio.create_task(run_services(shelflist.context, {"janitor": service}))
    await restarted.wait()

    await stop_tasks(other)

    assert (other.cancelled(), attempts[1].done()) == (True, False)
    await stop_tasks(hosting)
    assert attempts[1].cancelled()
