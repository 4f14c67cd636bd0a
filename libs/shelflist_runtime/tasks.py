"""Stopping background tasks for certain."""

import asyncio
from typing import Any

_GRACE_S = 1


async def stop_tasks(*tasks: asyncio.Task[Any]) -> None:
    """Cancel the tasks and wait for them.

    Python 3.11's `wait_for`, which the NATS and PostgreSQL clients use, drops a cancellation that
    coincides with a reply. So any task that goes on after being cancelled is cancelled again.
    """
    for task in tasks:
        task.cancel()
    while tasks and (await asyncio.wait(tasks, timeout=_GRACE_S))[1]:
        for task in asyncio.all_tasks() - {asyncio.current_task()}:
            if task.cancelling():
                task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
