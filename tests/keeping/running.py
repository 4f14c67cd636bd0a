"""Real commands, and a real `shelflist up` whose processes a test may kill."""

import asyncio
import json
import os
import sys
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple

import psutil
import psycopg

from shelflist_bus.connection import BUS_FAULTS
from shelflist_cli.embedded.nats import Nats
from shelflist_cli.embedded.postgres import Postgres
from shelflist_runtime.settings import Settings
from tests.support.instance import Instance, eventually

PATIENCE_S = 150

_UNFINISHED = """
    SELECT 'an order of ' || job AS what FROM orders
    UNION SELECT 'a gap of ' || job FROM gaps WHERE blocked IS NULL
    UNION SELECT 'a run' FROM runs WHERE finished_at IS NULL
    UNION SELECT 'planning' FROM progress WHERE planned_by IS NULL
"""


class Ended(NamedTuple):
    status: int
    out: str
    errors: str


async def start(data, *words, variables=None, **streams):
    return await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "shelflist_cli", *map(str, words), "--data", data),
        env=os.environ | {"SHELFLIST_WATCH": "false"} | (variables or {}),
        **{"stdout": asyncio.subprocess.PIPE, "stderr": asyncio.subprocess.PIPE} | streams,
    )


async def finish(process):
    try:
        out, errors = await asyncio.wait_for(process.communicate(), PATIENCE_S)
    finally:
        if process.returncode is None:
            process.terminate()
            await process.wait()
    return Ended(process.returncode, out.decode(), errors.decode())


async def command(data, *words, **options):
    return await finish(await start(data, *words, **options))


async def succeed(data, *words, **options):
    ended = await command(data, *words, **options)
    assert ended.status == 0, ended
    return ended.out


class Up:
    def __init__(self, data, log, variables=None):
        self.data = data
        self.log = log
        self.process = None
        self.variables = variables

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *_error):
        with suppress(ProcessLookupError):
            self.process.terminate()
        await self.process.wait()
        Nats(self.data / "nats").stop()  # In case `up` was killed, and left them.
        Postgres(self.data / "postgres").stop()

    async def start(self):
        with self.log.open("ab") as log:
            self.process = await start(
                self.data, "up", "--listen", "127.0.0.1:0", variables=self.variables, stderr=log
            )
        ready = await asyncio.wait_for(self.process.stdout.readline(), PATIENCE_S)
        assert ready.startswith(b"ready:"), self.log.read_text()
        self.address = ready.decode().split()[1].partition("/?")[0]

    async def succeed(self, *words):
        return await succeed(self.data, *words, variables=self.variables)

    def processes(self):
        """Return what runs under `up`, by part."""
        parts = {}
        for child in psutil.Process(self.process.pid).children():
            with suppress(psutil.Error):
                words, name = " ".join(child.cmdline()).split(), child.name()
                if "run" in words:
                    name = words[words.index("run") + 1].replace("scanner", "workers")
                if words and name != "sh":
                    parts[name] = child
        return parts

    @asynccontextmanager
    async def visit(self):
        """Connect to its servers, without running any service."""
        urls = json.loads((self.data / "run/servers.json").read_bytes())["urls"]
        settings = Settings(data=self.data, nats_url=urls["nats"], database_url=urls["postgres"])
        async with Instance(settings) as instance:
            yield instance


async def settle(instance):
    """Wait until nothing is left to do, without asking for anything."""
    left = ["the projector"]

    async def is_idle():
        with suppress(*BUS_FAULTS, psycopg.OperationalError):
            before = await instance.context.caught_up()
            left[:] = [row["what"] for row in await instance.query(_UNFINISHED)]
            if (await instance.context.bus.js.stream_info("WORK")).state.messages:
                left.append("messages in WORK")
            if not left and await instance.context.caught_up() == before:
                return True
        await asyncio.sleep(0.1)
        return False

    try:
        await eventually(is_idle, PATIENCE_S)
    except TimeoutError:
        raise AssertionError(f"Stuck: {', '.join(left)}") from None
