"""Starting and stopping services. One process may host several; they still talk over NATS."""

import asyncio
import signal
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress

import structlog

from shelflist_runtime.context import Context, connect
from shelflist_runtime.errors import ShelflistError
from shelflist_runtime.settings import Settings
from shelflist_runtime.tasks import stop_tasks

Service = Callable[[Context], Awaitable[None]]

_RESTART_DELAYS_S = (0.1, 0.5, 1, 2, 5, 10)
_HEALTHY_AFTER_S = 60

log = structlog.get_logger()


async def host(settings: Settings, services: Mapping[str, Service]) -> None:
    """Run services until a signal stops them, or one reports an error that needs a person."""
    main = asyncio.current_task()
    assert main
    for stop in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(stop, main.cancel)
    with suppress(asyncio.CancelledError):
        async with connect(settings) as context:
            await run_services(context, services)


async def run_services(context: Context, services: Mapping[str, Service]) -> None:
    tasks = [asyncio.create_task(_keep_running(context, *service)) for service in services.items()]
    try:
        done, _running = await asyncio.wait(tasks, return_when=asyncio.FIRST_EXCEPTION)
        for task in done:
            task.result()
    finally:
        await stop_tasks(*tasks)


async def _keep_running(context: Context, name: str, service: Service) -> None:
    structlog.contextvars.bind_contextvars(service=name)
    clock, failures = asyncio.get_running_loop().time, 0
    while True:
        started = clock()
        try:
            return await service(context)
        except Exception as error:
            cause = _first_cause(error)
            if isinstance(cause, ShelflistError):
                raise cause from None
            log.warning("service restarts", cause=f"{type(cause).__name__}: {cause}")
            log.debug("what stopped it", exc_info=error)
        failures = 0 if clock() - started > _HEALTHY_AFTER_S else failures + 1
        await asyncio.sleep(_RESTART_DELAYS_S[min(failures, len(_RESTART_DELAYS_S) - 1)])


def _first_cause(error: Exception) -> Exception:
    return _first_cause(error.exceptions[0]) if isinstance(error, ExceptionGroup) else error
