"""Faults of the disk under an instance. Each passes with no command from anyone."""

import asyncio
import os
import random
import shutil
from pathlib import Path

import psutil
import pytest

from shelflist_actions.scans import plan_scans
from shelflist_bus import worker
from shelflist_events.subjects import WORK
from shelflist_janitor import service as janitor
from shelflist_projector import service as projector
from tests.keeping.disks import fillable
from tests.keeping.household import Household
from tests.keeping.running import Up, settle, succeed
from tests.support.instance import eventually, lay_out
from tests.support.videos import make_video

NOWHERE = Path(os.devnull)


@pytest.fixture
def household(tmp_path):
    return Household(tmp_path / "media", random.Random(1))


async def start_scans(instance):
    await instance.context.bus.append(*plan_scans(await instance.libraries()))


async def assert_recovers(instance, files):
    async def nothing_is_parked():
        await settle(instance)
        return not await instance.query("SELECT FROM parked")

    await eventually(nothing_is_parked, 150)
    await settle(instance)
    rows = await instance.export()
    assert (len(rows), [row for row in rows if "error" in row]) == (files, [])
    for row in rows:
        if row["kind"] == "video":
            assert "Hello" in (instance.settings.data / row["subtitles"][0]["file"]).read_text()
    return rows


@pytest.mark.timeout(600)
async def test_a_full_disk_stops_nothing_for_good(household, tmp_path):
    with fillable(tmp_path / "data", megabytes=200) as disk:
        async with Up(tmp_path / "data", NOWHERE) as up, up.visit() as instance:
            await succeed(up.data, *household.move_in())
            household.add()
            await start_scans(instance)
            disk.fill(psutil.Process(up.process.pid))
            up.processes()["nats-server"].kill()  # To see it start without room.
            await asyncio.sleep(3)
            disk.make_room(psutil.Process(up.process.pid))

            rows = await assert_recovers(instance, files=27)

            up.processes()["nats-server"].kill()  # What it holds must be on the disk.
            await instance.rebuild()
            assert await instance.export() == rows


@pytest.mark.timeout(600)
async def test_work_that_a_full_cache_parked_goes_on(household, tmp_path):
    with fillable(tmp_path / "data/cache", megabytes=20) as disk:
        async with Up(tmp_path / "data", NOWHERE) as up:
            workers = up.processes()["workers"]
            disk.fill(workers)
            await succeed(up.data, *household.move_in(), "--until", "probed")
            async with up.visit() as instance:
                await eventually(lambda: instance.query("SELECT FROM parked"), 150)
                disk.make_room(workers)

                await assert_recovers(instance, files=18)


async def test_a_deleted_cache_is_filled_again(shelflist, household, tmp_path, monkeypatch):
    monkeypatch.setattr(janitor, "FIRST_CHORES_AFTER_S", 0)
    household.add()
    await shelflist.start("analyzer")
    await shelflist.scan(
        "analyzed", **{it: tmp_path / "media" / it.title() for it in ("movies", "music", "comics")}
    )
    cache, rows = shelflist.context.cache, await shelflist.export()
    artifacts = set(cache.artifacts.glob("*/*"))

    shutil.rmtree(cache.folder)
    await shelflist.start("janitor")

    async def refilled():
        return set(cache.artifacts.glob("*/*")) == artifacts

    await eventually(refilled, 150)
    assert {it.suffix for it in artifacts} == {".jpg", ".srt"}
    assert await shelflist.export() == rows


async def test_orders_that_reuse_lost_numbers_are_delivered(
    shelflist, nats_server, tmp_path, monkeypatch
):
    monkeypatch.setattr(projector, "AUDIT_EVERY_S", 0)
    monkeypatch.setattr(worker, "_IDLE_FETCH_S", 0.5)
    root = make_video(tmp_path / "Movies/Gale.mkv").parent
    messages = nats_server.folder / f"jetstream/$G/streams/{WORK}/msgs"
    await shelflist.scan(movies=root)
    await shelflist.stop("projector", "scanner")
    nats_server.stop()
    shutil.rmtree(messages)  # The durable's position outlasts the stream's.
    messages.mkdir()
    nats_server.start()

    await shelflist.scan(movies=lay_out(root, ["Reed.mkv"]))

    assert len(await shelflist.export()) == 2
