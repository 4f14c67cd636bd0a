"""Two instances are given the same commands. One has its processes killed, and must not differ."""

import asyncio
import random
import re
import time
from collections import Counter
from contextlib import asynccontextmanager, suppress

import psutil

from shelflist_events.subjects import APPENDED, COMMITTED, rebuild_subject
from tests.keeping.household import Household
from tests.keeping.running import Up, finish, settle, start
from tests.support.providers import StandIns

# A "backend" serves one connection to PostgreSQL, and a "parser" is a child of the workers.
VICTIMS = (
    *("nats-server", "postgres", "projector", "workers", "gateway"),
    *("backend", "parser", "command", "up"),
)
ACTIONS = ("add", "rename", "edit", "rebuild")

_TABLES = (
    "files",
    "items",
    "answers",
    "artwork",
    "parked",
    "skipped_facts",
    "libraries",
    "directories",
)
# Of files alone: how many walks there were, or which pictures were asked for, depends on timing.
_RESULTS = "SELECT job, count(*) FROM results JOIN files ON id = subject_id GROUP BY 1 ORDER BY 1"
_TITLES = re.compile(r"scan complete: \d+ titles")
# Besides its own lines, a command that takes over from `up` shows its services' log.
_FIT_FOR_PEOPLE = re.compile(r'shelflist: |\{"|.* is being restarted\.$')
_PARENTS = {"backend": "postgres", "parser": "workers"}


class Trial:
    def __init__(self, folder, seed):
        self.rng = random.Random(seed)
        self._outside = StandIns()
        self.household = Household(folder / "media", self.rng, self._outside)
        self.clean = Up(folder / "clean", folder / "clean.log", self._outside.environment)
        self.faulty = Up(folder / "faulty", folder / "faulty.log", self._outside.environment)
        self.kills = Counter()
        self.outcomes = Counter()
        self._twins = {}  # The faulty instance's ids, and the clean one's for the same things.

    async def __aenter__(self):
        try:
            await asyncio.gather(self.clean.start(), self.faulty.start())
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_error):
        await asyncio.gather(self.clean.__aexit__(), self.faulty.__aexit__())
        self._outside.__exit__()

    async def round(self, action, victims):
        """Run a command on both. The kills come at random, while it is at work."""
        words = getattr(self.household, action)()
        said, busy_s = await self._run_cleanly(words)
        async with self.faulty.visit() as instance, _activity(instance) as activity:
            process = await start(self.faulty.data, *words, variables=self.faulty.variables)
            ending = asyncio.create_task(finish(process))
            while not (await activity.wait(0.1) or ending.done()):
                pass
        for victim in sorted(victims, key=lambda it: it == "up"):  # The others are found under it.
            await asyncio.sleep(self.rng.uniform(0, busy_s / len(victims)))
            self._kill(victim, process)
        await self._carry_on(words, await ending, victims, said)
        await self._compare()

    async def _run_cleanly(self, words):
        """Return what the command printed, and how long the instance was at work."""
        async with self.clean.visit() as instance, _activity(instance) as activity:
            running, moments = asyncio.create_task(self.clean.succeed(*words)), []
            while not running.done():
                if await activity.wait(0.05):
                    moments.append(time.monotonic())
        return await running, moments[-1] - moments[0]

    def _kill(self, victim, command):
        with suppress(psutil.NoSuchProcess, ProcessLookupError, KeyError, IndexError):
            at_work = command.returncode is None
            if victim in ("command", "up"):
                (command if victim == "command" else self.faulty.process).kill()
            elif victim in _PARENTS:
                children = self.faulty.processes()[_PARENTS[victim]].children()
                children[int(self.rng.random() * len(children))].kill()
            else:
                self.faulty.processes()[victim].kill()
            self.kills[victim] += 1
            self.outcomes["kills while a command waited"] += at_work

    async def _carry_on(self, words, ended, victims, said):
        """A command is run again only if it said that it failed, or was itself killed."""
        assert all(map(_FIT_FOR_PEOPLE.match, ended.errors.splitlines())), ended.errors
        if "up" in victims:
            await self.faulty.process.wait()
            await self.faulty.start()
        if ended.status == 0:
            assert _TITLES.findall(ended.out) == _TITLES.findall(said), ended
            self.outcomes["commands that carried on"] += 1
            return
        if not ("command" in victims and ended.status < 0):
            lines = [it for it in ended.errors.splitlines() if it.startswith("shelflist: ")]
            assert (ended.status, len(lines)) == (1, 1), ended
            self.outcomes[f"commands that failed with {lines[0]!r}"] += 1
        await self.faulty.succeed(*words)

    async def _compare(self):
        assert self.faulty.process.returncode is None, self.faulty.log.read_text()
        (rows, counts), (expected, expected_counts) = await asyncio.gather(
            _state(self.faulty), _state(self.clean)
        )
        assert [row["path"] for row in rows] == [row["path"] for row in expected]
        for row, twin in zip(rows, expected, strict=True):
            for name in row.keys() & twin.keys() & {"file_id", "item_id"}:
                row[name] = self._twins.setdefault(row[name], twin[name])
            assert row == twin, f"{row} should be {twin}"
        assert len(set(self._twins.values())) == len(self._twins), "An id did not last"
        assert counts == expected_counts, f"{counts} should be {expected_counts}"


@asynccontextmanager
async def _activity(instance):
    """Yield the notices of appends, of commits and of requests for a rebuild, as one."""
    bus = instance.context.bus
    async with bus.notices(APPENDED) as notices:
        for subject in (COMMITTED, rebuild_subject("*")):
            await bus.client.subscribe(subject, cb=notices.receive)
        yield notices


async def _state(up):
    async with up.visit() as instance:
        await settle(instance)
        counts = ", ".join(f"(SELECT count(*) FROM {table}) AS {table}" for table in _TABLES)
        return await instance.export(), [
            *await instance.query(f"SELECT {counts}"),
            *await instance.query(_RESULTS),
        ]
