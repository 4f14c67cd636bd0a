"""Doing a job for another node's directory, through that node's gateway."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import aclosing
from typing import Any

import structlog
from msgspec.structs import replace

from shelflist_bus.faults import PassingFaultError
from shelflist_bus.turns import TurnTakingWorker
from shelflist_bus.worker import Handler
from shelflist_catalog.nodes import read_lent_jobs, read_ocr_models
from shelflist_events.base import Answer, Fact
from shelflist_events.frames import CROP
from shelflist_events.libraries import JobLent
from shelflist_events.segments import FINGERPRINT
from shelflist_events.subtitles import SUBTITLES
from shelflist_events.text import clean_name
from shelflist_events.work import Job, Order, Results
from shelflist_media.tesseract import installed_models
from shelflist_runtime.artifacts import send_artifact
from shelflist_runtime.context import Context
from shelflist_runtime.peers import Contact
from shelflist_runtime.settings import LendableJob
from shelflist_runtime.tasks import stop_tasks

# Of finding segments, a helper gets the decoding, which is most of the cost.
LENDABLE: dict[Job[Any], LendableJob] = {
    FINGERPRINT: "segments",
    SUBTITLES: "subtitles",
    CROP: "crop",
}

_FIRST_WAIT_S, _LONGEST_WAIT_S = 0.25, 10

log = structlog.get_logger()


async def declare_loans(context: Context, jobs: Iterable[Job[Any]]) -> None:
    """Record where the settings now lend these jobs, so that enough orders are planned."""
    settings, known = context.settings, await read_lent_jobs(context.catalog, context.node)
    for job in LENDABLE.keys() & jobs:
        is_lent = LENDABLE[job] in settings.lent_jobs
        lent_to = tuple(map(clean_name, settings.lent_to)) if is_lent else ()
        if known.get(job.name, ()) != lent_to:
            await context.record(JobLent(node=context.node, job=job.name, lent_to=lent_to))


class Helper:
    """Takes a job's orders for one owner's directory, only while it can do them as the owner would.

    Otherwise it hands back those that it has, so that they wait or go to someone else.
    """

    def __init__(self, context: Context, owner: str, job: Job[Any], handler: Handler[Any]) -> None:
        self._context = context
        self._owner = owner
        self._job = job
        self._handler = handler
        self._hindered = asyncio.Event()

    async def run(self, scope: str, turns: asyncio.Semaphore) -> None:
        while True:
            await self._wait_until_able()
            self._hindered.clear()
            worker = TurnTakingWorker(self._context.bus, self._job, scope, self._handle, turns)
            async with asyncio.TaskGroup() as tasks:
                working = tasks.create_task(worker.run())
                await self._hindered.wait()
                await stop_tasks(working)

    async def _wait_until_able(self) -> None:
        wait_s, told = _FIRST_WAIT_S, None
        while isinstance(hindrance := await self._look(), str):
            if hindrance != told:
                log.warning("cannot help yet", job=self._job.name, cause=(told := hindrance))
            await asyncio.sleep(wait_s)
            wait_s = min(wait_s * 1.5, _LONGEST_WAIT_S)

    async def _look(self) -> Contact | str:
        """Return the way to the owner, or else what is in the way."""
        if self._job is SUBTITLES:
            models = await read_ocr_models(self._context.catalog, self._owner)
            if lacking := models.difference(await asyncio.to_thread(installed_models)):
                names = ", ".join(sorted(lacking))
                return f"node {self._owner} has Tesseract models that this one lacks: {names}"
        try:
            return await self._context.peers.reach(self._owner)
        except PassingFaultError as fault:
            return str(fault)

    async def _contact_or_give_up(self) -> Contact:
        while isinstance(contact := await self._look(), str):
            self._hindered.set()
            await asyncio.Future()  # `run` now stops the worker, which hands back its orders.
        return contact

    async def _handle(self, order: Order[Any]) -> AsyncIterator[Fact | Answer]:
        contact = await self._contact_or_give_up()
        tasks = [
            replace(it, spec=replace(it.spec, location=contact.url(f"files/{it.subject_id}")))
            for it in order.tasks
        ]
        try:
            async with aclosing(self._handler(replace(order, tasks=tasks))) as facts:  # type: ignore[type-var]
                async for fact in facts:
                    await self._send_artifacts(fact)
                    yield fact
        except PassingFaultError:
            await self._contact_or_give_up()  # Only a fault of the file itself may park it.
            raise

    async def _send_artifacts(self, fact: Fact | Answer) -> None:
        """Before the result, so that no fact names what the owner does not have."""
        for outcome in fact.outcomes if isinstance(fact, Results) else ():
            for name in outcome.artifacts:
                await send_artifact(self._context, self._owner, name)
