"""Starting and stopping services. One process may host several; they still talk over NATS."""

import asyncio
import signal
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AbstractContextManager, nullcontext, suppress

import structlog

from shelflist_runtime.context import Context, connect
from shelflist_runtime.errors import ShelflistError
from shelflist_runtime.memory import release_when_idle
from shelflist_runtime.presence import Attendance
from shelflist_runtime.settings import Settings
from shelflist_runtime.tasks import stop_tasks
from shelflist_runtime.telemetry import exports

Service = Callable[[Context], Awaitable[None]]

_RESTART_DELAYS_S = (0.1, 0.5, 1, 2, 5, 10)
_HEALTHY_AFTER_S = 60
# Both, so that the lag of a projector that is down is still reported.
_REPORTERS = {"projector", "gateway"}

log = structlog.get_logger()


async def host(settings: Settings, services: Mapping[str, Service]) -> None:
    """Run services until a signal stops them, or one reports an error that needs a person."""
    main = asyncio.current_task()
    assert main
    for stop in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(stop, main.cancel)
    releasing = asyncio.create_task(release_when_idle())
    with suppress(asyncio.CancelledError):
        async with connect(settings, serves_people="gateway" in services) as context:
            with _gauges(context, services):
                await run_services(context, services)
    await stop_tasks(releasing)


def _gauges(context: Context, services: Mapping[str, Service]) -> AbstractContextManager[None]:
    if not (_REPORTERS & services.keys() and exports("METRICS")):
        return nullcontext()
    from shelflist_runtime.gauges import reporting_gauges

    return reporting_gauges(context)


async def run_services(context: Context, services: Mapping[str, Service]) -> None:
    attendance = Attendance(context)
    async with attendance.answering():
        tasks = [
            asyncio.create_task(_keep_running(context, attendance, *service))
            for service in services.items()
        ]
        try:
            done, _running = await asyncio.wait(tasks, return_when=asyncio.FIRST_EXCEPTION)
            for task in done:
                task.result()
        finally:
            await stop_tasks(*tasks)


async def _keep_running(
    context: Context, attendance: Attendance, name: str, service: Service
) -> None:
    structlog.contextvars.bind_contextvars(service=name)
    clock, failures = asyncio.get_running_loop().time, 0
    while True:
        started = clock()
        attendance.services[name] = None
        try:
            # In a task of its own: a TaskGroup that fails can leave its task marked as cancelled.
            await asyncio.ensure_future(service(context))
            del attendance.services[name]
            return
        except Exception as error:
            cause = _first_cause(error)
            if isinstance(cause, ShelflistError):
                raise cause from None
            attendance.services[name] = fault = f"{type(cause).__name__}: {cause}"
            log.error("service restarts", cause=fault)
            log.debug("what stopped it", exc_info=error)
        failures = 0 if clock() - started > _HEALTHY_AFTER_S else failures + 1
        await asyncio.sleep(_RESTART_DELAYS_S[min(failures, len(_RESTART_DELAYS_S) - 1)])


def _first_cause(error: Exception) -> Exception:
    return _first_cause(error.exceptions[0]) if isinstance(error, ExceptionGroup) else error
